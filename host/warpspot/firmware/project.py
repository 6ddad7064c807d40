"""A PlatformIO project that carries its own platform."""

from pathlib import Path

from warpspot.errors import OutputError
from warpspot.files import TEMPLATES, write_atomically
from warpspot.firmware.image import Image
from warpspot.firmware.output import write_folder
from warpspot.firmware.pio import build_project, require_compiler
from warpspot.firmware.platform import core_files, platform_files
from warpspot.firmware.sources import copied, inside, recogniser_files, render, sensor_files
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import buffers, check_fit
from warpspot.hardware.target import Target
from warpspot.model.schema import Model


def write_project(model: Model, name: str, target: Target, folder: Path) -> None:
    board, hal = target.board, TEMPLATES / "hal" / target.board.family.hal
    if found := set(str(folder.resolve())) & set('$`"'):
        raise OutputError(f"PlatformIO cannot build in a path with {found.pop()} in it; choose another `output`")
    check_fit(model, board)
    context = dict(vars(target), model=model, name=name, rate_hz=model.sensor.rate_hz, buffers=buffers(model, board))
    templates = [*(TEMPLATES / "application").glob("*.j2"), *hal.glob("*.j2")]
    sources = {
        **copied(TEMPLATES / "application"),
        **copied(hal),
        **{path.stem: render(path.relative_to(TEMPLATES).as_posix(), **context) for path in sorted(templates)},
        **sensor_files(target.wiring),
        **inside("recogniser", recogniser_files(model, name)),
    }
    files = {
        "platformio.ini": render("project/platformio.ini.j2", **context),
        **inside("platform", platform_files(board, target.toolchain)),
        **inside("src", sources),
    }
    write_folder(folder, files, {"board": board.name, "toolchain": target.toolchain})
    if not (hook := folder / "src" / "on_gesture.c").exists():
        write_atomically(hook, (TEMPLATES / "project" / hook.name).read_bytes())
    for path, content in core_files().items():
        write_atomically(folder / path, content)


def build_model(model: Model, name: str, target: Target, folder: Path) -> Image:
    require_compiler(target.board, target.toolchain)
    write_project(model, name, target, folder)
    return build_project(folder, target.board, target.toolchain)


def project_folder(name: str, board: Board, for_checks: bool = False) -> Path:
    """The default. Checks build apart from the project that the user may have adapted."""
    return Path("generated", f"{name}-{board.name}" + "-check" * for_checks)
