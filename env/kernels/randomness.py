"""SplitMix64, so that a seed means the same on every platform and in every release.

Streams and keys are 64-bit patterns held in int64, which wraps when compiled.
"""

import numpy as np

from .jit import kernel

_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)


@kernel
def draw(stream: int, index: int) -> int:
    """Output number `index` (from 0) of the generator seeded with `stream`. It can seed a new stream."""
    z = np.uint64(stream + (index + 1) * _GOLDEN)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ z >> np.uint64(31))  # pyright: ignore[reportReturnType]


@kernel
def draw_below(stream: int, index: int, bound: int) -> int:
    """A whole number from 0 to `bound - 1`, from the output's top 32 bits."""
    return (draw(stream, index) >> 32 & 0xFFFFFFFF) * bound >> 32


@kernel
def draw_fraction(stream: int, index: int) -> float:
    """A number in [0, 1), from the output's top 53 bits."""
    return (draw(stream, index) >> 11 & (1 << 53) - 1) / (1 << 53)
