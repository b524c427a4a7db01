"""What a recipe may say. Each field's description is also its line in the manual."""

import dataclasses
import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    PrivateAttr,
    StringConstraints,
    field_serializer,
    field_validator,
    model_validator,
)

from ..env import Rules
from ..env.engine import SEATS
from ..env.rules import rules_list

SNAPSHOT = "snapshot"  # in place of a player's name: an earlier copy of the policy being trained

MAX_DEALS = 10**13
MAX_WEIGHTS = 50_000_000  # in the blocks of one network
MAX_LISTED = 256  # rule sets, opponents or partners

Text = Annotated[str, Field(max_length=4096)]
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1000)]
CODE = r"py:\w+(\.\w+)+"  # a user's object
MAX_OPTIONS = 4096  # characters of JSON


def _one_of(*names: str) -> AfterValidator:
    def check(text: str) -> str:
        if text not in names and not re.fullmatch(CODE, text):
            raise ValueError(f"give {' or '.join([*(f'`{name}`' for name in names), '`py:MODULE.NAME`'])}")
        return text

    return AfterValidator(check)


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class Network(Section):
    kind: Annotated[Text, _one_of("suits", "transformer")] = "suits"
    """`suits`, `transformer`, or `py:MODULE.NAME` for a class of your own."""
    options: dict[str, JsonValue] = {}
    """Keyword arguments of your class, or the transformer's `width` and `heads`."""
    heads: dict[Annotated[str, Field(pattern=r"^[a-z_]{1,64}$")], Annotated[int, Field(ge=1, le=4096)]] = (
        Field(default={}, max_length=16)
    )
    """The names and sizes of extra outputs of a `suits` or `transformer` policy, for `losses` to train."""
    suit_width: int = Field(default=48, ge=8, le=1024)
    """The width of each suit's vector."""
    general_width: int = Field(default=64, ge=8, le=2048)
    """The width of the vector that the suits share."""
    blocks: int = Field(default=2, ge=1, le=16)
    """How many times the two exchange."""

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if len(json.dumps(self.options)) > MAX_OPTIONS:
            raise ValueError(f"`options` are over the limit of {MAX_OPTIONS:,} characters")
        if self.options and self.kind == "suits":
            raise ValueError("the `suits` kind takes no `options`")
        if self.heads and self.kind.startswith("py:"):
            raise ValueError("your own network returns its extra outputs in a dict, and takes no `heads`")
        if taken := self.heads.keys() & {"logits", "log_policy", "marks", "calls", "cards"}:
            raise ValueError(f"a head may not be called `{min(taken)}`")
        suit, general = self.suit_width, self.general_width
        if (weights := 2 * self.blocks * (suit**2 + suit * general + general**2)) > MAX_WEIGHTS:
            raise ValueError(f"its blocks would hold {weights:,} weights, over the limit of {MAX_WEIGHTS:,}")
        return self


class Ppo(Section):
    batch_deals: int = Field(default=1024, ge=1, le=4_000_000)
    """Deals played in each iteration, by all workers together."""
    steps: int = Field(default=8, ge=1, le=10_000)
    """Optimiser steps in each epoch, which uses a decision at most once."""
    epochs: int = Field(default=1, ge=1, le=100)
    """Passes over each iteration's decisions."""
    optimiser: Annotated[Text, _one_of("muon", "adam")] = "muon"
    """`muon`, `adam`, or `py:MODULE.NAME`, called as `NAME(parameters, lr=...)`."""
    learning_rate: float = Field(default=0.012, gt=0, le=10)
    """The peak rate. Under `muon`, the heads and biases are moved by Adam at half of it."""
    hold: Share = 0.3
    """The share of the budget spent at the peak rate, before it falls linearly."""
    weight_decay: Weight = 0.02
    """Decay of the hidden matrices."""
    clip: float = Field(default=0.2, gt=0, le=1000)
    """PPO's bound on the change in a move's probability."""
    gae_lambda: Share = 0.75
    """How far advantages look ahead before they trust the critic."""
    critic_lambda: Share = 0.8
    """The same for the critic's own targets."""
    shaping: Weight = 2.0
    """The weight of card points beside marks in a card's advantage. It fades until 70% of the budget."""
    final_shaping: Share = 0.0
    """The share of that weight which stays. Some makes it keep its honours once the marks are settled."""
    policy_share: float = Field(default=0.5, gt=0, le=1)
    """The share of decisions that the policy learns from, drawn in favour of large advantages."""
    critic_share: float = Field(default=0.5, gt=0, le=1)
    """The share of decisions that the critic learns from, drawn in the same way."""
    card_entropy: Weight = 0.12
    """The entropy bonus on cards, at the start."""
    call_entropy: Weight = 0.1
    """The entropy bonus on calls, at the start."""
    final_entropy: Share = 0.3
    """The share of both bonuses that is left at the end."""
    call_prior: Weight = 0.02
    """The pull of calls toward the prior, which keeps rare calls alive. A tenth is left at the end."""
    card_prior: Weight = 0.0
    """The pull of cards toward an even choice, so that no legal card goes untried. It falls likewise."""
    ending_weight: Weight = 0.0
    """The pull of trick 7 toward the card that gains most on the true deal, played out exactly."""
    capot_nudge: Weight = 0.0
    """The pull toward capot on hands with seven likely tricks. It falls likewise."""
    estimate_weight: Weight = 0.1
    """The weight of the loss that trains the brain's estimate of the marks."""


