"""Programs that warpspot runs but does not ship."""

import os
import shutil
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from warpspot.errors import ToolError
from warpspot.hardware.boards import Program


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


def search_path() -> str:
    """PATH, and the folder that holds warpspot in case its environment is not activated."""
    return os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])


def find_tool(name: str, install: str) -> Tool:
    return Tool(name, shutil.which(name, path=search_path()), install)


def find_program(program: Program) -> Tool:
    if program.module:
        found = find_spec(program.module)
        return Tool(program.module, found.origin if found else None, f"pip install {program.module}")
    return find_tool(program.command[0], apt_install(program.debian))
