"""Running PlatformIO on a generated project, offline."""

import os
import re
import subprocess
import sys
from pathlib import Path

from warpspot.errors import FitError, ToolError
from warpspot.firmware.image import Image, read_image
from warpspot.firmware.platform import CORE_FOLDER
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import over_limits
from warpspot.hardware.tools import find_program, search_path
from warpspot.progress import advance

_STACK_BYTES = 128  # about the least that any build uses
_CHATTER = re.compile(r"(Platform|Tool) Manager: |=+ \[FAILED\]|\*\*\* \[")


def require_compiler(board: Board, toolchain: str = "system") -> None:
    if toolchain == "system":
        find_program(board.family.compiler).require()


def require_uploader(board: Board, name: str | None, toolchain: str) -> str:
    """The name of the uploader, which by default is the board's usual one."""
    uploaders = board.family.uploaders
    name = name or next(iter(uploaders), None)
    if name not in uploaders:
        raise ToolError(f"{board.name} cannot be flashed" + (f" through {name}" if name else "; build it, and run it"))
    if toolchain == "system" or uploaders[name].platformio is None:
        find_program(uploaders[name]).require()
    return name


def build_project(folder: Path, board: Board, toolchain: str) -> Image:
    require_compiler(board, toolchain)
    _run(folder.resolve(), board, "build")
    image = read_image(folder / ".pio" / "build" / board.name / "firmware.elf", board)
    # The model was checked before, but the user's own code may have been added since.
    budgets = [
        (image.flash_bytes, board.flash_bytes, "bytes of flash"),
        (image.static_ram_bytes + _STACK_BYTES, board.ram_bytes, "bytes of RAM"),
    ]
    if found := over_limits(budgets):
        raise FitError(f"{folder} does not fit {board.name}: it needs {' and '.join(found)}")
    return image


def upload_project(folder: Path, board: Board, uploader: str, port: str) -> None:
    target = "upload" if uploader == next(iter(board.family.uploaders)) else f"upload-{uploader}"
    _run(folder.resolve(), board, "upload", "--target", target, f"--upload-port={port}")


def _run(folder: Path, board: Board, action: str, *arguments: str) -> None:
    advance(action, 0)
    # The user's own PlatformIO variables could move the build, or share it with another project.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PLATFORMIO_")} | {
        "PATH": search_path(),
        "PLATFORMIO_CORE_DIR": str(folder / CORE_FOLDER),
        "PLATFORMIO_SETTING_ENABLE_TELEMETRY": "no",
        "PLATFORMIO_DISABLE_UPGRADE_CHECK": "true",
    }
    result = subprocess.run(
        [sys.executable, "-m", "platformio", "run", "--silent", "--environment", board.name, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if result.returncode:
        lines = [line for line in result.stdout.strip().splitlines() if not _CHATTER.match(line)]
        last_lines = "\n".join(lines[-15:])
        raise ToolError(f"the {action} of {folder} failed:\n{last_lines}")
