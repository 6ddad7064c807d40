"""`doctor`: which outside tools are here."""

from dataclasses import dataclass

from warpspot.device.emulators import simavr_library
from warpspot.hardware.boards import board_names, load_board
from warpspot.hardware.tools import Tool, compiler


@dataclass(frozen=True)
class Diagnosis:
    tools: list[Tool]

    @property
    def passed(self) -> bool:
        return all(tool.path for tool in self.tools)


def doctor() -> Diagnosis:
    """Look for each compiler and emulator."""
    compilers = dict.fromkeys(compiler(load_board(name)) for name in board_names())
    return Diagnosis([*compilers, simavr_library()])
