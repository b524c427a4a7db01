"""Writing a file so that a reader sees the old content or the new, never a part."""

import os
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


def write_atomically(path: Path, content: bytes | str, *, scratch: Path | None = None) -> None:
    """Replace `path` with `content` (text is written as UTF-8).

    The bytes first go to a hidden file in `scratch`, which defaults to the folder of `path` and must
    be on the same file system.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = (scratch or path.parent) / f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}"
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
