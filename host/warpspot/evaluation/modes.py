"""The ways to hold data out, and what a score then rests on."""

from collections.abc import Sequence

import numpy as np

from warpspot.errors import DataError, refuse_unused
from warpspot.evaluation.folds import (
    GROUPS,
    Folds,
    by_each_person,
    by_groups,
    day_of,
    each_held_out,
    for_scoring,
    in_folds,
    stratified,
)
from warpspot.recordings.copies import examples_in, originals
from warpspot.recordings.examples import one_by_one
from warpspot.recordings.recording import Indices, Recording

MODES = {  # and what each holds out
    "user-dependent": "parts of each person's own recordings",
    "mixed": "parts of the same recordings",
    "user-independent": "each person in turn",
    "test-split": "the data's own test split",
    "people": "whole people",
    "days": "whole days",
    "files": "whole files",
}

Split = tuple[Indices, Indices]  # the examples that are trained on, and those that are scored


def plan(
    recordings: Sequence[Recording], mode: str | None, folds: int | None, task: str, seed: int
) -> tuple[str, Folds]:
    """The mode and its folds. By default it is the first of which the data allows: a test split, or whole groups."""
    mode = mode and mode.lower().replace("_", "-")
    subjects = {each.subject for each in recordings if each.gestures}
    has_split, count = (
        len({each.held_out for each in recordings if each.gestures}) > 1,
        folds or (5 if task == "spot" else 4),
    )
    if not mode and not folds:
        has_people = task != "spot" and all(subjects) and len(subjects) > 1
        mode = "test-split" if has_split else "user-independent" if has_people else None
    for group in [each for each in GROUPS if mode in (None, each)]:
        if parts := by_groups(recordings, group, [1] * count):
            return group, each_held_out(parts)
    _check(mode := mode or "mixed", folds, subjects, has_split)
    if mode == "test-split":
        trained = [each for each in recordings if not each.held_out]
        return mode, Folds([trained], [[each for each in for_scoring(recordings) if each.held_out]])
    if mode == "user-independent":
        return mode, each_held_out(by_each_person(recordings))
    if task != "spot" and not any(each.is_stream for each in recordings):
        examples = one_by_one(recordings)
        sides = zip(*splits(examples, mode, count, seed), strict=True)
        return mode, Folds(*([[examples[at] for at in each] for each in side] for side in sides))
    if mode == "mixed":
        return mode, in_folds(recordings, count)
    nobodys = [each for each in recordings if each.subject not in subjects]
    plans = [in_folds([each for each in recordings if each.subject == one], count) for one in sorted(subjects, key=str)]
    train_sets = [[*each, *nobodys] for own in plans for each in own.train_sets]
    return mode, Folds(train_sets, [each for own in plans for each in own.test_sets])


def splits(examples: Sequence[Recording], mode: str, folds: int, seed: int) -> list[Split]:
    """Of cut-out examples, in the paper's three modes. With four folds, each split is its 75 to 25."""
    subjects, everyone = np.array([each.subject or "" for each in examples]), np.arange(len(examples))
    if mode != "mixed":
        _check(mode, None, {each.subject for each in examples}, False)
    if mode == "user-independent":
        return [(everyone[subjects != each], everyone[subjects == each]) for each in np.unique(subjects)]
    random, result = np.random.default_rng(seed), []
    classes = np.unique([str(each.label) for each in examples], return_inverse=True)[1]
    for group in [everyone] if mode == "mixed" else [everyone[subjects == each] for each in np.unique(subjects)]:
        homes = stratified(
            classes[group], folds, random, originals(examples_in([examples[at] for at in group.tolist()]))
        )
        result += [(group[homes != fold], group[homes == fold]) for fold in np.unique(homes)]
    return result


def basis(recordings: Sequence[Recording], mode: str | None) -> str:
    """In words, what was held out of these recordings, and how far their score can be expected to carry."""
    labelled = [each for each in recordings if each.gestures]
    people, days = ({key(each) for each in labelled} - {None} for key in (GROUPS["people"], day_of))
    held_out = f"It held out {MODES[mode]}. " if mode else ""
    if len(people) > 1:
        return f"{held_out}The data is from {len(people)} people."
    when = f"on {len(days)} days" if len(days) > 1 else "in one sitting"
    others = "other people" if len(days) > 1 else "other people and on other days"
    return f"{held_out}As far as the data tells, it is from one person {when}, so expect less from {others}."


def _check(mode: str, folds: int | None, subjects: set[str | None], has_split: bool) -> None:
    if mode not in MODES:
        raise DataError(f"unknown mode {mode!r}; choose {', '.join(MODES)}")
    if mode in ("user-independent", "test-split"):
        refuse_unused(f"beside `mode={mode!r}`", folds=folds)
    if mode == "test-split" and not has_split:
        raise DataError("the data has no test split of its own; choose another `mode`")
    if mode in GROUPS:
        raise DataError(
            f"whole {mode} cannot be held out: that needs several, and two examples of each gesture in the rest"
        )
    if mode.startswith("user") and (not all(subjects) or len(subjects) < 1 + (mode == "user-independent")):
        raise DataError(
            f"`mode={mode!r}` needs each example's subject{', and two or more' * (mode == 'user-independent')}; "
            "add a subject column, or keep examples in <subject>/<label>/ folders"
        )
