"""`predict`: the events that the device would report."""

from dataclasses import dataclass

from warpspot.evaluation.suiting import suited
from warpspot.model.contract import overrange_channels
from warpspot.model.event import Event
from warpspot.model.execution import find_events
from warpspot.model.file import ModelSource, load_model
from warpspot.model.kinds import start
from warpspot.progress import OnProgress
from warpspot.recordings.importing.sources import Data, Rate, Unit, read
from warpspot.results import Result, command, warn


@dataclass(frozen=True)
class RecordingEvents:
    path: str
    events: list[Event]


@dataclass(frozen=True)
class Prediction(Result):
    recordings: list[RecordingEvents]


@command
def predict(
    model: ModelSource,
    data: Data,
    *,
    axes: str | None = None,
    rate_hz: Rate = None,
    unit: Unit = None,
    progress: OnProgress | None = None,
) -> Prediction:
    """Spot or classify gestures. `axes` has the data's axis for the model's x, y and z."""
    model = load_model(model)
    recordings = suited(read(data, rate_hz=rate_hz, unit=unit), model, axes)
    if untimed := [each.path for each in recordings if not each.rate_hz]:
        warn(f"{untimed[0]} has no rate, so it was taken to have the model's {model.sensor.rate_hz:g} Hz")
    found, runner = list(zip(recordings, find_events(model, recordings), strict=True)), start(model)
    for each, events in found:
        if names := overrange_channels(each, model.sensor):
            warn(f"{each.path}: {', '.join(names)} went beyond the range that the model was trained in")
        warn(*runner.warnings(each, events))
    return Prediction([RecordingEvents(each.path, events) for each, events in found])
