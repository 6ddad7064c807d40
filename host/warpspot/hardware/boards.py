"""The board descriptions under boards/."""

from pathlib import Path

import msgspec
from msgspec import Struct

from warpspot.errors import ToolError
from warpspot.files import BOARDS

_CLIP_PERIOD = 32  # WARPSPOT_CLIP_PERIOD


class Description(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of a TOML file under boards/."""


class CostRates(Description, frozen=True):
    """Upper bounds, measured on real builds, for all but the model's own tables and state."""

    flash_bytes: int
    ram_bytes: int  # the stack included
    cycles_per_cell: int
    cycles_per_column: int
    cycles_per_coordinate: int
    cycles_per_channel: int


class Family(Description, frozen=True, kw_only=True):
    hal: str
    compiler: str
    packages: tuple[str, ...]  # Debian's, for the compiler
    flags: tuple[str, ...]
    link_flags: tuple[str, ...]
    machine: str | None = None  # as the ELF header names it
    emulators: tuple[str, ...]  # the usual one first
    frame_bytes: int
    pointer_bytes: int
    stamp_bytes: int
    cost: CostRates

    @property
    def longest_match(self) -> int:
        """The most steps that a gesture can span: WARPSPOT_LONGEST."""
        return (1 << 8 * self.stamp_bytes) - _CLIP_PERIOD


class Board(Description, frozen=True):
    name: str
    title: str
    family: Family
    mcu: str
    clock_hz: int
    flash_bytes: int
    ram_bytes: int
    flags: tuple[str, ...]


def board_names() -> list[str]:
    return sorted(path.stem for path in BOARDS.glob("*.toml"))


def load_board(name: str) -> Board:
    if name not in board_names():
        raise ToolError(f"unknown board {name!r}; choose one of {', '.join(board_names())}")
    fields = _read(BOARDS / f"{name}.toml")
    family = _read(BOARDS / "families" / f"{fields['family']}.toml")
    return msgspec.convert({**fields, "name": name, "family": family}, Board)


def _read(path: Path) -> dict[str, object]:
    return msgspec.toml.decode(path.read_bytes(), type=dict[str, object])
