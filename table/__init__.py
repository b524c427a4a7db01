"""The browser table, and the library under it: games, daily boards, share codes, groups and table talk."""

from .brains import Brains
from .codes import SharedGame, read_code, write_code
from .daily import Daily
from .errors import RefusalError
from .game import Game, Occupant, Setup
from .seats import Person, seat_players
from .service import Table

__all__ = [
    "Brains",
    "Daily",
    "Game",
    "Occupant",
    "Person",
    "RefusalError",
    "Setup",
    "SharedGame",
    "Table",
    "read_code",
    "seat_players",
    "write_code",
]
