"""What firmware is made for: a board, its sensor, and the tools that build it."""

from dataclasses import dataclass, field
from typing import TypedDict

from warpspot.errors import SensorError, refuse_unused
from warpspot.hardware.boards import Board, load_board
from warpspot.hardware.sensors import NO_SENSOR, Wiring, load_sensor, wire
from warpspot.model.schema import Model
from warpspot.results import warn


class TargetOptions(TypedDict, total=False):
    """The keyword arguments of every command that makes firmware. None stands for the default."""

    board: str | None  # by default, the one that the model was trained for
    sensor: str | None  # by default the board's usual one, if it suits the model
    axes: str | None  # the sensor's axes for the recordings' x, y and z, such as "-y,x,z"
    toolchain: str | None  # "system" takes compilers from PATH, and "platformio" downloads them


@dataclass(frozen=True)
class Target:
    board: Board
    wiring: Wiring | None  # None for firmware that only replays the host's samples
    toolchain: str
    given: dict[str, str] = field(default_factory=dict)  # the options that made it, for a project to remember


def board_of(model: Model, name: str | None) -> Board:
    return load_board(name or model.training.board)


def target_of(
    model: Model,
    board: str | None = None,
    sensor: str | None = None,
    axes: str | None = None,
    toolchain: str | None = None,
    replay_only: bool = False,
    needs_sensor: bool = False,
) -> Target:
    """A usual sensor that cannot feed the model is a warning: none if `replay_only`, an error if `needs_sensor`."""
    options = {"board": board, "sensor": sensor, "axes": axes, "toolchain": toolchain}
    given = {name: value for name, value in options.items() if value}
    own, wiring = board_of(model, board), None
    if (sensor or own.sensor) == NO_SENSOR:
        refuse_unused("without a sensor", axes=axes)
        return Target(own, None, toolchain or "system", given)
    try:
        wiring = wire(load_sensor(sensor or own.sensor), model.sensor, axes or "x,y,z")
    except SensorError as error:
        if sensor or needs_sensor:
            raise SensorError(f'{error}; `sensor="{NO_SENSOR}"` builds firmware that only replays samples') from None
        if axes:  # which would have no effect
            raise
        if not replay_only:
            warn(f"this firmware reads no sensor, and only replays the host's samples: {error}")
    return Target(own, wiring, toolchain or "system", given)
