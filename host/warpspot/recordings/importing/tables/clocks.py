"""A table's time column becomes seconds."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.importing.tables.table import Table, Values
from warpspot.recordings.recording import Floats, Indices
from warpspot.recordings.timing import MAX_RATE_HZ
from warpspot.recordings.units import SECONDS
from warpspot.results import warn

_UNITS = ("s", "ms", "us", "ns")
_PERIODS_S = (0.001, 0.2)  # 5 to 1,000 Hz; outside this, two units would both be plausible
_EPOCH_S = (1e9, 4e9)
_JUDGED = 10_000  # rows
_MOST_FAULTS = 0.02  # of the rows
_LATE_S = 0.5
_BATCH_STEP_S = 0.0015  # between samples that arrived together
_SECONDS_PART = r"(?<=\d:\d\d):(\d\d(?:\.\d+)?)"


class Clock(NamedTuple):
    seconds: Floats
    unit: str


def read_clock(table: Table, values: Values, unit: str, rate_hz: float | None, motion: list[Values]) -> Clock | None:
    """None if the column only counts the rows, or hardly moves. A few rows at the end may lack a time, and are cut.

    Where the unit is not stated, a given rate settles it, or else how smooth the columns of `motion` are.
    """
    if values.dtype != float:
        is_hopeless = len(values) > _JUDGED and np.isnan(dates_in_seconds(values[:1])[0])
        values, unit = dates_in_seconds(values[:1] if is_hopeless else values), "s"
    if (missing := np.isnan(values)).any():
        first = int(missing.argmax())
        if not missing[first:].all() or first < (1 - _MOST_FAULTS) * len(values):
            raise table.error(first, "the time is missing, or is no number or date")
        values = values[:first]
    if unit not in SECONDS:
        raise DataError(f"{table.path}: {unit!r} is no unit of time; use s, ms, us or ns")
    steps = np.diff(values[:_JUDGED])
    if np.count_nonzero(steps) < min(2, len(steps) / 4):
        return None
    if not (unit := unit or _likely_unit(table, values[0], steps, rate_hz, motion)):
        return None
    return Clock(values if SECONDS[unit] == 1 else values * SECONDS[unit], unit)


def fineness(values: Values) -> float:
    """The share of the first rows at which a clock moves on, roughly."""
    head = values[:_JUDGED]
    moves = head[1:] > head[:-1] if head.dtype == float else head[1:] != head[:-1]
    return round(float(moves.mean()), 1) if len(moves) else 0


def restarts(times: Floats) -> list[int]:
    """The rows at which a clock begins again: at its first value, or far back and then running on as before."""
    rows = np.flatnonzero(times[1:] < times[:-1]) + 1
    if not len(rows := rows[rows >= 4]):
        return []
    drops, after = times[rows - 1] - times[rows], times[np.minimum(rows + 1, len(times) - 1)]
    beside = np.maximum(np.abs(after - times[rows]), np.abs(times[rows - 1] - times[rows - 2]))
    again = (drops > 2 * beside) & ((times[rows] <= times[1]) | (drops > _LATE_S))
    return [int(row) for row in rows[again]]


def sampling_times(table: Table, stamps: Floats, first_row: int) -> Floats:
    """Phones deliver a rare sample late, and radios and coarse clocks give many samples one time."""
    if (backwards := stamps[1:] < stamps[:-1]).any():
        lags = np.maximum.accumulate(stamps) - stamps
        if lags.max() > _LATE_S or np.count_nonzero(lags) > _MOST_FAULTS * len(stamps):
            raise table.error(first_row + int(backwards.argmax()) + 1, "time runs backwards")
        stamps = np.maximum.accumulate(stamps)
    steps = np.diff(stamps[:_JUDGED])
    if len(steps) < 8 or np.count_nonzero(steps <= _BATCH_STEP_S) < 0.6 * len(steps):
        return stamps
    mean_step = np.minimum(steps, 1).mean()
    is_batched = np.median(steps) < mean_step / 4 and (np.median(steps) == 0 or (steps > mean_step).mean() > 1 / 64)
    return _spread(stamps, np.append(0, np.flatnonzero(np.diff(stamps) > mean_step) + 1)) if is_batched else stamps


def _spread(stamps: Floats, starts: Indices) -> Floats:
    """Each batch fills the time until the next, unless a gap follows it. The first may have begun late."""
    if len(starts) < 3:
        return stamps
    sizes, begins = np.diff(starts, append=len(stamps)), stamps[starts]
    spans = np.diff(begins, append=np.inf)
    period = np.median((spans / sizes)[1:-1])
    whole = spans < 3 * np.median(spans[1:-1])
    steps = np.where(whole, spans / sizes, np.minimum(period, spans / sizes))
    if whole[0] and steps[0] > period:
        begins[0], steps[0] = begins[1] - sizes[0] * period, period
    batch = np.repeat(np.arange(len(starts)), sizes)
    return np.asarray(begins[batch] + (np.arange(len(stamps)) - starts[batch]) * steps[batch])


def dates_in_seconds(texts: Values) -> Floats:
    """Dates or times of day; NaN for what is neither."""
    import pandas as pd

    def seconds(dates: "pd.Series[str]", **options: Any) -> Floats:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # both orders of day and month are tried
            parsed = pd.to_datetime(dates, utc=True, errors="coerce", **options)
        return np.asarray((parsed - pd.Timestamp(0, tz="UTC")).dt.total_seconds(), float)

    plain = pd.Series(texts, dtype="string").str.strip().str.replace(r"(?<=:\d\d:\d\d)[:,](?=\d+$)", ".", regex=True)
    if plain.str.fullmatch(r"\d+:\d\d(:\d\d)?(\.\d*)?").all():
        hours = plain.str.count(":") == 2
        times = np.asarray(pd.to_timedelta(plain.where(hours, "0:" + plain), errors="coerce").dt.total_seconds(), float)
        turn = 86_400 if hours.any() else 3600
        return np.asarray(times + turn * np.cumsum(np.diff(times, prepend=0) < 60 - turn))
    if plain.str.match(r"\d{4}-").all():
        return seconds(plain.str.replace(r"T(\d\d)\.(\d\d)\.", r"T\1:\2:", regex=True), format="ISO8601")
    # Other forms are slow to parse, so each minute is parsed once.
    within = plain.str.extract(_SECONDS_PART, expand=False).astype(float).fillna(0).to_numpy(float)
    codes, minutes = pd.factorize(plain.str.replace(_SECONDS_PART, "", n=1, regex=True))
    orders = [seconds(pd.Series(minutes), format="mixed", dayfirst=first) for first in (False, True)]
    return np.asarray(min(orders, key=np.ptp)[codes] + within)


def _likely_unit(table: Table, first: float, steps: Floats, rate_hz: float | None, motion: list[Values]) -> str:
    """Nothing, for a column that only counts the rows."""
    if not len(rises := steps[steps > 0]):
        return "s"
    step = float(np.sort(rises)[(len(rises) - 1) // 2]) * len(rises) / np.count_nonzero(steps >= 0)
    if given := [unit for unit in _UNITS if rate_hz and 0.8 < step * SECONDS[unit] * rate_hz < 1.25]:
        return given[0]
    if (steps == 1).mean() > 0.9 and first < _EPOCH_S[0]:
        if rate_hz or not table.titles or not _is_smooth(motion, 10):
            return ""
        warn(f"{table.path}: the time rises by 1 a row, and was taken for ms; if it only counts, give `rate_hz`")
        return "ms"
    plausible = [unit for unit in _UNITS if _PERIODS_S[0] * 0.99 <= step * SECONDS[unit] <= _PERIODS_S[1] * 1.01]
    dated = [unit for unit in _UNITS if _EPOCH_S[0] < first * SECONDS[unit] < _EPOCH_S[1]]
    fast = [unit for unit in _UNITS[1:] if 1 / MAX_RATE_HZ <= step * SECONDS[unit] < _PERIODS_S[0] * 0.99]
    if step < _PERIODS_S[0]:
        return "s"
    if fast and (fast == dated or (not dated and len(steps) >= 1000 and _is_smooth(motion, 20))):
        if fast != dated:
            warn(
                f"{table.path}: the motion is so smooth that the time was taken for {fast[0]}; `rate_hz` corrects that"
            )
        return fast[0]
    if not plausible and not dated:
        raise DataError(
            f"{table.path}: the time rises by {step:g} a row, in an unclear unit; "
            "write it in the header, as in 'time [ms]'"
        )
    return [*plausible, *dated][0]


def _is_smooth(motion: list[Values], rows: int) -> bool:
    """In this many rows, a hand covers much of its range at the usual rates, and little at a kilohertz."""
    values = np.nan_to_num(np.column_stack([each[: 10 * _JUDGED] for each in motion]))
    return len(values) >= 20 * rows and abs(values[rows:] - values[:-rows]).max() < 0.3 * np.ptp(values, axis=0).max()
