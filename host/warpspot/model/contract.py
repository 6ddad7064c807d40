"""The sensor contract: deriving it from recordings, and bringing any recording into line with it."""

import fnmatch
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from warpspot.errors import DataError
from warpspot.model.arrays import Counts
from warpspot.model.gravity import check_gravity, check_stated_units, measure_gravity
from warpspot.model.schema import MAX_CHANNELS, Channel, Contract
from warpspot.recordings.channels import not_motion
from warpspot.recordings.recording import Floats, Gesture, Indices, Recording
from warpspot.recordings.segmenting import LOOSE_S, gesture_span
from warpspot.recordings.timing import gap_ends, resample
from warpspot.recordings.units import STANDARD_RANGE, conversion, parse_unit
from warpspot.recordings.vocabulary import LINEAR, channel_name
from warpspot.results import warn

FULL_SCALE = 32768
_COMMON_RATES_HZ = (10, 12.5, 20, 25, 40, 50, 100, 200)
_AT_LIMIT = 1.01  # a sensor's last count, once converted and rounded, may lie just past its range


@dataclass(frozen=True, eq=False)
class Stream:
    """An unbroken stretch of a recording, as the device would be given it."""

    counts: Counts
    rows: Indices  # the recording's row for each sample, then the row after the last


@dataclass(frozen=True, eq=False)
class LabelledStream(Stream):
    gestures: list[Gesture]  # in its own samples
    indices: list[int]  # of those, among the recording's
    has_takes: bool  # its labels covered every row, and the gestures were found within them


def derive_contract(
    recordings: Sequence[Recording],
    channels: Sequence[str] | None,
    fastest_hz: float | None = None,
    rate_hz: float | None = None,
) -> Contract:
    """Without `rate_hz`, the rate is the recordings', or `_sensor_rate` of it for a method that has a fastest."""
    if rate_hz is not None and not 1 <= rate_hz <= 20_000:
        raise DataError("`model_rate_hz` must be from 1 to 20,000 Hz")
    names = chosen_channels(recordings, channels)
    if len(names) > MAX_CHANNELS:
        raise DataError(f"a model takes at most {MAX_CHANNELS} channels; choose some with `channels`")
    for recording in recordings:
        if recording.rate_hz is None and len(recording) > 1:
            raise DataError(f"{recording.path} has no time column; give its sample rate with `rate_hz`")
    # Background may come from another device; the gestures' own rate is the one to keep.
    rates = [each.rate_hz for each in recordings if each.rate_hz and each.gestures]
    if not rates:
        raise DataError("no gesture is labelled; add a label column, or keep examples in <label>/ folders")
    chosen = tuple(_channel(name, recordings) for name in names)
    _check_motion(recordings, names)
    recorded_hz = statistics.median_low(rates)
    rate_hz = rate_hz or (_sensor_rate(recorded_hz, fastest_hz) if fastest_hz else recorded_hz)
    contract = Contract(float(rate_hz), chosen, measure_gravity(recordings, chosen))
    check_stated_units(recordings, chosen)
    check_gravity(recordings, contract, training=True)
    return contract


def _sensor_rate(recorded_hz: float, fastest_hz: float) -> float:
    """A rate that someone set has whole hertz or whole milliseconds. Any other becomes the nearest common one."""
    if recorded_hz > fastest_hz:
        recorded_hz /= int(2 * recorded_hz / fastest_hz)
    if recorded_hz < _COMMON_RATES_HZ[0] or any(
        abs(each - round(each)) < 0.01 for each in (recorded_hz, 1000 / recorded_hz)
    ):
        return recorded_hz
    return min(_COMMON_RATES_HZ, key=lambda each: abs(math.log(each / recorded_hz)))


def chosen_channels(recordings: Sequence[Recording], wanted: Sequence[str] | None) -> list[str]:
    """By default, all that are motion."""
    names = list(dict.fromkeys(name for recording in recordings for name in recording.channels))
    if wanted:
        return list(dict.fromkeys(name for each in wanted for name in _matches(each.strip(), names)))
    left_out = not_motion(recordings)
    warn(*(f"{name!r} was left out, because {why}; `channels` can name it" for name, why in left_out.items()))
    return [name for name in names if name not in left_out]


def conform(recording: Recording, contract: Contract) -> list[Stream]:
    """Counts at the contract's rate. Short gaps are filled; a long gap starts a new stream."""
    counts = np.column_stack(
        [_values(recording, channel.name, channel.unit) / channel.scale for channel in contract.channels]
    )
    if (np.abs(counts) > 2 * FULL_SCALE).mean() > 0.25:
        raise DataError(
            f"{recording.path} has values far beyond the model's range; if they are in another unit, give `unit`"
        )
    rate_hz = recording.rate_hz or contract.rate_hz
    times = np.arange(len(recording)) / rate_hz if recording.times is None else recording.times
    complete = np.flatnonzero(~np.isnan(counts).any(axis=1))
    if not len(complete):
        emptiest = contract.channels[np.isnan(counts).sum(axis=0).argmax()].name
        raise DataError(f"{recording.path} has no row with a value in every channel; {emptiest!r} has the fewest")
    streams = []
    for rows in np.split(complete, gap_ends(times[complete], rate_hz)):
        even, sources = resample(counts[rows], times[rows], contract.rate_hz)
        streams.append(Stream(to_counts(even), np.append(rows[sources], rows[-1] + 1)))
    return streams


