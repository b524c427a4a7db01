"""Storing a graph's constants in fewer bytes.

Each is rebuilt by nodes with constant inputs, which a runtime evaluates once as it loads the file. So these
change a brain's size, not its speed, and need no quantised kernels in the app.
"""

from collections.abc import Callable

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .size import SMALLEST_MATRIX

SMALLEST_TABLE = 64  # values; below this the extra nodes cost more than they save
INT8_LIMIT = 127

Rebuilt = tuple[dict[str, np.ndarray], list[onnx.NodeProto]]  # new constants by name, and nodes on them


def _rewrite(graph: onnx.GraphProto, rebuild: Callable[[str, np.ndarray], Rebuilt | None]) -> None:
    constants, nodes = [], []
    for tensor in graph.initializer:
        array = numpy_helper.to_array(tensor)
        arrays, makers = rebuild(tensor.name, array) or ({tensor.name: array}, [])
        constants += [numpy_helper.from_array(values, name) for name, values in arrays.items()]
        nodes += makers
    nodes += graph.node
    graph.ClearField("initializer")
    graph.initializer.extend(constants)
    graph.ClearField("node")
    graph.node.extend(nodes)


def _packed(name: str, array: np.ndarray) -> Rebuilt | None:
    if array.size < SMALLEST_TABLE or array.itemsize == 1:
        return None
    values, codes = np.unique(array, return_inverse=True)
    codes = codes.reshape(array.shape).astype(np.min_scalar_type(len(values) - 1))
    if values.nbytes + codes.nbytes > array.nbytes // 2:
        return None
    return {f"{name}.values": values, f"{name}.codes": codes}, [
        helper.make_node("Cast", [f"{name}.codes"], [f"{name}.index"], to=onnx.TensorProto.INT32),
        helper.make_node("Gather", [f"{name}.values", f"{name}.index"], [name]),
    ]


def pack_tables(graph: onnx.GraphProto) -> None:
    """Store each table that has few distinct values as those values and short codes. Nothing is lost."""
    _rewrite(graph, _packed)


def _peaks(matrix: np.ndarray, axis: int) -> np.ndarray:
    peaks = np.abs(matrix).max(axis=axis, keepdims=True)
    return np.where(peaks > 0, peaks, 1)


def _rounded(name: str, matrix: np.ndarray) -> Rebuilt | None:
    if matrix.dtype != np.float32 or matrix.ndim != 2 or matrix.size < SMALLEST_MATRIX:
        return None
    # Rows and columns each get a scale: the first layer's inputs differ widely in size.
    rows = np.sqrt(_peaks(matrix, axis=1))
    columns = _peaks(matrix / rows, axis=0)
    rows = _peaks(matrix / columns, axis=1) / INT8_LIMIT
    steps = (matrix / columns / rows).round().astype(np.int8)
    arrays = {f"{name}.int8": steps, f"{name}.rows": rows, f"{name}.columns": columns}
    return arrays, [
        helper.make_node("Cast", [f"{name}.int8"], [f"{name}.steps"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [f"{name}.rows", f"{name}.columns"], [f"{name}.scales"]),
        helper.make_node("Mul", [f"{name}.steps", f"{name}.scales"], [name]),
    ]


def round_weights(graph: onnx.GraphProto) -> None:
    """Round the large float matrices to int8. Pack the tables first, so that they stay exact."""
    _rewrite(graph, _rounded)
