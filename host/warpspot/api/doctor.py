"""`doctor`: which outside tools are here."""

from dataclasses import dataclass

from warpspot.device.emulators.registry import EMULATORS
from warpspot.hardware.boards import board_names, load_board
from warpspot.hardware.tools import Tool, find_program
from warpspot.results import Result


@dataclass(frozen=True)
class Finding:
    name: str
    path: str | None  # None if it was not found
    install: str
    boards: list[str]  # that use it


@dataclass(frozen=True)
class Diagnosis(Result):
    tools: list[Finding]


def doctor() -> Diagnosis:
    """Look for each compiler, uploader and emulator."""
    users: dict[Tool, list[str]] = {}
    for name in board_names():
        family = load_board(name).family
        programs = map(find_program, [family.compiler, *family.uploaders.values()])
        emulators = (find() for key in family.emulators if (find := EMULATORS[key].find))
        for tool in (*programs, *emulators):
            users.setdefault(tool, []).append(name)
    return Diagnosis([Finding(tool.name, tool.path, tool.install, boards) for tool, boards in users.items()])
