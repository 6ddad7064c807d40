"""A PlatformIO project that carries its own platform."""

import os
from dataclasses import replace
from pathlib import Path
from typing import cast

from warpspot.errors import OutputError, refuse_unknown
from warpspot.files import TEMPLATES, PathLike, write_atomically
from warpspot.firmware.image import Image
from warpspot.firmware.output import MANIFEST, read_manifest, write_folder
from warpspot.firmware.pio import build_project, require_compiler
from warpspot.firmware.platform import core_files, platform_files
from warpspot.firmware.sources import c_name, copied, inside, recogniser_files, render, sensor_files
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import buffers, check_fit
from warpspot.hardware.sensors import NO_SENSOR
from warpspot.hardware.target import Target, TargetOptions, board_of, target_of
from warpspot.model.file import ModelSource, load_model
from warpspot.model.schema import Model


def with_remembered(folder: Path, options: TargetOptions) -> TargetOptions:
    """A project keeps the options that it was made with, until others are given."""
    given = {name: value for name, value in options.items() if value}
    kept = {name: value for name, value in _options(folder).items() if name in TargetOptions.__annotations__}
    if given.get("sensor") == NO_SENSOR:
        kept.pop("axes", None)
    return cast(TargetOptions, kept | given)


def planned(
    source: ModelSource, output: PathLike | None, name: str | None, options: TargetOptions, needs_sensor: bool = False
) -> tuple[Model, str, Target, Path]:
    """A project's model, name, target and folder, with what that folder remembers."""
    model = load_model(source)
    folder = Path(output or project_folder(c_name(name, source), board_of(model, options.get("board"))))
    refuse_unknown(options, TargetOptions.__annotations__)
    target, name = (
        target_of(model, needs_sensor=needs_sensor, **with_remembered(folder, options)),
        name or _options(folder).get("name"),
    )
    notes = {"name": name, "model": None if isinstance(source, Model) else os.path.relpath(source, folder)}
    given = target.given | {key: value for key, value in notes.items() if value}
    return model, c_name(name, source), replace(target, given=given), folder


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
    write_folder(
        folder, files, {"board": board.name, "toolchain": target.toolchain, "model_hash": model.hash}, target.given
    )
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


def _options(folder: Path) -> dict[str, str]:
    return read_manifest(folder).options if (folder / MANIFEST).exists() else {}
