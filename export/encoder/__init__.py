"""The feature encoder that goes inside a brain: from the interface's facts to the network's input.

It computes exactly what `env.kernels.observation` does, with tensor operations that any ONNX runtime has.
A move's cost is mostly a fixed price for each node of the graph, so it looks things up in tables and
multiplies small matrices where the kernel loops and branches.

Conventions, for a batch of n positions:

- Each position's values form a small float matrix. A set of cards is a row of flags, (n, 1, 32), and a
  single number is (n, 1, 1), so that everything broadcasts and multiplies with no reshaping node.
- A comment such as `[denomination, card]` names the axes of a table.
- A *turn* is one of the 32 places in the order of play.
- An axis of 4 seats, or of 2 teams, starts with the mover's.
"""

from .assembly import Encoder

__all__ = ["Encoder"]
