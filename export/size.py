"""The limit on a brain's size, and whether a policy will meet it."""

import torch

from ..env import InputError
from ..models.policy import Policy
from ..models.spec import NetworkSpec
from ..players.brain_bytes import MAX_BYTES

GRAPH_BYTES = {1: 175_000, 2: 235_000}  # by observation version: a little more than all but the network
TENSOR_BYTES = 250  # for each weight's nodes
FLOAT_BYTES = 4
SMALLEST_MATRIX = 2048  # values that int8 rounds; the output layers, where rounding costs most, are smaller


def check_size(size: int, *, int8: bool) -> None:
    if size > MAX_BYTES:
        remedy = "train a smaller policy" if int8 else "export it with --int8, or train a smaller policy"
        raise InputError(f"the brain would take {size:,} bytes, over the limit of {MAX_BYTES:,}: {remedy}")


def _stored_bytes(weight: torch.Tensor, *, int8: bool) -> int:
    if int8 and weight.ndim == 2 and weight.numel() >= SMALLEST_MATRIX:
        return weight.numel() + FLOAT_BYTES * sum(weight.shape)
    return FLOAT_BYTES * weight.numel()


def expected_bytes(size: NetworkSpec, *, int8: bool) -> int:
    """A close upper bound on the brain of a policy that has yet to be trained."""
    # A user's class may compute with its tensors as it is built.
    with torch.device("meta" if size.is_ours else "cpu"), torch.random.fork_rng(devices=[]):
        weights = Policy(size).state_dict().values()
    return GRAPH_BYTES[size.observation] + sum(
        TENSOR_BYTES + _stored_bytes(weight, int8=int8) for weight in weights
    )


def needs_int8(size: NetworkSpec) -> bool:
    """Whether this policy's brain fits only with int8 weights. It is an error if it does not fit at all."""
    if (least := expected_bytes(size, int8=True)) > MAX_BYTES:
        raise InputError(
            f"`policy` is too large: even with int8 weights its brain would take about {least:,} bytes, "
            f"over the limit of {MAX_BYTES:,}"
        )
    return expected_bytes(size, int8=False) > MAX_BYTES
