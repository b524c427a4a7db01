"""The error for a request that the table turns down."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from ..env import InputError


class RefusalError(InputError):
    """A request was turned down and nothing changed. `reason` is a fixed word that a page can translate."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def describe_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's first complaint as one line that names the field."""
    field = ".".join(map(str, faults[0]["loc"]))
    return f"{reprlib.repr(field)}: {faults[0]['msg']}"