def labelled_streams(recording: Recording, contract: Contract) -> Iterator[LabelledStream]:
    """Where a label covers a whole take, the gesture is found within it."""
    edges = np.array([each[1:] for each in recording.gestures]).reshape(-1, 2)
    for stream in conform(recording, contract):
        spans = np.searchsorted(stream.rows[:-1], edges)
        indices = np.flatnonzero(spans[:, 1] > spans[:, 0])
        spans = spans[indices]
        are_takes = np.diff(spans).sum() == len(stream.counts)  # no row is left for what lies between gestures
        for span in spans if are_takes else ():
            found = span[0] + np.array(gesture_span(stream.counts[span[0] : span[1]], contract.rate_hz))
            if len(spans) == 1 or np.diff(span) - np.diff(found) >= LOOSE_S * contract.rate_hz:
                span[:] = found
        gestures = [
            Gesture(recording.gestures[at].label, *span) for at, span in zip(indices, spans.tolist(), strict=True)
        ]
        yield LabelledStream(stream.counts, stream.rows, gestures, indices.tolist(), bool(are_takes))


def cut_outs(recording: Recording, contract: Contract) -> list[Stream]:
    """One for each labelled gesture, or else one of the whole recording. Gaps inside are closed up."""
    whole = conform(recording, contract)
    counts = np.concatenate([each.counts for each in whole])
    rows = np.concatenate([*(each.rows[:-1] for each in whole), whole[-1].rows[-1:]])
    spans = np.searchsorted(rows[:-1], [each[1:] for each in recording.gestures] or [(0, len(recording))])
    return [Stream(counts[start:end], rows[start : end + 1]) for start, end in spans]


def to_counts(values: Floats) -> Counts:
    return values.round().clip(-FULL_SCALE, FULL_SCALE - 1).astype(np.int16, order="C")


def overrange_channels(recording: Recording, contract: Contract) -> list[str]:
    """The channels that a sensor set up for this contract would clip."""
    return [
        own.name
        for own in contract.channels
        if (abs(_values(recording, own.name, own.unit)) > _AT_LIMIT * own.range).any()
    ]


def _check_motion(recordings: Sequence[Recording], names: list[str]) -> None:
    labelled = [each for each in recordings if each.gestures]
    spans = [(each, start, end) for each in labelled for _, start, end in each.gestures]
    during = np.vstack([each.samples[start:end, [_column(each, name) for name in names]] for each, start, end in spans])
    if (np.fmin.reduce(during) == np.fmax.reduce(during)).all():
        raise DataError(
            f"every channel is constant during the gestures, as in {labelled[0].path}, so there is nothing to learn"
        )


def _matches(wanted: str, names: list[str]) -> list[str]:
    if wanted in names:
        return [wanted]
    return fnmatch.filter(names if "*" in wanted else [], wanted.lower()) or [channel_name(wanted)]


def _column(recording: Recording, name: str) -> int:
    if name not in recording.channels:
        if LINEAR + name in recording.channels:
            raise DataError(
                f"gravity was removed from {recording.path}, which has no {name!r}; use the raw acceleration"
            )
        raise DataError(f"{recording.path} has no channel {name!r}; it has {', '.join(recording.channels)}")
    return recording.channels.index(name)


def _values(recording: Recording, name: str, unit: str) -> Floats:
    column = _column(recording, name)
    stated = recording.units[column]
    factor = conversion(stated, unit)
    if factor is None:
        raise DataError(f"{recording.path}: {name!r} is in {stated}, which cannot be converted to {unit}")
    return recording.samples[:, column] * factor


def _channel(name: str, recordings: Sequence[Recording]) -> Channel:
    paths = {recording.units[_column(recording, name)]: recording.path for recording in recordings}
    unit = next((unit for unit in paths if unit), "")
    if unit and "" in paths:
        raise DataError(f"{name!r} is in {unit} in {paths[unit]}, but has no unit in {paths['']}; give `unit`")
    columns = [_values(recording, name, unit) for recording in recordings]
    starts = [column[each.start] for column, one in zip(columns, recordings, strict=True) for each in one.gestures]
    rest = statistics.median([float(start) for start in starts if not math.isnan(start)] or [0.0])
    values = np.concatenate(columns)
    values = values[~np.isnan(values)]
    known = parse_unit(unit)
    size = known.size if known else 1
    extent = 2.0 ** math.ceil(math.log2(np.abs(values).max(initial=0) * size / (_AT_LIMIT if known else 1) or 1))
    if known:
        span = max(extent, STANDARD_RANGE[known.quantity])
    elif (values == values.round()).all():
        span = max(extent, FULL_SCALE)  # raw counts reach the model as they are
    else:
        span = 2 * extent
    return Channel(name, unit, scale=span / size / FULL_SCALE, range=extent / size, rest=float(f"{rest:.4g}"))
