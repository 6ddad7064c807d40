"""A PlatformIO project that carries its own platform."""

from pathlib import Path

from platformio.dependencies import get_core_dependencies

from warpspot.files import BOARDS, TEMPLATES, write_atomically
from warpspot.firmware.output import as_json, write_folder
from warpspot.firmware.sources import Files, copied, inside, recogniser_files, render
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import buffers, check_fit, estimate
from warpspot.model.schema import Model

CORE_FOLDER = ".pio/core"

_OFFLINE_SETTINGS = {"enable_telemetry": False, "check_platformio_interval": 1_000_000}  # days


def write_project(model: Model, board: Board, folder: Path, name: str) -> None:
    check_fit(estimate(model, board), model, board)
    files = {
        "platformio.ini": render("project/platformio.ini.j2", model, board=board),
        **inside("platform", _platform_files(board)),
        **inside("src", copied(TEMPLATES / "application") | copied(TEMPLATES / "hal" / board.family.hal)),
        "src/config.h": render("application/config.h.j2", model, name=name, buffers=buffers(model, board)),
        **inside("src/recogniser", recogniser_files(model, name)),
    }
    write_folder(folder, files, board.name)
    write_atomically(folder / CORE_FOLDER / "appstate.json", as_json({"settings": _OFFLINE_SETTINGS}))


def _platform_files(board: Board) -> Files:
    family = board.family
    description = {
        "name": board.title,
        "url": "",
        "vendor": "",
        "build": {
            "mcu": board.mcu,
            "f_cpu": f"{board.clock_hz}UL",
            "compiler": family.compiler,
            "flags": board.flags + family.flags,
            "link_flags": family.link_flags,
        },
        "upload": {"maximum_size": board.flash_bytes, "maximum_ram_size": board.ram_bytes},
    }
    # Claiming any other version would send PlatformIO to its registry.
    scons = {"name": "tool-scons", "version": get_core_dependencies()["tool-scons"].lstrip("~^")}
    return {
        **copied(BOARDS / "platform"),
        f"boards/{board.name}.json": as_json(description),
        "tool-scons/package.json": as_json(scons),
    }
