"""The files that ship with warpspot, and safe writing of the user's."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from warpspot.errors import OutputError, WarpspotError

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them at its top.
_ROOT = _PACKAGE if (_PACKAGE / "boards").is_dir() else _PACKAGE.parents[1]
BOARDS = _ROOT / "boards"
TEMPLATES = _ROOT / "firmware_templates"

MAX_BYTES = 2**30  # of a JSON file

PathLike = str | os.PathLike[str]
Content = TypeVar("Content")


class _Heading(msgspec.Struct):
    format: str = ""
    version: int = 0


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whatever interrupts."""
    check_writable(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)  # a private file stays private
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Renaming would replace even a read-only file, a pipe or a device, and so these are refused first."""
    nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
    if nearest is path and not path.is_file():
        raise OutputError(f"{path} is {'a folder' if path.is_dir() else 'a pipe or a device'}; name a file")
    if nearest is not path and not nearest.is_dir():
        raise OutputError(f"{path} cannot be written, because {nearest} is no folder")
    if not os.access(nearest, os.W_OK) or (nearest is path and not path.stat().st_mode & 0o222):
        raise OutputError(f"{nearest} is read-only; choose another name")


def check_replaceable(path: Path, format_name: str, version: int) -> None:
    """Refuse to put one of warpspot's JSON files in the place of anything but one of its own kind."""
    check_writable(path)
    if not path.exists() or not (size := path.stat().st_size):
        return
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        heading = msgspec.json.decode(path.read_bytes() if size <= MAX_BYTES else b"", type=_Heading)
        if heading.format == format_name and 0 < heading.version <= version:
            return
    raise OutputError(f"{path} exists and is not a {format_name.removeprefix('warpspot-')} file; choose another name")


def read_versioned(
    path: Path, kind: type[Content], format_name: str, version: int, max_bytes: int, error: type[WarpspotError]
) -> Content:
    """Read one of warpspot's JSON files, which begin with their format and its version."""
    noun = f"{format_name.replace('-', ' ')} file"
    if not path.is_file():
        raise error(f"{path}: no such file")
    if path.stat().st_size > max_bytes:
        raise error(f"{path} is not a {noun}: it is larger than {max_bytes // 2**20} MiB")
    content = path.read_bytes()
    try:
        heading = msgspec.json.decode(content, type=_Heading)
        if heading.format == format_name and 0 < heading.version <= version:
            return msgspec.json.decode(content, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, error) as cause:
        raise error(f"{path} is damaged, or not a {noun}: {cause}") from None
    if heading.format == format_name and heading.version > version:
        raise error(
            f"{path} has the newer format version {heading.version}, and this warpspot reads version {version}; "
            "upgrade warpspot"
        )
    raise error(f"{path} is not a {noun}: its format or version is missing")