class Loss(Section):
    function: Annotated[Text, _one_of()]
    """`py:MODULE.NAME`, called as `NAME(outputs, batch)`. It returns a loss for each decision."""
    weight: float = Field(default=1.0, ge=-1000, le=1000)
    """Its weight beside PPO's objective."""


class Teacher(Section):
    player: Text | None = None
    """A player whose probabilities the policy learns, in the policy's own deals."""
    warm_start: Share = 1.0
    """The share of the budget, at its start, in which the policy learns from the teacher alone."""
    weight: Weight = 0.0
    """The weight of the teacher beside PPO's objective after that."""
    bids_only: bool = False
    """With `true` the policy learns only which bid the teacher makes, or that it makes none."""


class FixedPlayer(Section):
    player: Text
    """`tree`, `random`, `neural`, `snapshot`, `py:MODULE.NAME`, or the path of a brain or checkpoint."""
    share: Share
    """The share of deals in which it takes the seat."""
    level: Annotated[str, StringConstraints(to_lower=True, max_length=100)] = "pro"
    """Its level, which is checked as it is loaded."""


class Snapshots(Section):
    every_deals: int = Field(default=50_000, ge=1, le=MAX_DEALS)
    """How often the policy is copied into the pool that `snapshot` draws from."""
    keep: int = Field(default=4, ge=1, le=64)
    """How many of the latest copies the pool holds."""


class Imitation(Section):
    records: list[Text] = Field(default=[], max_length=10_000)
    """Files of deal records to learn from."""
    seats: list[Annotated[int, Field(ge=0, lt=SEATS)]] = Field(
        default=list(range(SEATS)), min_length=1, max_length=16
    )
    """The seats whose moves are imitated. A record's own `imitate` list narrows them."""
    warm_start: Share = 0.2
    """The share of the budget, at its start, spent on the records alone. With 1 there is no self-play."""
    weight: Weight = 0.0
    """The weight of imitation mixed in with self-play after the warm start."""
    held_out: float = Field(default=0.05, gt=0, le=0.5)
    """The share of deals kept apart to measure agreement."""


class Checkpoints(Section):
    every_seconds: float = Field(default=15.0, gt=0, le=10**9)
    """The time between checkpoints. Each comes with a short match against Tree."""
    keep: int = Field(default=3, ge=2, le=10**6)
    """How many of the latest are kept, beside the best and one for each doubling of the deals."""
    pairs: int = Field(default=300, ge=2, le=10**6)
    """Duplicate pairs in that short match."""


@dataclasses.dataclass(frozen=True)
class Origin:
    """How a recipe was asked for. It is no part of the recipe's value.

    Attributes:
        shipped: the name of the shipped recipe that it was read from.
        supplied: the values, by dotted key, that the shipped file gave and the user left alone.
        rule_options: options to lay over the rules that it inherits.
    """

    shipped: str | None = dataclasses.field(default=None, compare=False)
    supplied: dict[str, Any] = dataclasses.field(default_factory=dict, compare=False)
    rule_options: dict[str, Any] = dataclasses.field(default_factory=dict, compare=False)


