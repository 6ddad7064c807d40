"""The native CSV: an optional time, one column per channel, and optional label and subject."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.labels import is_gesture, label_key
from warpspot.recordings.recording import Floats, Gesture, Recording
from warpspot.recordings.table import Table, read_table
from warpspot.recordings.timing import gap_ends, measure_rate
from warpspot.recordings.units import SECONDS

MIN_RATE_HZ, MAX_RATE_HZ = 1, 20_000

_TIME_NAMES = ("time", "timestamp", "t")
_TEXT_NAMES = ("label", "subject")
RESERVED_NAMES = _TIME_NAMES + _TEXT_NAMES  # which are never channels


def read_native(path: Path, label: str, subject: str | None) -> list[Recording]:
    """One recording per run of a subject. `label` and `subject` stand in for missing columns."""
    table = read_table(path, _TEXT_NAMES)
    columns = {
        name: values
        for name in table.frame.columns
        if name not in RESERVED_NAMES and not name.startswith("#") and (values := table.numbers(name)) is not None
    }
    if not columns:
        raise DataError(f"{path} has no column of samples")
    channels, units = tuple(columns), tuple(table.units[name] for name in columns)
    samples, all_times = np.column_stack(list(columns.values())), _times(table)
    recordings = []
    for person, start, end in _runs(table, "subject", subject or "", 0, len(samples)):
        times = None if all_times is None else all_times[start:end]
        rate_hz = None if times is None else _rate(table, times, start)
        gaps = gap_ends(times, rate_hz).tolist() if times is not None and rate_hz else []
        gestures = tuple(
            Gesture(name, first - start, last - start)
            for name, first, last in _runs(table, "label", label, start, end, gaps)
            if is_gesture(name)
        )
        recordings.append(
            Recording(str(path), channels, units, samples[start:end], rate_hz, times, gestures, person or None)
        )
    return recordings


def native_csv(recording: Recording) -> bytes:
    times = np.arange(len(recording)) / (recording.rate_hz or 1) if recording.times is None else recording.times
    labels = [""] * len(recording)
    for label, start, end in recording.gestures:
        labels[start:end] = [csv_cell(label)] * (end - start)
    rows = [["time", *map(csv_cell, map(column_title, recording.channels, recording.units)), "label"]]
    rows += [
        [*map(str, row), label] for row, label in zip(np.c_[times, recording.samples].tolist(), labels, strict=True)
    ]
    return "".join(",".join(row) + "\n" for row in rows).encode()


def column_title(channel: str, unit: str) -> str:
    return f"{channel} [{unit}]" if unit else channel


def csv_cell(text: str) -> str:
    """Text that stays text. A spreadsheet would run `=1+1`, but not after a space, which reading strips."""
    text = " " + text if text.startswith(("=", "+", "-", "@")) else text
    return text if re.fullmatch(r"(\w[\w \[\]/]*)?", text) else '"' + text.replace('"', '""') + '"'


def _runs(
    table: Table, name: str, default: str, start: int, end: int, breaks: Sequence[int] = ()
) -> Iterator[tuple[str, int, int]]:
    """Each run of equal text in a column, with its first row and the row after it."""
    texts, codes = [default], np.zeros(end - start, np.int64)
    if name in table.frame:
        codes, found = table.frame[name].iloc[start:end].factorize()
        texts = [*(text.strip() for text in found), ""]  # a blank has code -1, which picks the ""
    meanings = np.unique([label_key(text) for text in texts], return_inverse=True)[1][codes]
    for first, last in pairwise(sorted({0, *(np.flatnonzero(np.diff(meanings)) + 1).tolist(), *breaks, len(codes)})):
        yield texts[codes[first]], start + first, start + last


def _times(table: Table) -> Floats | None:
    name = next((name for name in _TIME_NAMES if name in table.frame), None)
    if name is None or (values := table.numbers(name)) is None:
        return None
    if (unit := table.units[name]) not in SECONDS:
        raise DataError(f"{table.path}: {unit!r} is no unit of time; use s, ms, us or ns")
    if np.isnan(values).any():
        raise table.error(int(np.isnan(values).argmax()), "the time is missing")
    return values * SECONDS[unit]


def _rate(table: Table, times: Floats, first_row: int) -> float | None:
    if len(backwards := np.flatnonzero(np.diff(times) < 0)):
        raise table.error(first_row + backwards[0] + 1, "time runs backwards; keep one recording per file")
    rate_hz = measure_rate(times)
    if len(times) > 1 and not (rate_hz and MIN_RATE_HZ < rate_hz <= MAX_RATE_HZ):
        raise DataError(
            f"{table.path}: read as seconds, the time column gives {rate_hz or 0:g} samples a second; "
            "if it has another unit, write it in the header, as in 'time [ms]'"
        )
    return rate_hz
