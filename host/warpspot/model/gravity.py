"""Gravity shows what a file does not say: whether its unit is the others', and whether gravity was removed."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from warpspot.errors import DataError
from warpspot.model.schema import Channel, Contract
from warpspot.recordings.recording import Floats, Recording
from warpspot.recordings.segmenting import STILL_G, STILL_S, distances
from warpspot.recordings.units import UNITS, conversion, parse_unit, quantity_of, sensor_of
from warpspot.recordings.vocabulary import LINEAR
from warpspot.results import warn

_SAMPLED = 200  # rows of each recording
_RARE = 0.03  # of the files in a folder
_EACH_ITS_OWN = '; each input can have its own, as in `unit={"": "g", "FOLDER": "mg"}`'
_SLACK = 1.2  # for a named unit
_WINDOWS = 40  # of each recording, in which stillness is looked for
_LIKELY_UNITS = ["g", "mg", "m/s2", *(f"g/{2**bits}" for bits in range(1, 16))]
_RATIOS = sorted(
    {each**sign for each in (9.80665, 1000, 1000 / 9.80665, *(2**bits for bits in range(1, 16))) for sign in (1, -1)}
)
_CONFUSIONS = np.log([9.81, 102, 1000])  # between g, m/s2 and mg


class _Sizes(NamedTuple):
    """Of a file's acceleration."""

    mean: float
    low: float
    usual: float
    high: float

    @property
    def steady(self) -> bool:
        return self.mean > 0.6 * self.usual and self.high > self.low


def gravity_axes(channels: Sequence[Channel]) -> list[int]:
    """The three axes of the first accelerometer, or none."""
    sensors = defaultdict(list)
    for index, each in enumerate(channels):
        if (unit.quantity if (unit := parse_unit(each.unit)) else quantity_of(each.name)) == "acceleration":
            sensors[sensor_of(each.name)].append(index)
    return next((axes for axes in sensors.values() if len(axes) == 3), [])


def measure_gravity(recordings: Sequence[Recording], channels: Sequence[Channel]) -> float | None:
    """Its size in the gestures' files: 0 if it was removed, and None if they do not tell."""
    if not (axes := gravity_axes(channels)):
        return None
    sizes = _sizes((each for each in recordings if each.gestures), channels).values()
    steady, unit = [each.usual for each in sizes if each.steady], parse_unit(channels[axes[0]].unit)
    if channels[axes[0]].name.startswith(LINEAR) or (
        unit and sizes and np.median([max(each.mean, each.low) for each in sizes]) * unit.size < 0.3
    ):
        return 0.0
    return float(f"{sorted(steady)[len(steady) // 2]:.3g}") if 2 * len(steady) > len(sizes) else None


def check_stated_units(recordings: Sequence[Recording], channels: Sequence[Channel]) -> None:
    """A model from data in another unit than it says would score well, and find nothing on a sensor."""
    axes = [channels[index] for index in gravity_axes(channels)]
    if not axes or not (unit := parse_unit(axes[0].unit)) or axes[0].name.startswith(LINEAR):
        return
    for group in _by_folder(recordings, axes):
        found, slack = _gravity_range(group, axes), _slack(group[0], axes[0])
        if found and not found[0] / slack <= 1 / unit.size <= found[1] * slack:
            stated, size = group[0].units[group[0].channels.index(axes[0].name)], np.sqrt(np.prod(found)) * unit.size
            true_size = (parse_unit(stated) or unit).size / size
            errors = {name: abs(np.log((parse_unit(name) or unit).size / true_size)) for name in _LIKELY_UNITS}
            likely = min(errors, key=errors.__getitem__)
            if errors[likely] < 0.15 or size > 0.3:  # less than that may be what is left when gravity is removed
                advice = f"it is likely {likely}" if errors[likely] < 0.3 else "check the sensor's scale"
                raise DataError(
                    f"gravity reads {size:.3g} g in {group[0].path}, so its unit is not {stated}; {advice}"
                    + (_EACH_ITS_OWN if len(group) < len(recordings) else "")
                )


def in_model_units(recordings: Sequence[Recording], contract: Contract) -> list[Recording]:
    converted: dict[Recording, Recording] = {}
    for group in _by_folder(recordings, [contract.channels[index] for index in gravity_axes(contract.channels)]):
        if ((ratios := unit_ratios(group, contract)) != 1).any():
            converted |= {each: replace(each, samples=each.samples * ratios) for each in group}
    return [converted.get(each, each) for each in recordings]


def unit_ratios(group: Sequence[Recording], contract: Contract) -> Floats:
    """A factor for each column of these like recordings, where they or the model have no unit and gravity gives it."""
    first, axes = group[0], [contract.channels[index] for index in gravity_axes(contract.channels)]
    if not contract.gravity or not axes or not (found := _gravity_range(group, axes)):
        return np.ones(len(first.channels))
    # A model's own figure is from its gestures, whose motion adds to gravity.
    low, high, unit = contract.gravity / 1.6, contract.gravity * 1.1, parse_unit(axes[0].unit)
    low, high = (1 / unit.size,) * 2 if unit and low <= 1 / unit.size <= high else (low, high)
    slack = _slack(first, axes[0]) if unit else 1
    if found[0] / slack <= high and low <= found[1] * slack:
        return np.ones(len(first.channels))
    size, wanted, stated = (
        np.sqrt(np.prod(found)),
        min(high, contract.gravity),
        dict(zip(first.channels, first.units, strict=True)),
    )
    if unit and stated[axes[0].name]:
        check_stated_units(group, contract.channels)
    ratio = min(_RATIOS, key=lambda each: abs(np.log(each * size / wanted)))
    reading = f"gravity reads {size:.3g} in {first.path}, but {wanted:.3g} in the model's training data"
    unknown = [each for each in contract.channels if not each.unit or not stated.get(each.name)]
    if unknown != axes or ratio * found[0] > high or ratio * found[1] < low:  # gravity says nothing of other sensors
        raise DataError(f"{reading}, so their units differ; give `unit`")
    warn(f"{reading}, so its acceleration was multiplied by {ratio:.4g}")
    return np.where(np.isin(first.channels, [each.name for each in axes]), ratio, 1)