class Recipe(Section):
    """All that decides a training run."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    rules: tuple[Rules, ...] = (Rules("classique"),)
    """A preset or `all`, a table with `preset` and overrides, or a list of those. Each deal draws one."""
    seed: int = Field(default=0, ge=0, lt=1 << 63)
    """Fixes the initial weights, the deals and every draw."""
    deals: int | None = Field(default=None, ge=1, le=MAX_DEALS)
    """The budget in deals. Give this or `minutes`."""
    minutes: float | None = Field(default=None, gt=0, le=10**6)
    """The budget in minutes of training, not counting start-up, export or the final benchmark."""
    workers: int | None = Field(default=None, ge=1, le=4096)
    """How many workers roll out and learn. By default one for each CPU."""
    ray: bool = True
    """With `false`, one worker runs in this process and Ray is not started."""
    ray_address: Text | None = None
    """The Ray cluster to join, such as `auto` or `HOST:6379`. By default a private one is started."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """`auto` gives each worker a GPU where there are any."""
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
    """What the networks compute in. `auto` is bfloat16 on a GPU, and on a processor where it is faster."""
    worker_timeout: float = Field(default=30.0, gt=0, le=10**6)
    """Seconds after which a silent worker is replaced, or ten times the last iteration if that is more."""
    init_from: Text | None = None
    """`neural`, a checkpoint or a run folder to start from. Its sizes replace the recipe's."""
    grow: bool = False
    """With `init_from`, keep the recipe's larger sizes. The new weights start with no effect."""
    inherit: bool = False
    """With `init_from`, the rules and company that the recipe leaves out are those of that checkpoint."""
    lopsided: Share = 0.0
    """The share of deals in which one seat gets a very strong hand, as `ppo.capot_nudge` is meant for."""
    suitless_capots: Share = 0.0
    """The share of deals in which the first seat has eight likely tricks in Sans Atout or Tout Atout."""
    house_rules: Share = 0.0
    """The share of deals played under random combinations of the options. The brain then accepts any."""
    match_starts: Share = 0.0
    """The share of deals that start from a score in the middle of a match, which the networks then see."""
    odd_auctions: Share = 0.0
    """The share of deals that start with a random bid or take. It falls to a third by the end."""
    reward: Annotated[Text, _one_of("marks", "match")] = "marks"
    """`marks`, `match` for the change in the chance of winning the match, or `py:MODULE.NAME`."""
    losses: list[Loss] = Field(default=[], max_length=64)
    """Further losses of the policy."""
    observation: int = Field(default=2, ge=1, le=2)
    """The version of the observation that the networks read. Version 1 lacks house rules and the match."""
    export: bool = True
    """With `false` no brain is written, the policy may be of any size, and the checkpoint is benchmarked."""
    benchmark_pairs: int = Field(default=5000, ge=2, le=10**7)
    """Duplicate pairs in the final benchmark against Tree, and against `init_from`."""
    opponents: list[FixedPlayer] = Field(default=[], max_length=MAX_LISTED)
    """Who else may take the two opponents' seats. The rest of the deals are self-play."""
    partners: list[FixedPlayer] = Field(default=[], max_length=MAX_LISTED)
    """Who else may take the partner's seat."""
    policy: Network = Network()
    critic: Network = Network()
    ppo: Ppo = Ppo()
    snapshots: Snapshots = Snapshots()
    imitation: Imitation = Imitation()
    teacher: Teacher = Teacher()
    checkpoints: Checkpoints = Checkpoints()

    _origin: Origin = PrivateAttr(default=Origin())

    @field_validator("rules", mode="before")
    @classmethod
    def _read_rules(cls, value: Any) -> tuple[Rules, ...]:
        return rules_list(value, most=MAX_LISTED)

    @field_validator("workers", mode="before")
    @classmethod
    def _point_to_one_process(cls, workers: Any) -> Any:
        if type(workers) is int and workers == 0:
            raise ValueError("a run needs at least 1; to train in this process, set `ray=false`")
        return workers

    @field_serializer("rules")
    def _write_rules(self, rules: tuple[Rules, ...]) -> list[Any]:
        return [each.to_json() for each in rules]

    @field_validator("opponents", "partners")
    @classmethod
    def _check_shares(cls, players: list[FixedPlayer]) -> list[FixedPlayer]:
        if (total := sum(each.share for each in players)) > 1 + 1e-9:
            raise ValueError(f"the shares add up to {total:g}, which is more than 1")
        return players

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if (self.deals is None) == (self.minutes is None):
            raise ValueError("give one budget, either `deals` or `minutes`")
        if self.inherit and not self.init_from:
            raise ValueError("`inherit` needs `init_from`")
        if self.grow and not self.init_from:
            raise ValueError("`grow` needs `init_from`")
        if self.reward == "match" and not self.match_starts:
            raise ValueError(
                '`reward = "match"` needs `match_starts`, since a deal at 0-0 is played for marks'
            )
        if self.observation == 1 and (self.match_starts or self.house_rules):
            raise ValueError("`match_starts` and `house_rules` need `observation = 2`")
        if self.suitless_capots and not any(rules.sa_ta for rules in self.rules):
            raise ValueError("`suitless_capots` needs rules with `sa_ta`")
        if self.critic.heads:
            raise ValueError("only the policy takes `heads`")
        if self.teacher.player and not (self.teacher.warm_start or self.teacher.weight):
            raise ValueError("`teacher.player` is unused while `warm_start` and `weight` are both 0")
        if self.ray_address and not self.ray:
            raise ValueError("`ray_address` needs `ray = true`")
        if self.workers and self.workers > self.ppo.batch_deals:
            raise ValueError(
                f"`ppo.batch_deals` = {self.ppo.batch_deals} is fewer than `workers` = {self.workers}"
            )
        if self.imitation.records and not (self.imitation.warm_start or self.imitation.weight):
            raise ValueError("`imitation.records` are unused while `warm_start` and `weight` are both 0")
        return self
