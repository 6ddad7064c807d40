"""`generate` and `build`: a model becomes a PlatformIO project, and then a program."""

from dataclasses import dataclass
from pathlib import Path

from warpspot.errors import SensorError, ToolError
from warpspot.files import PathLike
from warpspot.firmware.library import write_library
from warpspot.firmware.output import read_manifest
from warpspot.firmware.pio import build_project, require_compiler
from warpspot.firmware.project import Design, write_project
from warpspot.firmware.sources import DEFAULT_NAME, c_name
from warpspot.hardware.boards import DEFAULT_BOARD, load_board
from warpspot.hardware.sensors import NO_SENSOR, Wiring, load_sensor, parse_axes, wire
from warpspot.model.capture import capture_model
from warpspot.model.schema import Contract, Model
from warpspot.model.storage import ModelSource, load_model


@dataclass(frozen=True)
class Project:
    folder: Path
    sensor: str | None  # None if samples come only from the host
    warnings: list[str]


@dataclass(frozen=True)
class Firmware:
    folder: Path
    elf: Path
    flash_bytes: int
    static_ram_bytes: int  # the stack comes on top
    warnings: list[str]


def generate(
    model: ModelSource,
    output: PathLike | None = None,
    *,
    board: str = DEFAULT_BOARD,
    sensor: str | None = None,
    axes: str = "x,y,z",
    name: str | None = None,
    toolchain: str = "system",
    library: bool = False,
) -> Project:
    """Write a PlatformIO project or, with `library`, an Arduino library for any board.

    `name` prefixes the model's C. Without `sensor`, the board's usual one is used if it suits the model.
    """
    loaded, target = load_model(model), load_board(board)
    name = c_name(name, _stem(model))
    wiring, warnings = _wiring(loaded.sensor, sensor, target.sensor, axes)
    folder = Path("generated", name if library else f"{name}-{board}") if output is None else Path(output)
    if library:
        write_library(loaded, name, wiring, folder)
    else:
        write_project(Design(loaded, name, target, wiring, toolchain), folder)
    return Project(folder, wiring.sensor.name if wiring else None, warnings)


def build(
    source: ModelSource,
    output: PathLike | None = None,
    *,
    board: str | None = None,
    sensor: str | None = None,
    axes: str = "x,y,z",
    name: str | None = None,
    toolchain: str = "system",
) -> Firmware:
    """Generate and compile a model's project, or compile a project folder as it stands."""
    warnings: list[str] = []
    if isinstance(source, Model) or not Path(source).is_dir():
        model, board = load_model(source), board or DEFAULT_BOARD
        require_compiler(load_board(board), toolchain)
        name = c_name(name, _stem(source))
        project = generate(model, output, board=board, sensor=sensor, axes=axes, name=name, toolchain=toolchain)
        folder, warnings = project.folder, project.warnings
    else:
        folder = Path(source)
    settings = read_manifest(folder).settings
    if "toolchain" not in settings:
        raise ToolError(f"{folder} is not a firmware project")
    if board not in (None, settings["board"]):
        raise ToolError(f"{folder} was generated for {settings['board']}, not for {board}")
    image = build_project(folder, load_board(settings["board"]), settings["toolchain"])
    return Firmware(folder, image.elf, image.flash_bytes, image.static_ram_bytes, warnings)


def capture(*, board: str = DEFAULT_BOARD, sensor: str | None = None, rate_hz: float | None = None) -> Model:
    """Stands in for a model in `generate`, `build` and `flash`: the firmware then only streams its sensor."""
    quantities = load_sensor(sensor or load_board(board).sensor).quantities
    return capture_model(quantities, rate_hz, board)


def check_folder(model: ModelSource, board: str) -> Path:
    """Where checks build by default, apart from the project that the user may have adapted."""
    return Path("generated", f"{c_name(None, _stem(model))}-{board}-check")


def _stem(model: ModelSource) -> str:
    if isinstance(model, Model):
        return "capture" if model.training.method == "capture" else DEFAULT_NAME
    return Path(model).stem


def _wiring(contract: Contract, chosen: str | None, usual: str, axes: str) -> tuple[Wiring | None, list[str]]:
    parse_axes(axes)
    if (chosen or usual) == NO_SENSOR:
        return None, []
    try:
        return wire(load_sensor(chosen or usual), contract, axes), []
    except SensorError as error:
        if chosen:
            raise SensorError(f"{error}; --sensor {NO_SENSOR} builds firmware that only replays samples") from None
        return None, [f"this firmware reads no sensor, and only replays the host's samples: {error}"]
