"""Families of the seventh trick, proved by playing each card out on every layout of the unseen cards."""

import functools
import itertools

import numpy as np

from ...env import Rules
from ...env.deal_array import DealArray
from ...env.engine import (
    ACE,
    ACTION_COUNT,
    CARDS,
    POINTS,
    RANKS,
    SEATS,
    TEAMS,
    TEN,
    may_hold,
    winning_cards,
)
from ...env.view import ViewArray
from .sources import Positions, flags_of, joined, met_by_tree, views_of

LAST_TO_TRICK_SEVEN = CARDS - SEATS - 1  # cards played by then
OPTIONS = 2  # the cards left in the hand


def _two_cards(views: ViewArray) -> np.ndarray:
    """Int64 (n, 2): the legal cards of views that have exactly two."""
    return np.nonzero(views.legal())[1].reshape(-1, OPTIONS)


def _layouts(deals: DealArray) -> tuple[DealArray, np.ndarray]:
    """Each way to share the unseen cards that the play so far allows, and the row that it comes from."""
    rows, hands = [], []
    for row, (table, true) in enumerate(zip(deals.tables, deals.secrets["hands"], strict=True)):
        mover, held = int(table["seat"]), flags_of(true)
        others = [seat for seat in range(SEATS) if seat != mover]
        allowed = {seat: may_hold(table, true[mover], seat) for seat in others}
        unseen = np.flatnonzero(held[others].any(axis=0)).tolist()
        for owners in sorted(set(itertools.permutations(np.repeat(others, held[others].sum(axis=1))))):
            layout = true * (np.arange(SEATS) == mover)
            np.add.at(layout, list(owners), np.left_shift(1, unseen))
            if all(not layout[seat] & ~allowed[seat] for seat in others):
                rows.append(row)
                hands.append(layout)
    layouts = deals.take(np.array(rows))
    layouts.secrets["hands"] = hands
    return layouts, np.array(rows)


def _lead_range(deals: DealArray, teams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that `teams` can lead by in each deal, however it is played out."""
    origins, ended = np.arange(len(deals)), []
    least, most = np.full(len(deals), np.inf), np.full(len(deals), -np.inf)
    while len(deals):
        rows = deals.open_rows()
        over = np.setdiff1d(np.arange(len(deals)), rows)
        ended.append((deals.take(over), origins[over]))
        parents, moves = np.nonzero(deals.views(rows).legal())
        deals, origins = deals.take(rows[parents]), origins[rows[parents]]
        deals.play(np.arange(len(deals)), moves)
    marks = joined([part for part, _ in ended]).tables["marks"]
    origins = np.concatenate([part for _, part in ended])
    leads = (marks[:, 0] - marks[:, 1]) * (1 - 2 * teams[origins])
    np.minimum.at(least, origins, leads)
    np.maximum.at(most, origins, leads)
    return least, most


def _gains(deals: DealArray, cards: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each (n, 2): the least and the most, over layouts, that each card is sure to gain on the other."""
    layouts, rows = _layouts(deals)
    twice = layouts.take(np.repeat(np.arange(len(rows)), OPTIONS))
    teams = twice.tables["seat"] % TEAMS
    twice.play(np.arange(len(twice)), cards[rows].ravel())
    worst, best = (each.reshape(-1, OPTIONS) for each in _lead_range(twice, teams))
    least, most = np.full(cards.shape, np.inf), np.full(cards.shape, -np.inf)
    np.minimum.at(least, rows, worst - best[:, ::-1])
    np.maximum.at(most, rows, worst - best[:, ::-1])
    return least, most


def _answer(deals: DealArray, cards: np.ndarray, right: np.ndarray) -> Positions:
    """The positions in which one of the two cards is right."""
    moves = np.zeros((len(deals), ACTION_COUNT), bool)
    np.put_along_axis(moves, cards, right, axis=1)
    return Positions(deals, moves).take(np.flatnonzero(right.any(axis=1)))


def _has_a_choice(views: ViewArray, played: int) -> np.ndarray:
    return (views.tables["card_count"] == played) & (views.legal().sum(axis=1) == OPTIONS)


def better_card(rules: tuple[Rules, ...], rng: np.random.Generator, *, later: int) -> Positions:
    """With `later` seats still to play, one card never marks less than the other, and may mark more."""
    deals = met_by_tree(rules, functools.partial(_has_a_choice, played=LAST_TO_TRICK_SEVEN - later), rng)
    cards = _two_cards(views_of(deals))
    least, most = _gains(deals, cards)
    return _answer(deals, cards, (least >= 0) & (most > 0))


def honours_at_stake(views: ViewArray) -> np.ndarray:
    """Bool (n, 32): the ace or ten of a seat that is last to a lost trick 7 with a 0-point card too."""
    tables, honours = views.tables, np.zeros((len(views), CARDS), bool)
    theirs = (tables["winner"] - tables["seat"]) % TEAMS == 1
    rows = np.flatnonzero(_has_a_choice(views, LAST_TO_TRICK_SEVEN) & theirs)
    legal = views.take(rows).legal()[:, :CARDS]
    winning = flags_of(np.array([winning_cards(tables[row]) for row in rows], np.int64))
    spare = (legal & (POINTS[tables["trump"][rows]] == 0)).any(axis=1) & ~(legal & winning).any(axis=1)
    honours[rows] = legal & np.isin(np.arange(CARDS) % RANKS, (ACE, TEN)) & spare[:, None]
    return honours


def keep_the_honour(rules: tuple[Rules, ...], rng: np.random.Generator) -> Positions:
    """The worthless card never marks less than the honour."""
    deals = met_by_tree(rules, lambda views: honours_at_stake(views).sum(axis=1) > 0, rng)
    cards = _two_cards(views := views_of(deals))
    worthless = ~np.take_along_axis(honours_at_stake(views), cards, axis=1)
    return _answer(deals, cards, worthless & (_gains(deals, cards)[0] >= 0))
