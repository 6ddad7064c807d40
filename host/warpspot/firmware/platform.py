"""warpspot's PlatformIO platform, cut to one board."""

from platformio.dependencies import get_core_dependencies

from warpspot.errors import ToolError
from warpspot.files import BOARDS
from warpspot.firmware.output import as_json
from warpspot.firmware.sources import Files, copied, inside
from warpspot.hardware.boards import Board, Program

CORE_FOLDER = ".pio/core"
TOOLCHAINS = ("system", "platformio")


def platform_files(board: Board, toolchain: str) -> Files:
    if toolchain not in TOOLCHAINS:
        raise ToolError(f"unknown toolchain {toolchain!r}; choose {' or '.join(TOOLCHAINS)}")
    downloads = toolchain == "platformio"
    if downloads and board.family.compiler.platformio is None:
        raise ToolError(f"PlatformIO has no compiler for {board.name}; leave out `toolchain`")
    manifest = {
        "name": "warpspot",
        "title": "warpspot",
        "description": "Bare-metal builds of warpspot firmware.",
        "version": "1.0.0",
        "engines": {"platformio": "^6"},
        "packages": _packages(board) if downloads else {},
    }
    # Claiming any other version would send PlatformIO to its registry.
    scons = {"name": "tool-scons", "version": get_core_dependencies()["tool-scons"].lstrip("~^")}
    return {
        **copied(BOARDS / "platform"),
        "platform.json": as_json(manifest),
        f"boards/{board.name}.json": as_json(_board_manifest(board, downloads)),
        "tool-scons/package.json": as_json(scons),
    }


def core_files() -> Files:
    """PlatformIO's own state, set so that even a plain `pio run` stays offline and inside the project."""

    def link(owner: str | None, name: str, folder: str) -> bytes:
        # PlatformIO would write an absolute path here, and a copied project would then use the original's.
        return as_json({"cwd": ".", "spec": {"owner": owner, "name": name, "uri": f"symlink://{folder}"}})

    files = {
        "appstate.json": as_json({"settings": {"enable_telemetry": False, "check_platformio_interval": 1_000_000}}),
        "platforms/platform.pio-link": link(None, "platform", "platform"),
        "packages/tool-scons.pio-link": link("platformio", "tool-scons", "platform/tool-scons"),
    }
    return inside(CORE_FOLDER, files)


def _packages(board: Board) -> dict[str, object]:
    roles = [("toolchain", board.family.compiler), *(("uploader", each) for each in board.family.uploaders.values())]
    return {
        package.name: {"type": role, "owner": "platformio", "version": package.version, "optional": role == "uploader"}
        for role, program in roles
        if (package := program.platformio)
    }


def _board_manifest(board: Board, downloads: bool) -> dict[str, object]:
    family = board.family
    return {
        "name": board.title,
        "url": "",
        "vendor": "",
        "build": {
            "mcu": board.mcu,
            "f_cpu": f"{board.clock_hz}L",
            "hwids": [[f"0x{half}" for half in usb_id.split(":")] for usb_id in board.usb_ids],
            "compiler": family.compiler.command,
            "flags": board.flags + family.flags,
            "link_flags": family.link_flags,
            "objcopy": family.objcopy,
        },
        "upload": {
            "maximum_size": board.flash_bytes,
            "maximum_ram_size": board.ram_bytes,
            "tools": {name: _uploader(board, each, downloads) for name, each in family.uploaders.items()},
        },
    }


def _uploader(board: Board, program: Program, downloads: bool) -> dict[str, object]:
    package = program.platformio if downloads else None
    name, *words = program.command
    command = [name, *(package.arguments if package else ())]
    for word in words:
        command += board.upload_arguments if word == "{board}" else [word.replace("{mcu}", board.mcu)]
    return {"command": command, "package": package and package.name, "finds_port": program.port == "serial"}
