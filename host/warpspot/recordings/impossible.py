"""Values that no sensor gave, such as digits that ran together on a serial line. They count as missing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from warpspot.recordings.recording import Floats, Recording
from warpspot.recordings.units import STANDARD_RANGE, parse_unit, sensor_of
from warpspot.results import warn

_OVER_USUAL = 16  # times what 99 % of the values keep to; with gravity, that is a sensor's 16 g at least
_OVER_PEAKS = 4  # times the usual peak of the boldest gesture
_ISOLATED = 4  # times the values around it; a real peak of that size has shoulders
_ABSURD = 60  # times the ceiling, at which not even shoulders excuse it
_MOST = 0.05  # of a recording's values; more than that is a matter of its unit
_SAMPLED = 200_000  # rows
_MOST_NAMED = 5


def without_impossible_values(recordings: Sequence[Recording]) -> list[Recording]:
    """It warns of how many there were, and where."""
    alike, cleaned, places = defaultdict(list), list(recordings), []
    for index, each in enumerate(recordings):
        alike[each.channels, each.units].append(index)
    for indices in alike.values():
        ceilings = _ceilings([recordings[index] for index in indices])
        for index in indices if np.isfinite(ceilings).any() else ():
            own = recordings[index]
            if (wrong := _impossible(abs(own.samples), ceilings)).any():
                cleaned[index] = replace(own, samples=np.where(wrong, np.nan, own.samples))
                places += [(own, row, column) for row, column in np.argwhere(wrong).tolist()]
    if places:
        named = (
            f"{own.samples[row, at]:g} in {own.channels[at]} at sample {row} of {own.path}"
            for own, row, at in places[:_MOST_NAMED]
        )
        counted = "1 impossible value was" if len(places) == 1 else f"{len(places):,} impossible values were"
        warn(f"{counted} taken as missing: {', '.join(named)}" + ", and more" * (len(places) > _MOST_NAMED))
    return cleaned


def _ceilings(recordings: Sequence[Recording]) -> Floats:
    """For each channel; infinite where no value comes near."""
    channels, stride = recordings[0].channels, sum(map(len, recordings)) // _SAMPLED + 1
    sensors = np.array([sensor_of(name) for name in channels])

    def by_sensor(sizes: Floats) -> Floats:
        return np.array([np.nan_to_num(sizes[sensors == each]).max() for each in sensors])

    sizes = np.nan_to_num(abs(np.concatenate([each.samples[::stride] for each in recordings])))
    usual, steady = (by_sensor(each) for each in np.percentile(sizes, [99, 25], axis=0))
    known = [
        1.03 * STANDARD_RANGE[own.quantity] / own.size if own else 0 for own in map(parse_unit, recordings[0].units)
    ]
    ceilings = np.array(
        [max(own, _OVER_PEAKS * size) if own else _OVER_USUAL * size for own, size in zip(known, usual, strict=True)]
    )
    if not any((abs(each.samples) > ceilings).any() for each in recordings):
        return np.full(len(channels), np.inf)
    peaks = defaultdict(list)
    for each in recordings:
        for label, start, end in each.gestures:
            peaks[label].append(by_sensor(np.fmax.reduce(abs(each.samples[start:end]))))
    for own in peaks.values():
        # The lower half, because a long example is likely to hold one of these values.
        ceilings = np.maximum(ceilings, _OVER_PEAKS * np.percentile(own, 25, axis=0, method="lower") * (len(own) > 3))
    # Without a unit, gravity or labels to go by, a tap amid stillness could be of any size.
    unguided = np.logical_not(known) & (steady < 0.3 * usual) & (not peaks)
    return np.where(usual > 0, ceilings * np.where(unguided, _ABSURD, 1), np.inf)


def _impossible(sizes: Floats, ceilings: Floats) -> np.typing.NDArray[np.bool_]:
    wrong = sizes > ceilings
    if wrong.sum() > max(2, _MOST * sizes.size):
        return np.zeros(sizes.shape, bool)
    for row, column in np.argwhere(wrong).tolist():
        around = np.nan_to_num(np.delete(sizes[max(0, row - 1) : row + 2, column], min(row, 1)))
        own = sizes[row, column]
        wrong[row, column] = own > _ISOLATED * around.max(initial=0) or own > _ABSURD * ceilings[column]
    return wrong
