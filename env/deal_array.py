"""Many deals in arrays: what `VectorEnv`, the arena and the rollouts are built on. Internal."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from .deal import Deal
from .errors import IllegalMoveError, InputError
from .kernels import loops, match_play
from .kernels.cards import NONE
from .kernels.layout import HIDDEN, HIDDEN_SIZE
from .kernels.state import HIDDEN_STATE, PUBLIC_STATE
from .notation import ACTIONS, summarise_moves
from .rules import Rules, RulesLike, blank_tables, rules_list
from .seeds import stream_of
from .view import ViewArray

# Given the rows of the open deals, it returns the rows in which it moves now, and its action in each.
Mover: TypeAlias = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


class DealArray:
    """Deals that are each played to their end and then stay there.

    Attributes:
        tables: `PUBLIC_STATE` records, shape (n,): the public state, with `marks` and `outcome` at the end.
        secrets: `HIDDEN_STATE` records, shape (n,).
        rules: every rule set that a row may be under.
    """

    def __init__(self, tables: np.ndarray, secrets: np.ndarray, rules: tuple[Rules, ...]) -> None:
        self.tables, self.secrets, self.rules = tables, secrets, rules

    @staticmethod
    def shuffled(
        rules: RulesLike | Iterable[RulesLike],
        seed: int,
        numbers: np.ndarray,
        *,
        lopsided: float = 0.0,
        match_starts: float = 0.0,
    ) -> "DealArray":
        """The deals with these numbers in the seed's endless series.

        A number fixes the cards, the dealer and, among several, the rule set. A share `lopsided` of the
        deals gives one seat a very strong hand, and a share `match_starts` has a match's score.
        """
        rules = rules_list(rules)
        deals = DealArray(np.zeros(len(numbers), PUBLIC_STATE), np.zeros(len(numbers), HIDDEN_STATE), rules)
        numbers = np.array(numbers, np.int64)
        blanks = blank_tables(rules)
        loops.shuffle_rows(deals.tables, deals.secrets, blanks, stream_of(seed), numbers, float(lopsided))
        if match_starts:
            match_play.score_rows(deals.tables, np.arange(len(deals)), stream_of(seed), numbers, match_starts)
        return deals

    @staticmethod
    def dealt(
        rules: tuple[Rules, ...],
        which: np.ndarray,
        dealers: np.ndarray,
        decks: np.ndarray,
        proposed: np.ndarray,
    ) -> "DealArray":
        """The deals of these decks (n, 32). `which` indexes `rules`; it and the others are int64 (n,)."""
        deals = DealArray(blank_tables(rules).take(which), np.zeros(len(decks), HIDDEN_STATE), rules)
        deals.secrets["deck"] = decks
        loops.start_rows(deals.tables, deals.secrets, dealers, proposed)
        return deals

    @staticmethod
    def of(deals: Sequence[Deal]) -> "DealArray":
        """Copies of single deals, each at the point it has reached."""
        tables = np.frombuffer(bytearray(b"".join(deal._tables.tobytes() for deal in deals)), PUBLIC_STATE)
        secrets = np.frombuffer(bytearray(b"".join(deal._secrets.tobytes() for deal in deals)), HIDDEN_STATE)
        return DealArray(tables, secrets, tuple(dict.fromkeys(deal.rules for deal in deals)))

    def __len__(self) -> int:
        return len(self.tables)

    def take(self, rows: np.ndarray) -> "DealArray":
        """Copies of the deals at these indices, or where this mask is true."""
        rows = np.arange(len(self))[rows]  # `take` copies whole records, and indexing each field apart
        return DealArray(self.tables.take(rows), self.secrets.take(rows), self.rules)

    def put(self, rows: np.ndarray | slice, other: "DealArray") -> None:
        """Replace these rows by the deals of `other`."""
        for mine, theirs in ((self.tables, other.tables), (self.secrets, other.secrets)):
            whole = np.dtype((np.void, mine.itemsize))  # NumPy copies named fields one by one
            mine.view(whole)[rows] = theirs.view(whole)
        self.rules = tuple(dict.fromkeys(self.rules + other.rules))

    def open_rows(self) -> np.ndarray:
        """The indices of the deals that are not over."""
        return np.flatnonzero(self.tables["seat"] != NONE)

    def views(self, rows: np.ndarray) -> ViewArray:
        """What the seat to move sees in each of these open deals."""
        views = ViewArray(np.empty(len(rows), PUBLIC_STATE), np.empty(len(rows), np.int64), self.rules)
        loops.view_rows(self.tables, self.secrets, np.array(rows, np.int64), views.tables, views.hands)
        return views

    def hidden(self, rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """Uint8, shape (rows, `HIDDEN_SIZE`): the other hands in these open deals, for a critic alone."""
        raw = np.empty((len(rows), HIDDEN_SIZE), np.uint8) if out is None else out
        raw[:] = 0
        loops.reveal_rows(self.tables, self.secrets, np.array(rows, np.int64), raw.reshape(-1).view(HIDDEN))
        return raw

    def play(self, rows: np.ndarray, actions: np.ndarray, *, play_forced: bool = True) -> None:
        """Make one move in each of these distinct rows, then any forced ones. One bad action stops all."""
        try:
            actions = np.asarray(actions)
        except ValueError:  # a ragged list
            actions = np.asarray(actions, object)
        if actions.shape != rows.shape or (actions.size and actions.dtype.kind not in "iu"):
            found = f"shape {actions.shape} and type {actions.dtype}"
            raise InputError(f"actions are {len(rows)} whole numbers, one for each deal; got {found}")
        bad = loops.play_rows(
            self.tables, self.secrets, rows.astype(np.int64), actions.astype(np.int64), play_forced
        )
        if bad != NONE:
            action = int(actions[bad])
            name = ACTIONS[action] if 0 <= action < len(ACTIONS) else "no such action"
            legal = [ACTIONS[each] for each in np.flatnonzero(self.views(rows[bad : bad + 1]).legal()[0])]
            raise IllegalMoveError(
                f"action {action} ({name}) is not legal in deal {rows[bad]}; legal: {summarise_moves(legal)}"
            )

    def play_out(self, *movers: Mover, play_forced: bool = True) -> None:
        """Play every deal to its end, asking the movers in turn."""
        for mover in itertools.cycle(movers):
            if not len(rows := self.open_rows()):
                return
            self.play(*mover(rows), play_forced=play_forced)
