"""Where the families get their deals: dealt around chosen hands, or met in Tree's play."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ...env import Rules
from ...env.deal_array import DealArray
from ...env.engine import ACTION_COUNT, CARDS, RECEIVER, SEATS, SUITS
from ...env.view import ViewArray
from ...players import load_player
from ...players.base import act

DEALS_AT_ONCE = 1000
FIRST, LAST = 0, SEATS - 1  # places in the order of speaking and of the first trick

Filter: TypeAlias = Callable[[ViewArray], np.ndarray]  # bool (n,)


class Positions(NamedTuple):
    """Open deals, and the answer for the seat to move in each."""

    deals: DealArray
    right: np.ndarray | None = None  # bool (n, actions): the moves that are not provably wrong
    marks: np.ndarray | None = None  # (n, 2, 2): least and most for an estimate of (our, their) marks

    def take(self, rows: np.ndarray) -> "Positions":
        answers = (None if each is None else each[rows] for each in (self.right, self.marks))
        return Positions(self.deals.take(rows), *answers)


def joined(parts: Sequence[DealArray]) -> DealArray:
    tables, secrets = zip(*((part.tables, part.secrets) for part in parts), strict=True)
    return DealArray(np.concatenate(tables), np.concatenate(secrets), parts[0].rules)


def views_of(deals: DealArray) -> ViewArray:
    return deals.views(np.arange(len(deals)))


def flags_of(cards: np.ndarray) -> np.ndarray:
    """Bool (..., 32) from sets of cards."""
    return (cards[..., None] >> np.arange(CARDS) & 1).astype(bool)


def only(action: int, count: int) -> np.ndarray:
    """Bool (count, actions): true for this move alone."""
    return np.tile(np.arange(ACTION_COUNT) == action, (count, 1))


def play(deals: DealArray, *moves: int | np.ndarray) -> DealArray:
    """Make these moves in every deal, each one action for all or one for each, and give the deals back."""
    for move in moves:
        deals.play(np.arange(len(deals)), np.broadcast_to(move, len(deals)), play_forced=False)
    return deals


def dealt_around(
    rules: tuple[Rules, ...], held: np.ndarray, place: int, rng: np.random.Generator
) -> DealArray:
    """Random deals in which the seat at `place` has at least the cards `held`, bool (n, 32)."""
    count = len(held)
    order = np.argsort(rng.random((count, CARDS)) - held, axis=1)
    decks = np.empty_like(order)
    decks[:, np.argsort(place != RECEIVER, kind="stable")] = order
    which, dealers, proposed = rng.integers([len(rules), SEATS, SUITS], size=(count, 3)).T.copy()
    return DealArray.dealt(rules, which, dealers, decks, proposed)


def met_by_tree(
    rules: tuple[Rules, ...], wanted: Filter, rng: np.random.Generator, *, lopsided: float = 0.0
) -> DealArray:
    """Each of some deals that Tree plays, stopped at its first wanted position. The others are left out."""
    deals = DealArray.shuffled(rules, int(rng.integers(1 << 62)), np.arange(DEALS_AT_ONCE), lopsided=lopsided)
    tree, stopped = load_player("tree@1"), np.zeros(len(deals), bool)
    while len(rows := np.setdiff1d(deals.open_rows(), np.flatnonzero(stopped))):
        views = deals.views(rows)
        stopped[rows] = found = wanted(views)
        deals.play(rows[~found], act(tree, views)[~found], play_forced=False)
    return deals.take(stopped)
