"""Write bot-played deal records, with Tree in every seat, to try learning from records.

python examples/record_tree_games.py bot-played.jsonl --deals 20000
"""

from collections.abc import Iterator
from pathlib import Path

import typer

from belote_rl.env import Deal, write_records
from belote_rl.players import load_player

BATCH = 1000


def played_by_tree(rules: str, count: int) -> Iterator[Deal]:
    tree = load_player("tree")
    for start in range(0, count, BATCH):
        deals = [Deal(rules, dealer=seed % 4, seed=seed) for seed in range(start, min(start + BATCH, count))]
        while waiting := [deal for deal in deals if not deal.over]:
            moves = tree.choose_batch([deal.view(deal.seat) for deal in waiting])
            for deal, move in zip(waiting, moves, strict=True):
                deal.play(move)
        yield from deals


def main(out: Path, rules: str = "classique", deals: int = 20_000) -> None:
    write_records(out, played_by_tree(rules, deals))


if __name__ == "__main__":
    typer.run(main)
