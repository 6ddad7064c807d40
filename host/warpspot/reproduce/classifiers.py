"""`reproduce classifiers`: Table V of Krishna et al. (2018), in floating point as they ran it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warpspot.errors import DataError
from warpspot.evaluation.accuracy import Accuracy, score
from warpspot.evaluation.modes import MODES, splits
from warpspot.files import PathLike
from warpspot.progress import OnProgress
from warpspot.recordings.importing.sources import read
from warpspot.recordings.recording import FEWEST_SAMPLES, Floats, Recording
from warpspot.results import Result, command
from warpspot.training.methods import ESTIMATORS, trainer_for
from warpspot.training.trainer import fit_quietly
from warpspot.workers import Workers

# In percent: user-dependent, mixed and user-independent, for each of ESTIMATORS.
_PUBLISHED = {
    "uWave": [(97.76, 97.85, 82.49), (97.41, 95.45, 77.91), (93.75, 94.38, 75.64), (92.74, 94.19, 76.64),
              (89.55, 84.11, 66.73), (91.16, 71.96, 64.66), (97.50, 83.84, 74.64)],
    "Sony": [(95.88, 98.63, 75.10), (95.25, 97.13, 70.13), (90.50, 95.50, 66.41), (93.50, 93.37, 62.44),
             (84.13, 86.25, 50.90), (91.38, 65.50, 54.35), (94.13, 77.75, 61.59)],
}  # fmt: skip
_SONY_REPEATS = 20  # the paper leaves out the few beyond


@dataclass(frozen=True)
class Cell:
    data: str
    method: str
    measured: Accuracy
    published: float | None


@dataclass(frozen=True)
class ClassifierTable(Result):
    cells: list[Cell]


@command
def reproduce_classifiers(
    data: Sequence[PathLike] = (),
    *,
    methods: Sequence[str] = (),
    seed: int = 0,
    workers: Workers = Workers(),
    progress: OnProgress | None = None,
) -> ClassifierTable:
    """Each of `data` is a data set of its own, with subjects. The defaults are the paper's."""
    if unknown := set(methods) - set(ESTIMATORS):
        raise DataError(f"unknown method {min(unknown)!r}; choose from {', '.join(ESTIMATORS)}")
    cells = []
    for source in data or ("uwave", "sony"):
        name, examples = _as_in_the_paper(read(source), str(source))
        labels = np.array([each.label for each in examples])
        for method in methods or ESTIMATORS:
            transformer, estimator = trainer_for({"method": method, "seed": seed}).in_floating_point()
            began = time.perf_counter()
            features, feature_seconds = transformer.transform(examples), time.perf_counter() - began
            for column, mode in enumerate(list(MODES)[:3]):
                parts = splits(examples, mode, 4, seed)
                jobs = [(estimator, features[own], labels[own], features[test]) for own, test in parts]
                answers, seconds = zip(*workers.map(_answers, jobs, f"{name}, {method}, {mode}"), strict=True)
                measured = score(
                    [[examples[at] for at in test] for _, test in parts], answers, mode, feature_seconds + sum(seconds)
                )
                published = _PUBLISHED[name][ESTIMATORS.index(method)][column] / 100 if name in _PUBLISHED else None
                cells.append(Cell(name, method, measured, published))
    return ClassifierTable(cells)


def _as_in_the_paper(recordings: list[Recording], source: str) -> tuple[str, list[Recording]]:
    examples = [
        each.cut(start, end) for each in recordings for _, start, end in each.gestures if end - start >= FEWEST_SAMPLES
    ]
    if not examples:
        raise DataError(f"{source} has no labelled gesture")
    if examples[0].notes.labels == "Sony's names":
        return "Sony", [each for each in examples if int(Path(each.path).stem) <= _SONY_REPEATS]
    return "uWave" if examples[0].notes.labels == "uWave's names" else source, examples


def _answers(estimator: Any, train_set: Floats, labels: NDArray[np.str_], test: Floats) -> tuple[list[str], float]:
    fitted = fit_quietly(estimator, train_set, labels)
    began = time.perf_counter()
    return fitted.predict(test).tolist(), time.perf_counter() - began
