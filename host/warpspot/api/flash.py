"""`flash`: from a model to a board that is known to run it."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from warpspot.device.ports import SSH, Port, connect, find_port
from warpspot.errors import ToolError
from warpspot.files import PathLike
from warpspot.firmware.pio import require_uploader, upload_project
from warpspot.firmware.project import build_model, planned
from warpspot.hardware.boards import Board
from warpspot.hardware.target import TargetOptions
from warpspot.model.file import ModelSource
from warpspot.progress import OnProgress
from warpspot.results import Result, command, warn

_PROBE_S = 0.1  # and two sample periods: time for the firmware to look for its sensor


@dataclass(frozen=True)
class Flashed(Result):
    board: str
    port: str
    model_hash: str  # as the board gave it
    elf: Path


@command
def flash(
    model: ModelSource,
    output: PathLike | None = None,
    *,
    port: str | None = None,
    name: str | None = None,
    gdb: str | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[TargetOptions],
) -> Flashed:
    """Generate, build and upload, then read the model's hash back.

    For a Pi, `port` is user@host. `gdb` is a GDB server's HOST:PORT, to upload through instead.
    """
    loaded, name, target, folder = planned(model, output, name, options, needs_sensor=True)
    board, uploader = target.board, require_uploader(target.board, "gdb" if gdb else None, target.toolchain)
    found = _ssh_port(board, port) if board.family.uploaders[uploader].port == "ssh" else find_port(board, port)
    firmware = build_model(loaded, name, target, folder)
    upload_project(folder, board, uploader, gdb or found.current_name())

    with connect(port := found.current_name(), board.boot_seconds) as link:
        greeting = link.greet(loaded.hash)
        if greeting.has_sensor:
            time.sleep(_PROBE_S + 2 / loaded.sensor.rate_hz)
            if (state := link.status().sensor) != "ok":
                warn(f"the board reports its sensor as: {state}; check the wiring, and `sensor`")
    return Flashed(board.name, port, greeting.model_hash, firmware.elf)


def _ssh_port(board: Board, destination: str | None) -> Port:
    if destination is None:
        raise ToolError(f"the {board.title} is reached over ssh; give `port='user@host'`")
    return Port(SSH + destination.removeprefix(SSH))
