"""The files that ship with warpspot, and safe writing of the user's."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them at its top.
_ROOT = _PACKAGE if (_PACKAGE / "boards").is_dir() else _PACKAGE.parents[1]
BOARDS = _ROOT / "boards"
TEMPLATES = _ROOT / "firmware_templates"

PathLike = str | os.PathLike[str]


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whatever interrupts."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
