"""Programs that warpspot runs but does not ship."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from warpspot.errors import ToolError
from warpspot.hardware.boards import Board


@dataclass(frozen=True)
class Tool:
    name: str
    path: str | None  # None if it was not found
    install: str  # the line that installs it

    def require(self) -> str:
        if self.path is None:
            raise ToolError(f"{self.name} was not found; install it with: {self.install}")
        return self.path


def apt_install(packages: Sequence[str]) -> str:
    return f"sudo apt-get install {' '.join(packages)}"


def find_tool(name: str, packages: Sequence[str]) -> Tool:
    return Tool(name, shutil.which(name), apt_install(packages))


def compiler(board: Board) -> Tool:
    return find_tool(board.family.compiler, board.family.packages)
