"""Writing generated files into a folder without damaging anything else in it."""

import hashlib
from pathlib import Path

import msgspec

from warpspot.errors import OutputError
from warpspot.files import write_atomically
from warpspot.firmware.sources import Files

MANIFEST = "warpspot.json"


class Manifest(msgspec.Struct, frozen=True):
    """What was generated, so that a later run can tell its own files from the user's."""

    settings: dict[str, str]
    digests: dict[str, str]


def read_manifest(folder: Path) -> Manifest:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError):
        raise OutputError(f"{folder} is not a folder that warpspot generated: it has no sound {MANIFEST}") from None


def write_folder(folder: Path, files: Files, settings: dict[str, str] | None = None) -> None:
    """Unchanged files keep their dates, files of an earlier run go, and an edited file stops it all."""
    earlier = read_manifest(folder).digests if (folder / MANIFEST).exists() else {}
    digests = {path: _digest(content) for path, content in files.items()}
    present = {
        path: _digest((folder / path).read_bytes())
        for path in {*earlier, *files}
        if (folder / path).is_file() and (folder / path).resolve().is_relative_to(folder.resolve())
    }
    for path in sorted(present):
        if present[path] not in (earlier.get(path), digests.get(path)):
            raise OutputError(
                f"{folder / path} holds changes that warpspot did not make; "
                "move it away, or choose another `output` folder"
            )
    for path in present.keys() - files.keys():
        (folder / path).unlink()
    for path, content in files.items():
        if present.get(path) != digests[path]:
            write_atomically(folder / path, content)
    write_atomically(folder / MANIFEST, as_json(Manifest(settings or {}, digests)))


def as_json(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content)) + b"\n"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
