"""The ways to split cut-out examples, and the accuracy on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from warpspot.errors import DataError
from warpspot.evaluation.folds import stratified
from warpspot.recordings.recording import Indices, Recording
from warpspot.results import Result

MODES = ("user-dependent", "mixed", "user-independent", "test-split")

Split = tuple[Indices, Indices]  # the examples that are trained on, and those that are scored


@dataclass(frozen=True)
class Accuracy(Result):
    mode: str
    accuracy: float  # in the user modes, the mean over the users
    spread: float  # the standard deviation over the splits
    subjects: dict[str, float]
    labels: list[str]
    confusion: list[list[int]]  # a row for each true label
    seconds_per_gesture: float  # on this computer, features included


def usual_mode(examples: Sequence[Recording]) -> str:
    if len({each.held_out for each in examples}) > 1:
        return "test-split"
    subjects = {each.subject for each in examples}
    return "user-independent" if all(subjects) and len(subjects) > 1 else "mixed"


def splits(examples: Sequence[Recording], mode: str, folds: int, seed: int) -> list[Split]:
    """With four folds, each split is the paper's 75 to 25."""
    if mode not in MODES:
        raise DataError(f"unknown mode {mode!r}; choose {', '.join(MODES)}")
    subjects, everyone = np.array([each.subject or "" for each in examples]), np.arange(len(examples))
    if mode == "test-split":
        if usual_mode(examples) != mode:
            raise DataError("the data has no test split of its own; choose another `mode`")
        return [_parted(everyone, np.array([each.held_out for each in examples]))]
    if mode != "mixed" and (not subjects.all() or len(set(subjects)) < 1 + (mode == "user-independent")):
        raise DataError(
            f"`mode={mode!r}` needs each example's subject{', and two or more' * (mode == 'user-independent')}; "
            "add a subject column, or keep examples in <subject>/<label>/ folders"
        )
    if mode == "user-independent":
        return [_parted(everyone, subjects == each) for each in np.unique(subjects)]
    random = np.random.default_rng(seed)
    classes = np.unique([str(each.label) for each in examples], return_inverse=True)[1]
    groups = [everyone] if mode == "mixed" else [everyone[subjects == each] for each in np.unique(subjects)]
    dealt = [(group, stratified(classes[group], folds, random)) for group in groups]
    return [_parted(group, homes == fold) for group, homes in dealt for fold in np.unique(homes)]


def score(
    examples: Sequence[Recording],
    mode: str,
    tested: Sequence[Indices],
    answers: Sequence[Sequence[str]],
    seconds: float,
) -> Accuracy:
    """`answers` has a label for each example in each of `tested`."""
    order, given = np.concatenate(tested), np.concatenate(answers)
    truth = np.array([examples[at].label for at in order])
    subjects = np.array([examples[at].subject or "" for at in order])
    labels, codes = np.unique([*truth, *given], return_inverse=True)
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, tuple(codes.reshape(2, -1)), 1)
    right = truth == given
    by_subject = {str(each): float(right[subjects == each].mean()) for each in np.unique(subjects) if each}
    accuracy = np.mean(list(by_subject.values()) if mode.startswith("user") else right)
    spread = np.std([each.mean() for each in np.split(right, np.cumsum([len(each) for each in tested])[:-1])])
    return Accuracy(
        mode, float(accuracy), float(spread), by_subject, labels.tolist(), confusion.tolist(), seconds / len(order)
    )


def _parted(group: Indices, tested: np.typing.NDArray[np.bool_]) -> Split:
    return group[~tested], group[tested]
