import pytest
import torch

from belote_rl.env.engine import layout
from belote_rl.models.inputs import Inputs
from belote_rl.models.pooling import add_to_suits, sum_suits
from belote_rl.models.spec import NetworkSpec


def test_inputs_round_as_torch_does():
    inputs, size = Inputs(NetworkSpec(16, 16, 1)), layout.OBSERVATION_SIZES[2]
    every_byte = torch.arange(256, dtype=torch.uint8)[:, None].repeat(1, size)
    exact, rough = (inputs([every_byte], 320, dtype) for dtype in (torch.float32, torch.bfloat16))
    assert all(torch.equal(a.bfloat16(), b) for a, b in zip(exact, rough, strict=True))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_pooling_and_its_gradients(dtype):
    suits = torch.arange(8, dtype=dtype).view(4, 1, 2).requires_grad_()
    shared = torch.tensor([[10, 20]], dtype=dtype, requires_grad=True)
    by_suit = torch.tensor([1, 2, 3, 4], dtype=dtype)[:, None, None]
    total = sum_suits(add_to_suits(suits.clone(), shared) * by_suit)
    total.backward(torch.tensor([[1, -1]], dtype=dtype))
    assert total.tolist() == [[140, 250]]
    assert shared.grad.tolist() == [[10, -10]]
    assert suits.grad[:, 0].tolist() == [[1, -1], [2, -2], [3, -3], [4, -4]]
