"""A network to a checked ONNX brain. `docs/brain-format.md` describes the file."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .brain import Exported, export_brain
    from .parity import ParityError

__all__ = ["Exported", "ParityError", "export_brain"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that a training job checks `size` without holding ONNX's tools in memory."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(".parity" if name == "ParityError" else ".brain", __name__), name)
