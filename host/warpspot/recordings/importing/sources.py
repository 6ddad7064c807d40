"""Files, folders, archives, arrays and data frames become recordings."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from warpspot.errors import DataError
from warpspot.files import PathLike
from warpspot.recordings.importing.arrays import read_in_memory
from warpspot.recordings.importing.downloads import located
from warpspot.recordings.importing.folders import list_folders
from warpspot.recordings.importing.formats.registry import read_folders
from warpspot.recordings.importing.naming import by_names
from warpspot.recordings.labels import labelled, spelt_alike
from warpspot.recordings.recording import Gesture, Recording
from warpspot.recordings.segmenting import repetition_spans
from warpspot.recordings.timing import MAX_RATE_HZ, MIN_RATE_HZ, RATE_TOLERANCE
from warpspot.recordings.units import given_units
from warpspot.recordings.vocabulary import channel_name
from warpspot.results import warn

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "PathLike | Recording | NDArray[Any] | pd.DataFrame"
Data: TypeAlias = "Source | Iterable[Source] | Mapping[str, Source | Iterable[Source]]"  # a mapping gives labels
# One for all inputs, or one for each path or name of a file or folder, with "" for the rest.
Rate: TypeAlias = float | Mapping[str, float] | None
Unit: TypeAlias = str | Mapping[str, str] | None

Setting = TypeVar("Setting")


def read(data: Data, *, background: Data = (), rate_hz: Rate = None, unit: Unit = None) -> list[Recording]:
    """Nothing in `background` counts as a gesture. `rate_hz` and `unit` fill in what a file does not state."""
    rates = rate_hz if isinstance(rate_hz, Mapping) else {"": rate_hz} if rate_hz is not None else {}
    units = unit if isinstance(unit, Mapping) else {"": unit} if unit else {}
    for rate in rates.values():
        if not MIN_RATE_HZ < rate <= MAX_RATE_HZ:
            raise DataError(f"`rate_hz` must be above {MIN_RATE_HZ} and at most {MAX_RATE_HZ} Hz, not {rate:g}")
    seen: set[object] = set()
    quiet = [
        replace(each, gestures=(), idle_label=each.idle_label or "background", is_background=True)
        for each in _read_all(background, seen, rates)
    ]
    recordings = [*_read_all(data, seen, rates), *quiet]
    if not recordings:
        raise DataError("no recordings were given")
    for place in filter(None, [*rates, *units]):
        if not any(_lies_in(each.path, place) for each in recordings):
            raise DataError(f"`rate_hz` or `unit` names {place!r}, and no recording lies there")
    _warn_if_overruled(recordings, rates, units)
    return spelt_alike([_completed(each, _own(rates, each.path), _own(units, each.path)) for each in recordings])


def _warn_if_overruled(recordings: list[Recording], rates: Mapping[str, float], units: Mapping[str, str]) -> None:
    """Where an option neither fills anything in nor agrees with any recording."""
    given = [(each, _own(rates, each.path), _own(units, each.path)) for each in recordings] if rates or units else []
    if rates and all(abs((each.rate_hz or rate) / rate - 1) > RATE_TOLERANCE for each, rate, _ in given if rate):
        warn("`rate_hz` has no effect, because the recordings have clocks that give another rate")
    pairs = (
        (own, offered)
        for each, _, unit in given
        for own, offered in zip(each.units, given_units(each.channels, unit), strict=True)
    )
    if units and not any(offered and own in ("", offered) for own, offered in pairs):
        warn("`unit` has no effect, because the recordings state other units")


def _checked(recording: Recording) -> Recording:
    """One that a caller has made."""
    samples, rate_hz = np.asarray(recording.samples, float), recording.rate_hz
    widths = {samples.shape[1:], (len(recording.channels),), (len(recording.units),)}
    faults = {
        "has no samples": not samples.size,
        "needs a row for each sample, with a column and a unit for each channel": len(widths) > 1,
        "has a sample that is infinite": np.isinf(samples).any(),
        "needs one time for each sample": recording.times is not None and len(recording.times) != len(samples),
        "has an impossible rate": rate_hz is not None and not MIN_RATE_HZ < rate_hz <= MAX_RATE_HZ,
    }
    if fault := next((text for text, found in faults.items() if found), None):
        raise DataError(f"the recording {recording.path!r} {fault}")
    inside = [
        each._replace(end=min(each.end, len(samples))) for each in recording.gestures if 0 <= each.start < len(samples)
    ]
    if inside != list(recording.gestures):
        warn(f"the recording {recording.path!r} has gestures beyond its samples, which do not count")
    elif samples is recording.samples:
        return recording
    return replace(recording, samples=samples, gestures=tuple(inside))


def is_empty(data: Data) -> bool:
    return isinstance(data, list | tuple) and not data


def _read_all(data: Data, seen: set[object], rates: Mapping[str, float]) -> Iterator[Recording]:
    if isinstance(data, Mapping):
        if {"ax", "ay", "az"} <= {channel_name(str(key)) for key in data} and all(map(_is_numbers, data.values())):
            raise DataError("a mapping's keys are labels; to give columns, make a data frame of it")
        yield from (
            labelled(each, str(label), "the caller")
            for label, own in data.items()
            for each in _read_all(own, seen, rates)
        )
        return
    sources: list[Any] = [data] if _is_one_source(data) else list(data)  # type: ignore[arg-type]
    paths = [located(Path(each)) for each in sources if isinstance(each, str | os.PathLike)]
    known = len(seen)
    folders = list_folders(paths, seen)
    for folder in folders if rates else ():
        folder.files = [replace(file, given_rate_hz=_own(rates, file.path)) for file in folder.files]
    found = list(by_names(read_folders(folders)))
    if paths and not found and not known:
        raise DataError(f"{', '.join(map(str, paths))} holds no recording")
    yield from found
    for number, source in enumerate(sources, 1):
        if isinstance(source, Recording):
            yield _checked(source)
        elif not isinstance(source, str | os.PathLike):
            yield from read_in_memory(number, source, rates.get(""))


def _is_one_source(data: Any) -> bool:
    if isinstance(data, list | tuple) and data:  # nested lists of numbers are one array
        return _is_numbers(data) or (isinstance(data[0], list | tuple) and _is_numbers(data[0]))
    return isinstance(data, str) or not isinstance(data, Iterable) or getattr(data, "ndim", 3) < 3


def _is_numbers(values: Any) -> bool:
    if isinstance(values, list | tuple):
        return bool(values) and isinstance(values[0], Real)
    return getattr(values, "ndim", 0) == 1


def _lies_in(path: str, place: str) -> bool:
    own, wanted = Path(os.path.abspath(path)), Path(place)  # noqa: PTH100
    return own.is_relative_to(os.path.abspath(place)) or any(each.match(str(wanted)) for each in (own, *own.parents))  # noqa: PTH100


def _own(settings: Mapping[str, Setting], path: str) -> Setting | None:
    places = [place for place in settings if not place or _lies_in(path, place)]
    return settings[max(places, key=len)] if places else None


def _completed(recording: Recording, rate_hz: float | None, unit: str | None) -> Recording:
    if unit or (rate_hz and not recording.rate_hz):
        pairs = zip(recording.units, given_units(recording.channels, unit), strict=True)
        recording = replace(
            recording, rate_hz=recording.rate_hz or rate_hz, units=tuple(own or given for own, given in pairs)
        )
    if recording.notes.named and recording.gestures and not recording.is_stream:
        spans = repetition_spans(recording)
        if len(spans) > 1:
            return replace(recording, gestures=tuple(Gesture(recording.gestures[0].label, *span) for span in spans))
    return recording
