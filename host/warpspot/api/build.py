"""`build`: a model, or a generated project, becomes a program."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from warpspot.errors import ToolError, refuse_unused
from warpspot.files import PathLike
from warpspot.firmware.output import read_manifest
from warpspot.firmware.pio import build_project
from warpspot.firmware.project import build_model, project_folder
from warpspot.firmware.sources import c_name
from warpspot.hardware.boards import load_board
from warpspot.hardware.target import TargetOptions, target_of
from warpspot.model.file import ModelSource, load_model
from warpspot.model.schema import Model
from warpspot.progress import OnProgress
from warpspot.results import Result, command


@dataclass(frozen=True)
class Firmware(Result):
    folder: Path
    elf: Path
    flash_bytes: int
    static_ram_bytes: int  # the stack comes on top


@command
def build(
    source: ModelSource,
    output: PathLike | None = None,
    *,
    name: str | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[TargetOptions],
) -> Firmware:
    """Generate and compile a model's project, or compile a project folder as it stands."""
    if isinstance(source, Model) or not Path(source).is_dir():
        model, name = load_model(source), c_name(name, source)
        target = target_of(model, **options)
        folder = Path(output or project_folder(name, target.board))
        return Firmware(folder, **vars(build_model(model, name, target, folder)))
    folder, settings = Path(source), read_manifest(Path(source)).settings
    if "toolchain" not in settings:
        raise ToolError(f"{folder} is not a firmware project")
    others = {key: value for key, value in options.items() if value != settings.get(key)}
    refuse_unused(f"on {folder}, which was generated for {settings['board']}", output=output, name=name, **others)
    return Firmware(folder, **vars(build_project(folder, load_board(settings["board"]), settings["toolchain"])))
