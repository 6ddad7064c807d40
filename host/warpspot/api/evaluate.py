"""`evaluate`: how well a model, or a way of training, does on data that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from warpspot.errors import DataError, refuse_unused
from warpspot.evaluation.accuracy import accuracy, scored_examples
from warpspot.evaluation.folds import for_scoring, for_training, in_folds
from warpspot.evaluation.metrics import Metrics
from warpspot.evaluation.modes import Accuracy, splits, usual_mode
from warpspot.model.file import ModelSource, load_model
from warpspot.model.gravity import check_gravity
from warpspot.model.schema import Model
from warpspot.progress import OnProgress
from warpspot.recordings.importing.sources import Data
from warpspot.recordings.labels import spelt_alike
from warpspot.recordings.recording import Recording
from warpspot.results import command
from warpspot.training.methods import trainer_for, trainer_of
from warpspot.training.options import READING, TrainingOptions, flattened, read_data
from warpspot.training.trainer import Trainer

_ANY_RATE_HZ = 50.0


@command
def evaluate(
    data: Data,
    *,
    model: ModelSource | None = None,
    folds: int | None = None,
    mode: str | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[TrainingOptions],
) -> Metrics | Accuracy:
    """Score `model` on the data or, without one, cross-validate training with the given options.

    Where the data has a test split of its own, only that is scored, unless `folds` or `mode` is given.
    """
    if model is not None:
        training = flattened(options, *TrainingOptions.__annotations__.keys() - READING)
        refuse_unused("beside `model`, which is trained already", folds=folds, mode=mode, **training)
        return _score(load_model(model), read_data(data, options))
    if folds is not None and not 2 <= folds <= 100:
        raise DataError(f"`folds` must be from 2 to 100, not {folds}")
    trainer = trainer_for(options)
    if trainer.task == "classify":
        return _cross_validate_examples(trainer, read_data(data, options), mode, folds)
    refuse_unused('without `task="classify"`', mode=mode)
    recordings = read_data(data, options)
    if folds is None and len({each.held_out for each in recordings}) > 1:
        return trainer.cross_validate([([for_training(recordings)], [[each for each in recordings if each.held_out]])])[
            0
        ]
    return trainer.cross_validate([in_folds(recordings, folds or 5)])[0]


def _score(model: Model, recordings: Sequence[Recording]) -> Metrics | Accuracy:
    check_gravity(recordings, model.sensor, training=False)
    tested = spelt_alike(for_scoring(recordings), model.labels)
    if model.task == "spot":
        return trainer_of(model).score([model], [tested])
    examples = scored_examples([each for each in tested if each.gestures or each.idle_label in model.labels])
    return accuracy([model], examples, [np.arange(len(examples))], "given")


def _cross_validate_examples(
    trainer: Trainer, recordings: Sequence[Recording], mode: str | None, folds: int | None
) -> Accuracy:
    if not any(each.rate_hz for each in recordings):  # a rate that all share hardly changes the score
        recordings = [replace(each, rate_hz=_ANY_RATE_HZ) for each in recordings]
    examples = scored_examples(recordings)
    mode = (mode or ("mixed" if folds else usual_mode(examples))).lower().replace("_", "-")
    if mode in ("user-independent", "test-split"):
        refuse_unused(f"beside `mode={mode!r}`", folds=folds)
    parts = splits(examples, mode, folds or 4, trainer.seed)
    models = trainer.fit_each([[examples[at] for at in train_set] for train_set, _ in parts])
    return accuracy(models, examples, [test for _, test in parts], mode)
