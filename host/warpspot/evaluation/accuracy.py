"""How often models give the right label for examples that are cut out."""

import time
from collections.abc import Sequence

from warpspot.errors import DataError
from warpspot.evaluation.modes import Accuracy, score
from warpspot.model.execution import find_events
from warpspot.model.schema import Model
from warpspot.recordings.examples import one_by_one
from warpspot.recordings.recording import FEWEST_SAMPLES, Indices, Recording
from warpspot.results import warn


def scored_examples(recordings: Sequence[Recording]) -> list[Recording]:
    examples = one_by_one(recordings)
    short = [each.path for each in examples if len(each) < FEWEST_SAMPLES]
    warn(*(f"{path}: skipped, with under {FEWEST_SAMPLES} samples" for path in short))
    if not (kept := [each for each in examples if len(each) >= FEWEST_SAMPLES]):
        raise DataError(f"every example has under {FEWEST_SAMPLES} samples")
    return kept


def accuracy(models: Sequence[Model], examples: Sequence[Recording], tested: Sequence[Indices], mode: str) -> Accuracy:
    """`tested` has the indices of each model's examples."""
    find_events(models[0], examples[:1])  # loads the kernels
    began = time.perf_counter()
    found = [find_events(model, [examples[at] for at in test]) for model, test in zip(models, tested, strict=True)]
    answers = [[events[0].label if events else "" for events in each] for each in found]
    return score(examples, mode, tested, answers, time.perf_counter() - began)
