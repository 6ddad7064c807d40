"""A linked program, and what it takes."""

from dataclasses import dataclass
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from warpspot.errors import ToolError
from warpspot.hardware.boards import Board


@dataclass(frozen=True)
class Image:
    elf: Path
    flash_bytes: int
    static_ram_bytes: int  # the stack comes on top


def read_image(path: Path, board: Board) -> Image:
    try:
        with path.open("rb") as file:
            elf = ELFFile(file)
            machine = elf["e_machine"]
            sections = [each.header for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]
    except ELFError as error:
        raise ToolError(f"{path} is not an ELF program: {error}") from None
    if board.family.machine not in (None, machine):
        raise ToolError(f"{path} is for the architecture {machine}, but {board.name} needs {board.family.machine}")
    return Image(
        path.resolve(),
        sum(section.sh_size for section in sections if section.sh_type != "SHT_NOBITS"),
        sum(section.sh_size for section in sections if section.sh_flags & SH_FLAGS.SHF_WRITE),
    )
