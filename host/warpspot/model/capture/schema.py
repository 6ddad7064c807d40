"""Capture firmware has only a contract with its sensor, whose samples it streams."""

from collections.abc import Container

from warpspot.model.contract import FULL_SCALE
from warpspot.model.schema import Channel, Contract, Model, Training
from warpspot.recordings.units import AXES, STANDARD_RANGE, Quantity

_USUAL_RATE_HZ = 50.0


class Capture(Model, frozen=True, kw_only=True, tag="capture"):
    cadence, c_name = "event", "capture"

    labels: tuple[()] = ()

    @property
    def description(self) -> str:
        return "Streams its sensor, and recognises nothing"


def capture_model(quantities: Container[Quantity], rate_hz: float | None, board: str) -> Capture:
    """Every axis of these quantities, at the widest range, so that no recording clips."""
    channels = tuple(
        Channel(name, unit, STANDARD_RANGE[quantity] / FULL_SCALE, STANDARD_RANGE[quantity], 0)
        for name, quantity, unit in AXES
        if quantity in quantities
    )
    sensor = Contract(float(rate_hz or _USUAL_RATE_HZ), channels)
    return Capture(sensor=sensor, training=Training("capture", board, 0, ())).checked()
