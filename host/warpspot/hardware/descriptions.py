"""The TOML files under boards/, each named after what it describes."""

import msgspec

from warpspot.errors import ToolError
from warpspot.files import BOARDS


class Description(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table in such a file."""


def names(folder: str) -> list[str]:
    return sorted(path.stem for path in (BOARDS / folder).glob("*.toml"))


def fields(kind: str, folder: str, name: str) -> dict[str, object]:
    if name not in names(folder):
        raise ToolError(f"unknown {kind} {name!r}; choose one of {', '.join(names(folder))}")
    return msgspec.toml.decode((BOARDS / folder / f"{name}.toml").read_bytes(), type=dict[str, object])
