"""Gravity shows what a file does not say: whether its unit is the others', and whether gravity was removed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from warpspot.errors import DataError
from warpspot.model.schema import Channel, Contract
from warpspot.recordings.recording import Floats, Recording
from warpspot.recordings.units import conversion, parse_unit, quantity_of, sensor_of
from warpspot.recordings.vocabulary import LINEAR
from warpspot.results import warn

_SAMPLED = 200  # rows of each recording
_RARE = 0.03  # of the files in a folder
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
                f"gravity reads {own.usual:.3g} in {path}, but {gravity:.3g} in {others}, so their units differ; "
                'give each its own, as in `unit={"": "g", "FOLDER": "mg"}`'
            )
    elif max(own.mean, own.low) < 0.25 * gravity and own.high > (0 if training else 0.3 * gravity):
        return f"gravity was removed from {path}, but not from {others}; use the raw acceleration"
    return None


def _sizes(recordings: Iterable[Recording], channels: Sequence[Channel]) -> dict[str, _Sizes]:
    axes = [channels[index] for index in gravity_axes(channels)]
    files: dict[str, list[Floats]] = defaultdict(list)
    for each in recordings:
        if all(axis.name in each.channels for axis in axes):
            columns = [each.channels.index(axis.name) for axis in axes]
            factors = [conversion(each.units[at], axis.unit) or 1 for at, axis in zip(columns, axes, strict=True)]
            files[each.path].append(each.samples[:: len(each) // _SAMPLED + 1, columns] * factors)
    sizes = {}
    for path, pieces in files.items():
        values = np.concatenate(pieces)
        if len(values := values[~np.isnan(values.sum(axis=1))]) >= 10:
            norms = np.sort(np.sqrt(np.einsum("ij,ij->i", values, values)))
            low, usual, high = norms[[len(norms) // 5, len(norms) // 2, -1 - len(norms) // 20]].tolist()
            sizes[path] = _Sizes(float(np.linalg.norm(values.mean(axis=0))), low, usual, high)
    return sizes
