"""Reading and checking what an evaluation is asked to play, before anything is played."""

import os
import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import TypeAlias

from ..env import InputError, Rules
from ..env.rules import RulesLike, rules_list
from ..players import Player, load_player
from ..players.neural import NeuralPlayer

PlayerLike: TypeAlias = Player | str | os.PathLike[str]
RulesChoice: TypeAlias = RulesLike | Iterable[RulesLike] | None

DEFAULT_RULES = "classique"
MAX_COUNT = 10**12


def split_level(player: str | os.PathLike[str]) -> tuple[str | os.PathLike[str], str]:
    """Part a final `:LEVEL` from a name or path, unless a file really has that name."""
    found = re.fullmatch(r"(.+):([A-Za-z]+)", os.fspath(player), re.DOTALL)
    if not found or os.path.exists(player):  # noqa: PTH110 (Path's raises on a name that is too long)
        return player, "pro"
    return found[1] if isinstance(player, str) else Path(found[1]), found[2]


def find_player(player: PlayerLike, *, seed: int, any_rules: bool) -> Player:
    """A player as it is, or loaded from a name or path that may end in `:LEVEL`."""
    if isinstance(player, Player):
        return player
    if not isinstance(player, str | os.PathLike):
        raise InputError(f"a player is a Player, a name or a path, not {type(player).__name__}")
    try:
        return load_player(*split_level(player), seed=seed, any_rules=any_rules)
    except OSError as error:
        raise InputError(
            f"no player can be read from {os.fspath(player)!r}: {error.strerror or error}"
        ) from error


def settle_rules(rules: RulesChoice, players: Sequence[Player]) -> tuple[Rules, ...]:
    """The rule sets to play, which every player accepts. None stands for the networks' own."""
    settled = rules_list(_default_rules(players) if rules is None else rules)
    for player in players:
        for each in settled:
            player.check_rules(each)
    return settled


def _default_rules(players: Sequence[Player]) -> Sequence[RulesLike]:
    trained = [player.trained_on for player in players if isinstance(player, NeuralPlayer)]
    if not trained:
        return [DEFAULT_RULES]
    narrowest = min(trained, key=len)
    # With none in common, checking them all will tell the user which player lacks what.
    return [each for each in narrowest if _all_accept(players, each)] or narrowest


def _all_accept(players: Sequence[Player], rules: Rules) -> bool:
    try:
        for player in players:
            player.check_rules(rules)
    except InputError:
        return False
    return True


def checked_count(name: str, count: int, *, least: int) -> int:
    if isinstance(count, bool) or not isinstance(count, Integral) or not least <= count <= MAX_COUNT:
        raise InputError(f"{name} is a whole number from {least} to {MAX_COUNT:,}, not {count!r}")
    return int(count)
