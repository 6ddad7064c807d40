"""`flash`: from a model to a board that is known to run it."""

import time
from dataclasses import dataclass
from pathlib import Path

from warpspot.api.building import build
from warpspot.device.ports import SSH, Port, connect, find_port
from warpspot.errors import ToolError
from warpspot.files import PathLike
from warpspot.firmware.pio import require_uploader, upload_project
from warpspot.hardware.boards import DEFAULT_BOARD, Board, load_board
from warpspot.model.storage import ModelSource, load_model

_PROBE_S = 0.1  # and two sample periods: time for the firmware to look for its sensor


@dataclass(frozen=True)
class Flashed:
    board: str
    port: str
    model_hash: str  # as the board gave it
    elf: Path
    warnings: list[str]


def flash(
    model: ModelSource,
    output: PathLike | None = None,
    *,
    board: str = DEFAULT_BOARD,
    port: str | None = None,
    sensor: str | None = None,
    axes: str = "x,y,z",
    name: str | None = None,
    toolchain: str = "system",
    gdb: str | None = None,
) -> Flashed:
    """Generate, build and upload, then read the model's hash back.

    For a Pi, `port` is user@host. `gdb` is a GDB server's HOST:PORT, to upload through instead.
    """
    loaded, target = load_model(model), load_board(board)
    uploader = require_uploader(target, "gdb" if gdb else None, toolchain)
    over_ssh = target.family.uploaders[uploader].port == "ssh"
    found = _ssh_port(target, port) if over_ssh else find_port(target, port)
    firmware = build(
        model, output, board=board, sensor=sensor or target.sensor, axes=axes, name=name, toolchain=toolchain
    )
    upload_project(firmware.folder, target, uploader, gdb or found.current_name())

    port, warnings = found.current_name(), []
    with connect(port, target.boot_seconds) as link:
        greeting = link.greet(loaded.hash)
        if greeting.has_sensor:
            time.sleep(_PROBE_S + 2 / loaded.sensor.rate_hz)
            if (state := link.status().sensor) != "ok":
                warnings.append(f"the board reports its sensor as: {state}; check the wiring, and --sensor")
    return Flashed(board, port, greeting.model_hash, firmware.elf, warnings)


def _ssh_port(board: Board, destination: str | None) -> Port:
    if destination is None:
        raise ToolError(f"the {board.title} is reached over ssh; give --port user@host")
    return Port(SSH + destination.removeprefix(SSH))
