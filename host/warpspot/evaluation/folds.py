"""What is trained on and what is scored. Copies of an example always stay together."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.copies import examples_in, originals
from warpspot.recordings.recording import Indices, Recording
from warpspot.results import warn

Sets = Sequence[Sequence[Recording]]

_EPOCH_S, _DAY_S = 1e9, 86_400


class Folds(NamedTuple):
    train_sets: Sets
    test_sets: Sets


def day_of(recording: Recording) -> Hashable:
    """By its name, or else by its clock if that gives the date; None where neither tells."""
    is_dated = recording.times is not None and recording.times[0] > _EPOCH_S
    return recording.session or (recording.times[0] // _DAY_S if recording.times is not None and is_dated else None)


# The groups that can be held out whole, from the one that is most like real use.
GROUPS: dict[str, Callable[[Recording], Hashable]] = {
    "people": lambda each: each.subject,
    "days": day_of,
    "files": lambda each: each.path,
}


def split(
    recordings: Sequence[Recording],
    shares: Sequence[float],
    homes: Indices | None = None,
    whole: Mapping[Recording, int] | None = None,
) -> list[list[Recording]]:
    """Each example goes to its fold in `homes`, and streams are cut midway between gestures.

    By default each fold gets its contiguous share of every label. A stream that goes round its gestures then falls
    into blocks, and one that repeats a gesture before going on to the next still has every label in every fold.
    A recording without gestures is shared out too, unless `whole` has a fold for it.
    """
    dealt = iter((_dealt(recordings, shares) if homes is None else homes).tolist())
    folds: list[list[Recording]] = [[] for _ in shares]
    for recording in recordings:
        own = [next(dealt) for _ in recording.gestures]
        middles = [(before.end + after.start) // 2 for before, after in pairwise(recording.gestures)]
        if whole and recording in whole:
            own = [whole[recording]]
        elif not own:
            own, middles = list(range(len(shares))), [int(len(recording) * edge) for edge in _edges(shares)]
        start = 0
        for home, following, end in zip(own, [*own[1:], None], [*middles, len(recording)], strict=True):
            if home != following and end > start:
                folds[home].append(recording.cut(start, end))
                start = end
    return folds


def in_folds(recordings: Sequence[Recording], folds: int) -> Folds:
    """Contiguous parts of the recordings."""
    for label, count in Counter(
        np.array(_labels(recordings))[np.unique(originals(examples_in(recordings)))].tolist()
    ).items():
        if count * (folds - 1) // folds < 2:
            raise DataError(
                f"{label!r} has {count} example{'s' * (count > 1)}, not counting copies, "
                f"too few to train on two in each of {folds} folds"
            )
    return each_held_out(split(recordings, [1] * folds))


def by_groups(recordings: Sequence[Recording], group: str, shares: Sequence[float]) -> list[list[Recording]] | None:
    """Parts of whole groups. None unless two examples of each gesture are left whichever part is held out."""
    keys = [GROUPS[group](each) for each in recordings for _ in each.gestures]
    if None in keys or len(set(keys)) in (1, len(keys)):
        return None
    homes, labels = _dealt(recordings, shares, keys), np.array(_labels(recordings))
    used, homes = np.unique(homes, return_inverse=True)
    distinct = originals(examples_in(recordings)) == np.arange(len(keys))
    if any((distinct & (labels == label) & (homes != home)).sum() < 2 for label in set(labels) for home in set(homes)):
        return None
    return split(recordings, [shares[home] for home in used], homes, _with_their_group(recordings, group, keys, homes))


def by_each_person(recordings: Sequence[Recording]) -> list[list[Recording]]:
    keys = [each.subject for each in recordings for _ in each.gestures]
    homes = np.unique(np.array(keys, str), return_inverse=True)[1][originals(examples_in(recordings))]
    return split(recordings, [1] * len(set(keys)), homes, _with_their_group(recordings, "people", keys, homes))


def each_held_out(parts: Sets) -> Folds:
    tests = [part for part in parts if any(each.gestures for each in part)]
    return Folds([[recording for part in parts if part is not test for recording in part] for test in tests], tests)


def for_training(recordings: Sequence[Recording]) -> list[Recording]:
    """All but an export's own test split."""
    kept, left = ([each for each in recordings if each.held_out == own] for own in (False, True))
    if left and not any(each.gestures for each in kept):
        raise DataError(f"{recordings[0].path} and all beside it are an export's test split; give its training part")
    if left:
        warn(f"{left[0].path} and all beside it, {len(left):,} in all, are a test split, which training leaves out")
    return kept


def for_scoring(recordings: Sequence[Recording]) -> list[Recording]:
    """An export's own test split with any background that was given beside it, or else everything."""
    if len({each.held_out for each in recordings if not each.is_background}) < 2:
        return list(recordings)
    trained = [each for each in recordings if not each.held_out and not each.is_background]
    tested, known = [each for each in recordings if each.held_out or each.is_background], len(examples_in(trained))
    firsts = iter(originals(examples_in([*trained, *tested]))[known:].tolist())
    copies = [each for each in tested if each.gestures and max([next(firsts) for _ in each.gestures]) < known]
    warn(f"only the test split is scored, and not {trained[0].path} and the others, {len(trained):,} in all")
    warn(*(f"{each.path} is not scored, because it is a copy of training data" for each in copies))
    if not any(each.gestures for each in tested if each not in copies) and copies:
        raise DataError(f"the test split only holds copies of training data, such as {copies[0].path}")
    return [each for each in tested if each not in copies]


def stratified(classes: Indices, folds: int, random: np.random.Generator, firsts: Indices) -> Indices:
    """A random fold for each example, with every class spread evenly. Each goes with the one that `firsts` names."""
    own, places = np.unique(firsts, return_inverse=True)
    homes = np.empty(len(own), np.int64)
    homes[np.lexsort((random.random(len(own)), classes[own]))] = np.arange(len(own)) % folds
    return homes[places]


def _dealt(recordings: Sequence[Recording], shares: Sequence[float], groups: Sequence[Hashable] = ()) -> Indices:
    """A fold for each example, by its place among its label's, or by the mean place of its group's examples."""
    labels, firsts = np.array(_labels(recordings)), originals(examples_in(recordings))
    numbers = {key: number for number, key in enumerate(dict.fromkeys(groups))}
    units = np.array([numbers[key] for key in groups] or range(len(labels)), np.int64)
    distinct, places = firsts == np.arange(len(labels)), np.zeros(len(labels))
    for label in set(labels):
        own = np.flatnonzero(distinct & (labels == label))
        places[own[np.argsort(units[own], kind="stable")]] = (np.arange(len(own)) + 0.5 * bool(groups)) / len(own)
    means = np.bincount(units, places * distinct) / np.maximum(np.bincount(units, distinct), 1)
    return np.searchsorted(_edges(shares), means[units[firsts]], "right")


def _with_their_group(
    recordings: Sequence[Recording], group: str, keys: Sequence[Hashable], homes: Indices
) -> dict[Recording, int]:
    """A fold for each recording without gestures whose group has some."""
    by_key = dict(zip(keys, homes.tolist(), strict=True))
    return {each: by_key[key] for each in recordings if not each.gestures and (key := GROUPS[group](each)) in by_key}


def _labels(recordings: Sequence[Recording]) -> list[str]:
    return [gesture.label for each in recordings for gesture in each.gestures]


def _edges(shares: Sequence[float]) -> list[float]:
    return [edge / sum(shares) for edge in accumulate(shares[:-1])]
