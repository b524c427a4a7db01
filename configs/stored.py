"""Recipes that a checkpoint holds: going on with one, and inheriting from one."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..env import InputError
from .keys import flatten, is_under, nested
from .loading import BUDGETS, check_recipe, with_options
from .schema import FixedPlayer, Recipe, Teacher

# Where a run executes. A checkpoint never decides that, least of all which address to contact.
MACHINE_KEYS = ("workers", "ray", "ray_address", "device", "worker_timeout")
FREE_KEYS = (*MACHINE_KEYS, "precision", "benchmark_pairs", "checkpoints", "export")  # none changes the aim
INHERITED_KEYS = (
    "rules",
    "opponents",
    "partners",
    "snapshots",
    "lopsided",
    "house_rules",
    "match_starts",
    "odd_auctions",
    "reward",
)
RATE = "ppo.learning_rate"
FIRST_NEURAL = "neural@1"  # what `neural` meant in the first release, whose runs do not say
# For each key that the first release lacked, the value under which a run behaves as it did without it.
BEFORE_THE_KEY: dict[str, Any] = {
    **dict.fromkeys(("inherit", "grow"), False),
    **dict.fromkeys(("suitless_capots", "house_rules", "match_starts", "odd_auctions"), 0.0),
    **dict.fromkeys(("ppo.final_shaping", "ppo.card_prior", "ppo.ending_weight"), 0.0),
    **flatten({name: {"kind": "suits", "options": {}, "heads": {}} for name in ("policy", "critic")}),
    **flatten({"teacher": {"player": None, "warm_start": 1.0, "weight": 0.0, "bids_only": False}}),
    "export": True,
    "observation": 1,
    "precision": "float32",
    "reward": "marks",
    "losses": [],
    "ppo.epochs": 1,
    "ppo.optimiser": "muon",
}


class ConflictError(InputError):
    """A run cannot go on under the recipe given. The message follows the run's name."""


class Asked(NamedTuple):
    """What the user chose, as opposed to what a shipped recipe or a default did. Checkpoints keep it."""

    shipped: str | None
    keys: list[str]

    @staticmethod
    def of(recipe: Recipe) -> "Asked":
        origin = recipe._origin
        given = flatten(recipe.model_dump(exclude_unset=True))
        keys = [key for key, value in given.items() if (key, value) not in origin.supplied.items()]
        return Asked(origin.shipped, [*keys, "rules"] if origin.rule_options else keys)


def _names_code(value: Any) -> bool:
    return '"py:' in json.dumps(value).lower()


def _setting(key: str, value: Any) -> str:
    return f"if you trust {json.dumps(value)}, give it with `--set {key}=...`"


def inherited(recipe: Recipe, parent: Mapping[str, Any]) -> Recipe:
    """The recipe, with the rules and company that it leaves out taken from a parent's stored recipe."""
    if not recipe.inherit:
        return recipe
    own = flatten(recipe.model_dump(exclude_unset=True))
    taken = {
        key: each
        for key, each in flatten(parent).items()
        if is_under(key, *INHERITED_KEYS) and key not in own
    }
    if "rules" in taken:
        taken["rules"] = with_options(taken["rules"], recipe._origin.rule_options)
    for key, value in taken.items():
        if _names_code(value):
            raise InputError(
                f"the parent names code in `{key}`, which only you may do: {_setting(key, value)}"
            )
    return check_recipe(nested(own | taken), "with what it inherits")


def continued(
    stored: Mapping[str, Any], before: Asked | None, given: Recipe, now: Asked, *, diverged: bool = False
) -> Recipe:
    """The recipe on which a run goes on: its stored one, with the changes that the user may make.

    Defaults and shipped recipes change between releases, so only keys that the user sets, or used to set,
    are compared.

    Args:
        stored, before: from the run's checkpoint. The first release kept no `Asked`.
        given, now: from today's command.
        diverged: the run stopped on a number that is not finite, so its rate may be lowered.
    """
    new = flatten(given.model_dump())
    chosen = {*MACHINE_KEYS, *now.keys, *(before.keys if before else ())}
    if before and before.shipped != now.shipped:
        chosen |= new.keys()
    if not chosen.isdisjoint(BUDGETS):
        chosen |= {*BUDGETS}
    free = {key: value for key, value in new.items() if key in chosen and is_under(key, *FREE_KEYS)}
    kept = check_recipe(nested(BEFORE_THE_KEY | flatten(stored) | free), "the run's stored recipe")
    old = flatten(kept.model_dump())
    for key in old:
        if key not in chosen and old[key] != new[key] and _names_code(old[key]):
            raise ConflictError(f"names code in `{key}`, which only you may do: {_setting(key, old[key])}")
    changed = [key for key in old if key in chosen and old[key] != new[key]]

    def allowed(key: str) -> bool:
        if key in BUDGETS:
            return bool(old[key] and new[key] and new[key] > old[key])
        return key == RATE and diverged and new[key] < old[key]

    if refused := [key for key in changed if not allowed(key)]:
        changes = "; ".join(f"{key}: {json.dumps(old[key])} -> {json.dumps(new[key])}" for key in refused)
        raise ConflictError(
            f"was trained with another recipe ({changes}). Only a larger budget and "
            f"{', '.join(FREE_KEYS)} may change: use another folder, with `init_from`"
        )
    return check_recipe(nested(old | {key: new[key] for key in changed}), "the run's stored recipe")


def pinned(recipe: Recipe, neural: str) -> Recipe:
    """The recipe with `neural`, wherever it names a player, replaced by the version given."""

    def pin(name: str | None) -> str | None:
        return name and re.sub(r"(?i)\Aneural(?=:[\w.]+\Z|\Z)", neural, name)

    def seated(seat: FixedPlayer | Teacher) -> FixedPlayer | Teacher:
        return seat.model_copy(update={"player": pin(seat.player)})

    company = {key: list(map(seated, getattr(recipe, key))) for key in ("opponents", "partners")}
    others = {"init_from": pin(recipe.init_from), "teacher": seated(recipe.teacher)}
    return recipe.model_copy(update=company | others)


def differing_keys(one: Recipe, other: Recipe) -> list[str]:
    theirs = flatten(other.model_dump())
    return [key for key, value in flatten(one.model_dump()).items() if value != theirs[key]]
