"""The brain interface: the tensors that go into a brain and come out. `docs/brain-format.md` is its manual.

Inputs are facts of the game, never features. They stay as they are when the network or its encoder changes.
"""

import numpy as np

from ..env.kernels.actions import ACTION_COUNT
from ..env.kernels.cards import CARDS, NONE, SEATS, SUITS
from ..env.kernels.state import KINDS, TEAMS
from ..env.view import Views

INTERFACE_VERSION = 1

BATCH, CALLS = "batch", "calls"  # the two dimensions whose size the caller chooses

RULE_COLUMNS = (
    "trump_choice",
    "round2_allows_turned_suit",
    "max_bid",
    "sa_ta",
    "obligations",
    "belote",
    "declarations",
    "roem",
    "scoring",
    "litige",
    "rounding",
    "belote_cannot_finish",
    "match_deals",
)

Shape = tuple[str | int, ...]

# All int32.
INPUTS: dict[str, Shape] = {
    "rules": (BATCH, len(RULE_COLUMNS)),
    "seat": (BATCH,),
    "dealer": (BATCH,),
    "hand": (BATCH, CARDS),
    "turned": (BATCH,),
    "proposed": (BATCH,),
    "calls": (BATCH, CALLS),
    "callers": (BATCH, CALLS),
    "cards": (BATCH, CARDS),
    "players": (BATCH, CARDS),
    "belotes": (BATCH, SUITS),
    "declared": (BATCH, SEATS, KINDS),
    "shown": (BATCH, CARDS),
    "top_ranks": (BATCH, TEAMS),
    "declaration_points": (BATCH, TEAMS),
    "scores": (BATCH, TEAMS),
    "pot": (BATCH,),
    "target": (BATCH,),
    "legal": (BATCH, ACTION_COUNT),
}
# All float32.
OUTPUTS: dict[str, Shape] = {"probabilities": (BATCH, ACTION_COUNT), "points": (BATCH, TEAMS)}

_SEAT_NUMBERS = np.arange(1, SEATS + 1, dtype=np.int32)


def _flags(sets: np.ndarray) -> np.ndarray:
    """Int64 sets of cards, of any shape, as 0 or 1 for each card along a new last axis."""
    return np.unpackbits(sets.astype("<u4")[..., None].view(np.uint8), axis=-1, bitorder="little")


def rule_rows(tables: np.ndarray) -> np.ndarray:
    """The `rules` input, shape (n, columns), for `TABLE` records."""
    rules = tables["rules"]
    return np.array([rules[column] for column in RULE_COLUMNS]).T


def input_tensors(views: Views) -> dict[str, np.ndarray]:
    """A brain's inputs for these views, named and shaped as `INPUTS` says."""
    tables = views.tables
    calls = tables["calls"][:, : tables["call_count"].max(initial=1)]
    callers = (tables["dealer"][:, None] + np.arange(1, calls.shape[1] + 1)) % SEATS
    facts = {
        "rules": rule_rows(tables),
        "seat": tables["seat"],
        "dealer": tables["dealer"],
        "hand": _flags(views.hands),
        "turned": tables["turned"],
        "proposed": np.where(tables["turned"] == NONE, tables["offered"], NONE),
        "calls": calls,
        "callers": np.where(calls == NONE, NONE, callers),
        "cards": tables["cards"],
        "players": tables["players"],
        "belotes": tables["belotes"],
        "declared": tables["declared"],
        "shown": _SEAT_NUMBERS @ _flags(tables["shown"]) - 1,
        "top_ranks": tables["top_ranks"],
        "declaration_points": tables["declaration_points"],
        "scores": tables["scores"],
        "pot": tables["pot"],
        "target": tables["rules"]["match_points"],
        "legal": views.legal(),
    }
    return {name: fact.astype(np.int32, order="C") for name, fact in facts.items()}
