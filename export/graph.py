"""Tracing a policy and its encoder into one ONNX graph."""

import contextlib
import logging
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import onnx
import torch
from onnxscript import opset18
from torch import Tensor, nn

from ..models.networks import Policy
from ..players.brain_interface import BATCH, CALLS, INPUTS, OUTPUTS
from .encoder import Encoder

# Pinned: ONNX Runtime has loaded these since 1.18, on the web and on phones too.
OPSET, IR_VERSION = 18, 10
# Tracing takes sizes 0 and 1 for constants, and two equal sizes for one.
_EXAMPLE_SIZES = {BATCH: 5, CALLS: 7}


class Brain(nn.Module):
    """The whole of a brain, from the interface's inputs to its outputs."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.encoder, self.policy = Encoder(), policy

    def forward(self, facts: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        output = self.policy.from_features(*self.encoder(facts), facts["legal"].bool())
        return output.logits.softmax(dim=1), output.points


def _gather(table: Any, indices: Sequence[Any]) -> Any:
    """`table[:, ..., index]` as one Gather. The exporter's general translation is several slower nodes."""
    *whole_axes, index = indices
    if any(axis is not None for axis in whole_axes):
        raise NotImplementedError("a brain may index a tensor along only one axis at a time")
    return opset18.Gather(table, index, axis=len(whole_axes))


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Hide the exporter's notes on torch's own deprecations and on packages that are not installed."""
    loggers = {
        logger: logger.level for logger in map(logging.getLogger, ("torch.onnx", "onnxscript", "onnx_ir"))
    }
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for logger, level in loggers.items():
            logger.setLevel(level)


def _strip(model: onnx.ModelProto) -> None:
    """Drop what only describes the tracing: stack traces with the builder's paths, and long names."""
    graph = model.graph
    graph.ClearField("value_info")
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    for node in graph.node:
        node.ClearField("name")


def _name_dimensions(model: onnx.ModelProto) -> None:
    for value in (*model.graph.input, *model.graph.output):
        for dimension, size in zip(
            value.type.tensor_type.shape.dim, (INPUTS | OUTPUTS)[value.name], strict=True
        ):
            if isinstance(size, str):
                if not dimension.HasField("dim_param"):
                    raise RuntimeError(f"tracing froze the {size} dimension of {value.name}")
                dimension.dim_param = size


def trace(policy: Policy) -> onnx.ModelProto:
    """The brain of a policy, with float32 weights and no metadata."""
    example = {
        name: torch.zeros([_EXAMPLE_SIZES.get(str(size)) or int(size) for size in shape], dtype=torch.int32)
        for name, shape in INPUTS.items()
    }
    dimensions = {name: torch.export.Dim(name) for name in _EXAMPLE_SIZES}
    dynamic = {
        name: {axis: dimensions[size] for axis, size in enumerate(shape) if isinstance(size, str)}
        for name, shape in INPUTS.items()
    }
    with _quietly():
        program = torch.onnx.export(
            Brain(policy).eval(),
            kwargs={"facts": example},
            dynamic_shapes={"facts": dynamic},
            input_names=list(INPUTS),
            output_names=list(OUTPUTS),
            opset_version=OPSET,
            custom_translation_table={torch.ops.aten.index.Tensor: _gather},
            external_data=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    model.ir_version = IR_VERSION
    _strip(model)
    _name_dimensions(model)
    return model
