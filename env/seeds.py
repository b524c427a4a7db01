"""Turning users' seeds into the kernels' random streams."""

import hashlib
from numbers import Integral

from .errors import InputError


def stream_of(seed: int) -> int:
    """A seed from 0 to 2**64 - 1 as the int64 with the same bits."""
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) < 1 << 64:
        raise InputError(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return (int(seed) + (1 << 63)) % (1 << 64) - (1 << 63)


def derive_seed(*parts: int | str) -> int:
    """A seed below 2**63 that is unrelated to the seed of any other list of parts."""
    digest = hashlib.sha256("/".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1
