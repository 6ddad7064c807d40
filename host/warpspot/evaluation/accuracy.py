"""How often models give the right label: with the button held for each gesture, and behind their gate."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from warpspot.errors import DataError
from warpspot.evaluation.confidence import share_interval
from warpspot.evaluation.folds import Sets
from warpspot.evaluation.metrics import Metrics, measure
from warpspot.evaluation.outcomes import outcomes
from warpspot.model.execution import find_events
from warpspot.model.schema import Model
from warpspot.recordings.examples import one_by_one
from warpspot.recordings.recording import FEWEST_SAMPLES, Recording
from warpspot.results import Result, warn


@dataclass(frozen=True)
class Accuracy(Result):
    """All but `accuracy`, `interval` and `gated` are with the button."""

    mode: str
    accuracy: float  # the headline: behind the gate where the data is a stream, and else `button_accuracy`
    interval: tuple[float, float]
    button_accuracy: float  # in the user modes, the mean over the users
    spread: float  # the standard deviation over the splits
    subjects: dict[str, float]
    labels: list[str]
    confusion: list[list[int]]  # a row for each true label
    seconds_per_gesture: float  # on this computer, features included
    gated: Metrics | None = None  # None for a model that only answers to its button
    is_gated: bool = False  # whether the headline is
    basis: str = ""


def accuracy(models: Sequence[Model], test_sets: Sets, mode: str) -> Accuracy:
    """Each model on its own test set."""
    examples = [_examples(model, test) for model, test in zip(models, test_sets, strict=True)]
    if not any(examples):
        raise DataError(f"every example has under {FEWEST_SAMPLES} samples")
    find_events(models[0], next(filter(None, examples))[:1])  # loads the kernels
    began = time.perf_counter()
    answers = [[events[0].label if events else "" for events in each] for each in map(find_events, models, examples)]
    result = score(examples, answers, mode, time.perf_counter() - began)
    if all(each.needs_button for each in models):
        return result
    gated = measure([each for model, test in zip(models, test_sets, strict=True) for each in outcomes(model, test)])
    if any(each.is_stream for test in test_sets for each in test):
        return replace(result, accuracy=gated.recall, interval=gated.recall_interval, gated=gated, is_gated=True)
    return replace(result, gated=gated)


def score(examples: Sets, answers: Sequence[Sequence[str]], mode: str, seconds: float) -> Accuracy:
    """`answers` has a label for each example of each split."""
    given = np.array([each for own in answers for each in own])
    truth = np.array([each.label for own in examples for each in own])
    subjects = np.array([each.subject or "" for own in examples for each in own])
    labels, codes = np.unique([*truth, *given], return_inverse=True)
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, tuple(codes.reshape(2, -1)), 1)
    right = truth == given
    by_subject = {str(each): float(right[subjects == each].mean()) for each in np.unique(subjects) if each}
    mean = float(np.mean(list(by_subject.values()) if mode.startswith("user") else right))
    spread = np.std([each.mean() for each in np.split(right, np.cumsum(list(map(len, examples)))[:-1]) if len(each)])
    interval, table = share_interval(round(mean * len(right)), len(right)), confusion.tolist()
    return Accuracy(mode, mean, interval, mean, float(spread), by_subject, labels.tolist(), table, seconds / len(right))


def _examples(model: Model, recordings: Sequence[Recording]) -> list[Recording]:
    examples = one_by_one([each for each in recordings if each.gestures or each.idle_label in model.labels])
    short = [each.path for each in examples if len(each) < FEWEST_SAMPLES]
    warn(*(f"{path}: skipped, with under {FEWEST_SAMPLES} samples" for path in short))
    return [each for each in examples if len(each) >= FEWEST_SAMPLES]
