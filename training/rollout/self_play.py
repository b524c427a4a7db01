"""Playing a batch of deals to their end with the policy being trained."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from ...configs.schema import Recipe
from ...env.deal_array import DealArray
from ...env.engine import BID, NONE, PASS
from ...models.policy import Outputs, Policy
from ...players.base import Player, act, policy_of
from ...players.custom import CustomPlayer
from ..learning.rewards import Reward
from ..learning.schedule import Plan
from ..transfer import download, upload
from .auction_masks import force_odd_coinches, guard_auction
from .capot_hints import capot_hints
from .endings import worse_cards
from .experience import Decisions, Experience, Recorder
from .sampling import sample_moves
from .seating import FIRST_FIXED, PLAYING, company_of, draw_seating, group_by_mover
from .threads import ThreadedDeals, Threads

CARD_MOVES = np.arange(PASS)
ONE_THREAD = Threads()


class Cast(NamedTuple):
    """Who takes part in a rollout."""

    policy: Policy
    calls: np.ndarray  # those that the rules allow, from `calls_in_use`
    fixed_players: Sequence[Player]
    reward: Reward
    teacher: Player | None = None


class Rollout:
    """One batch of deals. In each round every open deal makes one move, and the device is read once."""

    def __init__(
        self,
        deals: DealArray,
        cast: Cast,
        recipe: Recipe,
        plan: Plan,
        rng: np.random.Generator,
        threads: Threads = ONE_THREAD,
    ) -> None:
        self._deals, self._cast, self._plan = ThreadedDeals(deals, threads), cast, plan
        self._rng, self._threads, self._device = rng, threads, cast.policy.priors.device
        self._seating = draw_seating(recipe, len(deals), rng)
        self._company = company_of(recipe, self._seating)
        self._must_bid = rng.random(len(deals)) < plan.forced_bid_share
        self._moves = cast.calls
        self._moves_there = upload(self._moves, self._device)
        wanted = {"teacher": cast.teacher is not None, "endings": plan.ending_weight > 0}
        self._recorder = Recorder(deals, recipe.observation, self._device, **wanted)

    @torch.no_grad()
    def play(self) -> Experience | None:
        """Play the deals out, and give the learner's decisions."""
        with self._cast.policy.unchanging():
            self._deals.play_out(self._round)
        return self._recorder.experience()

    def _round(self, open_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, actions = np.empty_like(open_rows), np.empty_like(open_rows)
        starts = np.zeros(FIRST_FIXED + len(self._cast.fixed_players) + 1, np.int64)
        group_by_mover(self._deals.tables, self._seating, open_rows, rows, starts)
        calls, learning = int(starts[PLAYING]), int(starts[FIRST_FIXED])
        if not learning:
            self._move_fixed_players(rows, starts, actions)
            return rows, actions
        round_ = self._observe(rows[:learning], calls)
        observation = upload(round_.observation, self._device)
        outputs = self._cast.policy.split(observation, calls, self._moves_there)
        self._move_fixed_players(rows, starts, actions)  # while a GPU works on the line above
        self._sample(outputs, round_)
        actions[:learning] = round_.action.numpy()
        self._recorder.keep(round_, observation)
        return rows, actions

    def _observe(self, rows: np.ndarray, calls: int) -> Decisions:
        round_, plan = self._recorder.blank(len(rows)), self._plan
        draws = self._rng.random(len(rows)) if calls and plan.odd_auctions else np.ones(len(rows))

        def fill(part: slice) -> None:
            views, legal = self._recorder.observe(round_, part, rows[part]), round_.legal.numpy()[part]
            round_.company.numpy()[part] = self._company[rows[part], views.tables["seat"]]
            if part.start < calls:
                guard_auction(views.tables, legal, self._must_bid[rows[part]], plan)
                force_odd_coinches(views.tables, legal, draws[part], plan)
            hinted = plan.capot_nudge and part.start < calls
            round_.capot_hint.numpy()[part] = capot_hints(views.hands, legal) if hinted else NONE

        self._threads.map(fill, len(rows))
        if teacher := self._cast.teacher:
            self._ask_teacher(teacher, round_, rows)
        if plan.ending_weight:
            round_.worse_cards.numpy()[:] = worse_cards(self._deals, rows, self._cast.reward, plan.shaping)
        return round_

    def _ask_teacher(self, teacher: Player, round_: Decisions, rows: np.ndarray) -> None:
        taught = round_.legal.numpy()[:, BID if self._plan.teacher_bids_only else 0 :].any(axis=1)
        round_.teacher.zero_()  # a row of zeros adds nothing to the loss
        if taught.any():
            round_.teacher.numpy()[taught] = policy_of(teacher, self._deals.views(rows[taught]))

    def _sample(self, outputs: Outputs, round_: Decisions) -> None:
        bidding, playing = download([outputs.calls, outputs.cards])
        fractions = self._rng.random(len(round_.action))
        columns = round_.legal.numpy(), fractions, round_.action.numpy(), round_.log_probability.numpy()

        def draw(logits: np.ndarray, moves: np.ndarray, first: int) -> None:
            logits, rest = np.ascontiguousarray(logits), [column[first:] for column in columns]
            self._threads.map(
                lambda part: sample_moves(logits[part], moves, *(each[part] for each in rest)), len(logits)
            )

        draw(bidding, self._moves, 0)
        draw(playing, CARD_MOVES, len(bidding))

    def _move_fixed_players(self, rows: np.ndarray, starts: np.ndarray, actions: np.ndarray) -> None:
        for group, player in enumerate(self._cast.fixed_players, FIRST_FIXED):
            theirs = slice(starts[group], starts[group + 1])
            if theirs.stop > theirs.start:
                actions[theirs] = self._ask(player, rows[theirs])

    def _ask(self, player: Player, rows: np.ndarray) -> np.ndarray:
        threads = ONE_THREAD if isinstance(player, CustomPlayer) else self._threads  # it may keep state
        return np.concatenate(threads.map(lambda part: act(player, self._deals.views(rows[part])), len(rows)))
