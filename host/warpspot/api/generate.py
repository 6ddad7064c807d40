"""`generate`: a model becomes a PlatformIO project, or a library."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from warpspot.errors import refuse_unused
from warpspot.files import PathLike
from warpspot.firmware.library import write_library
from warpspot.firmware.project import project_folder, write_project
from warpspot.firmware.sources import c_name
from warpspot.hardware.boards import DEFAULT_BOARD
from warpspot.hardware.target import TargetOptions, target_of
from warpspot.model.file import ModelSource, load_model
from warpspot.results import Result, command


@dataclass(frozen=True)
class Project(Result):
    folder: Path
    sensor: str | None  # None if samples come only from the host


@command
def generate(
    model: ModelSource,
    output: PathLike | None = None,
    *,
    name: str | None = None,
    library: bool = False,
    **options: Unpack[TargetOptions],
) -> Project:
    """Write a PlatformIO project or, with `library`, an Arduino library for any board. `name` prefixes the C."""
    loaded, name = load_model(model), c_name(name, model)
    if library:  # it is for any board, so the one that the model was trained for does not choose its sensor
        options["board"] = options.get("board") or DEFAULT_BOARD
    target = target_of(loaded, **options)
    if library:
        refuse_unused("beside `library`", toolchain=options.get("toolchain"))
        write_library(loaded, name, target.wiring, folder := Path(output or Path("generated", name)))
    else:
        write_project(loaded, name, target, folder := Path(output or project_folder(name, target.board)))
    return Project(folder, target.wiring.sensor.name if target.wiring else None)
