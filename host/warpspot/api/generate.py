"""`generate`: a model becomes a PlatformIO project, or a library."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from warpspot.errors import refuse_unused
from warpspot.files import PathLike
from warpspot.firmware.library import write_library
from warpspot.firmware.project import planned, write_project
from warpspot.firmware.sources import c_name
from warpspot.hardware.boards import DEFAULT_BOARD
from warpspot.hardware.target import TargetOptions
from warpspot.model.file import ModelSource
from warpspot.results import Result, command


@dataclass(frozen=True)
class Project(Result):
    folder: Path
    sensor: str | None  # None if samples come only from the host
    axes: str | None  # as they were given, now or when the folder was made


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
    if library:  # it is for any board, so the one that the model was trained for does not choose its sensor
        refuse_unused("beside `library`", toolchain=options.get("toolchain"))
        options["board"], output = (
            options.get("board") or DEFAULT_BOARD,
            output or Path("generated", c_name(name, model)),
        )
    loaded, name, target, folder = planned(model, output, name, options)
    (write_library if library else write_project)(loaded, name, target, folder)
    return Project(folder, target.wiring.sensor.name if target.wiring else None, target.given.get("axes"))
