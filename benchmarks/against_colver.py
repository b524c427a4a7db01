"""Play any of our players against colver's fair bots on duplicate deals, refereed by colver.

python benchmarks/against_colver.py tree --mode game --mode cards --pairs 5000 --seed 1
"""

import functools
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from enum import StrEnum
from typing import Annotated

import numpy as np
import typer
from colver_bridge import BIDDER, RULES, Seating, play_pairs
from scipy import stats

from belote_rl.env import InputError, Rules
from belote_rl.players import load_player

BAD_INPUT = 2
CONFIDENCE = 0.95


class Mode(StrEnum):
    GAME = "game"
    CARDS = "cards"
    PARTNER = "partner"


class Opponent(StrEnum):
    RULE = "rule"
    ISDD = "isdd"


SEATINGS = {
    Mode.GAME: Seating(bids=True, both_seats=True),
    Mode.CARDS: Seating(bids=False, both_seats=True),
    Mode.PARTNER: Seating(bids=True, both_seats=False),
}
DESCRIPTIONS = {
    Mode.GAME: f"whole game against {{}} + {BIDDER}",
    Mode.CARDS: f"card play against {{}}, {BIDDER} bidding at all seats",
    Mode.PARTNER: f"one seat, with {{}} + {BIDDER} at the other three",
}
# Pairs played in lockstep. `isdd` is so slow that small batches are needed to keep all workers busy.
BATCH_PAIRS = {Opponent.RULE: 250, Opponent.ISDD: 10}

_load_once = functools.cache(load_player)


def play_batch(spec: str, level: str, mode: Mode, against: Opponent, seed: int, numbers: range) -> np.ndarray:
    return play_pairs(_load_once(spec, level, seed), against.value, SEATINGS[mode], seed, numbers)


def leads_of(
    spec: str, level: str, mode: Mode, against: Opponent, seed: int, pairs: int, workers: int
) -> np.ndarray:
    """Float64 (pairs,): the lead on each pair, the same for any number of workers."""
    size = BATCH_PAIRS[against]
    batches = [range(start, min(start + size, pairs)) for start in range(0, pairs, size)]
    play = functools.partial(play_batch, spec, level, mode, against, seed)
    if workers == 1:
        return np.concatenate(list(map(play, batches)))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        return np.concatenate(list(pool.map(play, batches)))


def main(
    player: Annotated[
        str, typer.Argument(help="tree, neural, random, or a brain, checkpoint or run folder.")
    ],
    modes: Annotated[
        list[Mode] | None,
        typer.Option(
            "--mode",
            help="game: our bidding and cards. cards: colver bids for all. partner: we fill one seat. "
            "May be repeated; the default is all three.",
        ),
    ] = None,
    against: Annotated[Opponent, typer.Option(help="colver's card player.")] = Opponent.RULE,
    level: Annotated[str, typer.Option(help="pro, beginner or monkey.")] = "pro",
    pairs: Annotated[int, typer.Option(min=2, help="Deals, each played from both sides.")] = 5000,
    seed: Annotated[int, typer.Option(min=0, help="Fixes the deals.")] = 0,
    workers: Annotated[int, typer.Option(min=1, help="Processes to spread the deals over.")] = 1,
) -> None:
    """Print a player's lead over colver's bots in points a deal, with a 95% interval."""
    try:
        ours = _load_once(player, level, seed)
        ours.check_rules(Rules(RULES))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
    for mode in modes or list(Mode):
        leads = leads_of(player, level, mode, against, seed, pairs, workers)
        reach = stats.t.ppf((1 + CONFIDENCE) / 2, pairs - 1) * stats.sem(leads)
        print(
            f"{ours.name} at {ours.level}, {DESCRIPTIONS[mode].format(against)}: "
            f"{leads.mean():+.1f} ± {reach:.1f} points a deal ({pairs:,} pairs, seed {seed})",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
