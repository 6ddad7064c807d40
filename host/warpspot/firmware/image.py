"""A linked program, and what it takes."""

from dataclasses import dataclass
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.descriptions import describe_attr_tag_arm
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import ARMAttributesSection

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
            machine, version = elf["e_machine"], _arm_architecture(elf)
            sections = [each.header for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]
    except ELFError as error:
        raise ToolError(f"{path} is not an ELF program: {error}") from None
    if board.family.machine not in (None, machine):
        raise ToolError(f"{path} is for the architecture {machine}, but {board.name} needs {board.family.machine}")
    if board.family.arm_architectures and version not in board.family.arm_architectures:
        wanted = describe_attr_tag_arm("TAG_CPU_ARCH", board.family.arm_architectures[0], None).split()[-1]
        found = describe_attr_tag_arm("TAG_CPU_ARCH", version, None).split()[-1]
        raise ToolError(f"{path} is for the architecture ARM{found}, but {board.name} needs ARM{wanted}")
    return Image(
        path.resolve(),
        sum(section.sh_size for section in sections if section.sh_type != "SHT_NOBITS"),
        sum(section.sh_size for section in sections if section.sh_flags & SH_FLAGS.SHF_WRITE),
    )


def _arm_architecture(elf: ELFFile) -> int:
    versions = (
        attribute.value
        for section in elf.iter_sections()
        if isinstance(section, ARMAttributesSection)
        for vendor in section.iter_subsections()
        for scope in vendor.iter_subsubsections()
        for attribute in scope.iter_attributes("TAG_CPU_ARCH")
    )
    return int(next(versions, 0))
