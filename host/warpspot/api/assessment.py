"""`evaluate`: how well a model, or a way of training, does on data that it has not seen."""

from collections import Counter
from collections.abc import Iterator, Sequence

from warpspot.api.training import train
from warpspot.errors import DataError
from warpspot.evaluation.folds import split
from warpspot.evaluation.metrics import Metrics, Outcome, measure
from warpspot.hardware.boards import DEFAULT_BOARD
from warpspot.model.execution import find_events
from warpspot.model.schema import Model
from warpspot.model.storage import ModelSource, load_model
from warpspot.progress import tracked
from warpspot.recordings.labels import spelt_alike
from warpspot.recordings.recording import Recording
from warpspot.recordings.sources import Data, read


def evaluate(
    data: Data,
    *,
    model: ModelSource | None = None,
    folds: int = 5,
    method: str = "wlcss",
    board: str = DEFAULT_BOARD,
    seed: int = 0,
    channels: Sequence[str] | None = None,
    background: Data = (),
    rate_hz: float | None = None,
    unit: str | None = None,
) -> Metrics:
    """Score `model` on the data or, without one, cross-validate training with the given options."""
    recordings = read(data, background=background, rate_hz=rate_hz, unit=unit)
    if model is not None:
        model = load_model(model)
        return measure(list(outcomes(model, spelt_alike(recordings, model.labels))))
    _check_folds(recordings, folds)
    parts = split(recordings, folds)
    results: list[Outcome] = []
    for held_out in tracked([part for part in parts if part], "folds"):
        rest = [recording for part in parts if part is not held_out for recording in part]
        results += outcomes(train(rest, method=method, board=board, seed=seed, channels=channels), held_out)
    return measure(results)


def outcomes(model: Model, recordings: Sequence[Recording]) -> Iterator[Outcome]:
    for recording in recordings:
        yield Outcome(recording, recording.rate_hz or model.sensor.rate_hz, find_events(model, recording))


def _check_folds(recordings: Sequence[Recording], folds: int) -> None:
    if not 2 <= folds <= 100:
        raise DataError(f"--folds must be from 2 to 100, not {folds}")
    examples = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    for label, count in examples.items():
        if count * (folds - 1) // folds < 2:
            raise DataError(
                f"{label!r} has {count} example{'s' * (count > 1)}, too few to train on two in each of {folds} folds"
            )
