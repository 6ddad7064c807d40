"""`evaluate`: how well a model, or a way of training, does on data that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from warpspot.errors import DataError, refuse_unused
from warpspot.evaluation.accuracy import Accuracy, accuracy
from warpspot.evaluation.doubts import doubts
from warpspot.evaluation.folds import for_scoring
from warpspot.evaluation.metrics import Metrics
from warpspot.evaluation.modes import basis, plan
from warpspot.evaluation.suiting import seen_in_training, suited, with_known_labels
from warpspot.model.file import ModelSource, load_model
from warpspot.model.schema import Model
from warpspot.progress import OnProgress
from warpspot.recordings.importing.sources import Data
from warpspot.recordings.recording import Recording
from warpspot.results import command, warn
from warpspot.training.methods import trainer_for, trainer_of
from warpspot.training.options import READING, TrainingOptions, flattened, read_data

_ANY_RATE_HZ = 50.0


@command
def evaluate(
    data: Data = (),
    *,
    model: ModelSource | None = None,
    folds: int | None = None,
    mode: str | None = None,
    axes: str | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[TrainingOptions],
) -> Metrics | Accuracy:
    """Score `model` on the data or, without one, cross-validate training with the given options.

    Where the data has a test split of its own, only that is scored, unless `folds` or `mode` is given.
    `axes` has the data's axis for the model's x, y and z.
    """
    if model is not None:
        training = flattened(options, *TrainingOptions.__annotations__.keys() - READING)
        refuse_unused("beside `model`, which is trained already", folds=folds, mode=mode, **training)
        return _score(load_model(model), read_data(data, options), axes)
    refuse_unused("without `model`", axes=axes)
    if folds is not None and not 2 <= folds <= 100:
        raise DataError(f"`folds` must be from 2 to 100, not {folds}")
    trainer, recordings = trainer_for(options), read_data(data, options)
    if trainer.task != "spot" and not any(each.rate_hz for each in recordings):
        warn(f"the data has no rate, so {_ANY_RATE_HZ:g} Hz stands in; that matters only behind the gate")
        recordings = [replace(each, rate_hz=_ANY_RATE_HZ) for each in recordings]
    recordings = trainer.prepared(recordings)
    mode, parts = plan(recordings, mode, folds, str(trainer.task), trainer.seed)
    if trainer.task == "spot":
        return replace(trainer.cross_validate([parts])[0], basis=basis(recordings, mode))
    return replace(accuracy(trainer.fit_each(parts.train_sets), parts.test_sets, mode), basis=basis(recordings, mode))


def _score(model: Model, recordings: Sequence[Recording], axes: str | None) -> Metrics | Accuracy:
    given = for_scoring(recordings)
    if seen := seen_in_training(given, model):
        warn(f"{seen:,} of these examples were in the training data, so the score flatters the model")
    tested, unlabelled = with_known_labels(suited(given, model, axes), model)
    if unlabelled:
        others = f" and {len(unlabelled) - 1} more" * (len(unlabelled) > 1)
        cause = f"{unlabelled[0].path}{others}: no label that the model knows"
        remedy = "label it, or give it as `background` to count false alarms; `warpspot predict` lists its events"
        if not any(each.gestures for each in tested):
            raise DataError(f"{cause}; {remedy}")
        warn(f"{cause}, so it is not scored; {remedy}")
    warn(*doubts(tested, [each.name for each in model.sensor.channels], were_chosen=True))
    result = (
        trainer_of(model).score([model], [tested]) if model.task == "spot" else accuracy([model], [tested], "given")
    )
    return replace(result, basis=basis(tested, None))
