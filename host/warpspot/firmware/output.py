"""Writing generated files into a folder without damaging anything else in it."""

import hashlib
from pathlib import Path

import msgspec

from warpspot.errors import OutputError
from warpspot.files import check_writable, write_atomically
from warpspot.firmware.sources import Files

MANIFEST = "warpspot.json"


class Manifest(msgspec.Struct, frozen=True, omit_defaults=True):
    """What was generated and how, so that a later run can do the same, and tell its own files from the user's."""

    settings: dict[str, str]
    digests: dict[str, str]
    options: dict[str, str] = {}  # those that the user gave
    superseded: dict[str, str] | None = None  # during a run, and after one that was killed: the digests from before


def read_manifest(folder: Path) -> Manifest:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError):
        raise OutputError(f"{folder} is not a folder that warpspot generated: it has no sound {MANIFEST}") from None


def write_folder(
    folder: Path, files: Files, settings: dict[str, str] | None = None, options: dict[str, str] | None = None
) -> None:
    """Unchanged files keep their dates, outdated ones go, and an edited file stops it all."""
    earlier = read_manifest(folder) if (folder / MANIFEST).exists() else Manifest({}, {})
    digests, superseded = {path: _digest(content) for path, content in files.items()}, earlier.superseded or {}
    # Another command may have written here too, and its files are not this one's to delete.
    own_folders = {path.partition("/")[0] for path in files if "/" in path}
    known = superseded | earlier.digests
    others = {path: known[path] for path in known.keys() - files if path.partition("/")[0] not in own_folders}
    present = {
        path: _digest((folder / path).read_bytes())
        for path in sorted({*known, *files} - others.keys())
        if (folder / path).is_file() and (folder / path).resolve().is_relative_to(folder.resolve())
    }
    for path, digest in present.items():
        if digest not in (earlier.digests.get(path), superseded.get(path), digests.get(path)):
            raise OutputError(
                f"{folder / path} holds changes that warpspot did not make; "
                "move it away, or choose another `output` folder"
            )
    changed = [path for path in files if present.get(path) != digests[path]]
    for path in changed:
        check_writable(folder / path)
    manifest = Manifest(
        settings or earlier.settings,
        dict(sorted(others.items())) | digests,
        earlier.options if options is None else options,
    )
    write_atomically(folder / MANIFEST, as_json(msgspec.structs.replace(manifest, superseded=present)))
    for path in present.keys() - files.keys():
        (folder / path).unlink()
    for path in changed:
        write_atomically(folder / path, files[path])
    write_atomically(folder / MANIFEST, as_json(manifest))


def as_json(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content)) + b"\n"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
