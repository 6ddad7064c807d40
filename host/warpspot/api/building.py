"""`generate` and `build`: a model becomes a PlatformIO project, and then a program."""

from pathlib import Path

from warpspot.errors import ToolError
from warpspot.files import PathLike
from warpspot.firmware.image import Image
from warpspot.firmware.output import read_manifest
from warpspot.firmware.pio import build_project
from warpspot.firmware.project import write_project
from warpspot.firmware.sources import DEFAULT_NAME, c_name
from warpspot.hardware.boards import load_board
from warpspot.hardware.tools import compiler
from warpspot.model.schema import Model
from warpspot.model.storage import ModelSource, load_model

DEFAULT_BOARD = "uno"


def generate(
    model: ModelSource, output: PathLike | None = None, *, board: str = DEFAULT_BOARD, name: str | None = None
) -> Path:
    """Write a PlatformIO project, by default to generated/NAME-BOARD. `name` prefixes the model's C."""
    name = c_name(name, DEFAULT_NAME if isinstance(model, Model) else Path(model).stem)
    folder = Path("generated", f"{name}-{board}") if output is None else Path(output)
    write_project(load_model(model), load_board(board), folder, name)
    return folder


def build(
    source: ModelSource, output: PathLike | None = None, *, board: str | None = None, name: str | None = None
) -> Image:
    """Generate and compile a model's project, or compile a project folder as it stands."""
    if isinstance(source, Model) or not Path(source).is_dir():
        target = load_board(board or DEFAULT_BOARD)
        compiler(target).require()
        return build_project(generate(source, output, board=target.name, name=name), target)
    target = load_board(read_manifest(Path(source)).board)
    if board not in (None, target.name):
        raise ToolError(f"{source} was generated for {target.name}, not for {board}")
    return build_project(Path(source), target)
