"""Constants stored in fewer bytes come back as they were, or nearly."""

import numpy as np
from onnx import helper, numpy_helper

from belote_rl.export.graph import IR_VERSION, OPSET
from belote_rl.export.storage import pack_tables, round_weights
from belote_rl.players.brain import open_session


def stored(array):
    """The array as a runtime rebuilds it, and the share of its bytes that the file takes."""
    output = helper.make_tensor_value_info("out", helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)
    node = helper.make_node("Identity", ["constant"], ["out"])
    graph = helper.make_graph([node], "graph", [], [output], [numpy_helper.from_array(array, "constant")])
    pack_tables(graph)
    round_weights(graph)
    model = helper.make_model(graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])
    return open_session(model.SerializeToString()).run(None, {})[0], model.ByteSize() / array.nbytes


def test_tables_stay_exact():
    generator = np.random.default_rng(0)
    for table in (
        generator.choice(np.float32([-0.6, 0.1, 1e9]), (90, 90)),
        generator.integers(-1, 600, (9, 900)),
    ):
        rebuilt, share = stored(table)
        assert np.array_equal(rebuilt, table)
        assert share < 0.4


def test_small_rows_and_columns_keep_their_precision():
    weights = np.random.default_rng(0).normal(size=(100, 100)).astype(np.float32)
    weights[3] /= 50
    weights[:, 5] /= 50
    weights[7] = weights[:, 9] = 0
    rebuilt, share = stored(weights)
    assert share < 0.3
    for part in (np.s_[:], np.s_[3], np.s_[:, 5], np.s_[7], np.s_[:, 9]):
        assert np.abs(rebuilt - weights)[part].max() <= 0.02 * np.abs(weights[part]).max()
