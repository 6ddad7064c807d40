"""`build`: a model, or a generated project, becomes a program."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from warpspot.errors import ModelError, ToolError, refuse_unused
from warpspot.files import PathLike
from warpspot.firmware.output import read_manifest
from warpspot.firmware.pio import build_project
from warpspot.firmware.project import build_model, planned
from warpspot.hardware.boards import load_board
from warpspot.hardware.target import TargetOptions
from warpspot.model.file import ModelSource, load_model
from warpspot.model.schema import Model
from warpspot.progress import OnProgress
from warpspot.results import Result, command, warn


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
        model, name, target, folder = planned(source, output, name, options)
        return Firmware(folder, **vars(build_model(model, name, target, folder)))
    folder, manifest = Path(source), read_manifest(Path(source))
    if "toolchain" not in manifest.settings:
        raise ToolError(f"{folder} is not a firmware project")
    if manifest.superseded is not None:
        raise ToolError(f"generating {folder} was interrupted; generate it again")
    board, toolchain = manifest.settings["board"], manifest.settings["toolchain"]
    others = {key: value for key, value in options.items() if value != (manifest.options | manifest.settings).get(key)}
    refuse_unused(f"on {folder}, which was generated for {board}", output=output, name=name, **others)
    with suppress(KeyError, ModelError):  # a project may well travel without its model
        path = os.path.normpath(folder / manifest.options["model"])
        if load_model(path).hash != manifest.settings["model_hash"]:
            warn(f"{path} has changed since {folder} was generated, so this is the old model; generate it again")
    return Firmware(folder, **vars(build_project(folder, load_board(board), toolchain)))
