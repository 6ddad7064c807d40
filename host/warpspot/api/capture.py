"""`capture`: what `flash` puts on a board when there is no model yet."""

from warpspot.hardware.boards import DEFAULT_BOARD, load_board
from warpspot.hardware.sensors import load_sensor
from warpspot.model.kinds import capture_model
from warpspot.model.schema import Model


def capture(*, board: str | None = None, sensor: str | None = None, rate_hz: float | None = None) -> Model:
    """Stands in for a model in `generate`, `build` and `flash`: the firmware then only streams its sensor."""
    own = load_board(board or DEFAULT_BOARD)
    return capture_model(load_sensor(sensor or own.sensor).quantities, rate_hz, own.name)