def check_gravity(recordings: Sequence[Recording], contract: Contract, training: bool) -> None:
    """A rare odd file in a large folder is a faulty recording, and gets a warning. Otherwise the cause is an error."""
    if contract.gravity is None or not gravity_axes(contract.channels):
        return
    faults = {
        path: _fault(path, own, contract, training) for path, own in _sizes(recordings, contract.channels).items()
    }
    folders = Counter(PurePath(path).parent for path in faults)
    odd = Counter(PurePath(path).parent for path, fault in faults.items() if fault)
    for path, fault in faults.items():
        if fault and odd[PurePath(path).parent] >= _RARE * folders[PurePath(path).parent]:
            raise DataError(fault)
        if fault:
            warn(f"{path} does not show gravity as the others do; check it")


def _fault(path: str, own: _Sizes, contract: Contract, training: bool) -> str | None:
    """Outside training, odd motion must pass, so only the ratios between known units count."""
    unit, gravity = parse_unit(contract.channels[gravity_axes(contract.channels)[0]].unit), contract.gravity
    others = "the gestures" if training else "the model's training data"
    if not gravity:
        if unit and own.steady and 0.8 < own.mean * unit.size < 1.2:
            return f"{path} has gravity in it, but from {others} it was removed, or their unit is wrong"
    elif own.steady and (ratio := abs(np.log(own.usual / gravity))) > np.log(5):
        if training or np.abs(ratio - _CONFUSIONS).min() < 0.25 or ratio > np.log(50):
            return (
                f"gravity reads {own.usual:.3g} in {path}, but {gravity:.3g} in {others}, so their units differ"
                + _EACH_ITS_OWN
            )
    elif max(own.mean, own.low) < 0.25 * gravity and own.high > (0 if training else 0.3 * gravity):
        return f"gravity was removed from {path}, but not from {others}; use the raw acceleration"
    return None


def _slack(recording: Recording, axis: Channel) -> float:
    """By what factor gravity may be off, as on a poor sensor, before the unit is in doubt."""
    return _SLACK if recording.units[recording.channels.index(axis.name)] in UNITS else 1


def _by_folder(recordings: Iterable[Recording], axes: Sequence[Channel]) -> list[list[Recording]]:
    """Those that have the axes. Files that lie together and state the same are taken to have the same unit."""
    groups = defaultdict(list)
    for each in recordings:
        if all(axis.name in each.channels for axis in axes):
            groups[os.path.dirname(each.path), each.channels, each.units].append(each)  # noqa: PTH120 - Path is slow
    return list(groups.values())


def _gravity_range(recordings: Sequence[Recording], axes: Sequence[Channel]) -> tuple[float, float] | None:
    """The least and the most that gravity can be: closely where the sensor lies still, and else from its motion."""
    recordings, still = recordings[:: len(recordings) // _WINDOWS + 1], []
    for each in recordings:
        values, window = _values(each, axes), max(4, round(STILL_S * (each.rate_hz or 50)))
        firsts = np.arange(0, len(values) - window + 1, max(window // 2, len(values) // _WINDOWS))
        windows = values[firsts[:, None] + np.arange(window)]
        sizes, reaches = np.linalg.norm(windows.mean(axis=1), axis=1), distances(windows, windows[:, :1]).max(axis=1)
        still += sizes[(reaches > 0) & (reaches < STILL_G * sizes)].tolist()  # a sensor that is stuck tells nothing
    files = list(_sizes(recordings, axes).values())
    is_steady = 2 * sum(each.steady for each in files) > len(files)
    mean = float(np.median([each.mean for each in files])) if is_steady else np.inf
    if len(still) >= 3:  # steady motion passes for stillness too, but does not add to the mean
        return 0.85 * min(float(np.percentile(still, 10)), mean), float(np.percentile(still, 90)) / 0.85
    return (0.7 * mean, 1.3 * float(np.median([each.usual for each in files]))) if is_steady else None


def _values(recording: Recording, axes: Sequence[Channel], stride: int = 1) -> Floats:
    columns = [recording.channels.index(axis.name) for axis in axes]
    factors = [conversion(recording.units[at], axis.unit) or 1 for at, axis in zip(columns, axes, strict=True)]
    return np.asarray(recording.samples[::stride, columns] * factors)


def _sizes(recordings: Iterable[Recording], channels: Sequence[Channel]) -> dict[str, _Sizes]:
    axes = [channels[index] for index in gravity_axes(channels)]
    files: dict[str, list[Floats]] = defaultdict(list)
    for each in recordings:
        if all(axis.name in each.channels for axis in axes):
            files[each.path].append(_values(each, axes, len(each) // _SAMPLED + 1))
    sizes = {}
    for path, pieces in files.items():
        values = np.concatenate(pieces)
        if len(values := values[~np.isnan(values.sum(axis=1))]) >= 10:
            norms = np.sort(np.sqrt(np.einsum("ij,ij->i", values, values)))
            low, usual, high = norms[[len(norms) // 5, len(norms) // 2, -1 - len(norms) // 20]].tolist()
            sizes[path] = _Sizes(float(np.linalg.norm(values.mean(axis=0))), low, usual, high)
    return sizes
