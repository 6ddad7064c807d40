"""A table's columns become channels, time, labels and subjects."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.importing.tables.clocks import Clock, fineness, read_clock, restarts, sampling_times
from warpspot.recordings.importing.tables.headless import guess_columns, is_code
from warpspot.recordings.importing.tables.layout import NoRowsError
from warpspot.recordings.importing.tables.table import Table, Values
from warpspot.recordings.labels import is_gesture, label_key
from warpspot.recordings.recording import Floats, Gesture, Notes, Recording
from warpspot.recordings.timing import MAX_RATE_HZ, MIN_RATE_HZ, gap_ends, measure_rate
from warpspot.recordings.units import SECONDS
from warpspot.recordings.vocabulary import Role, sensor_in, standard_order, understand

_ID = re.compile(r"id|sample[ _]?(id|no|number)?")
_JUDGED = 200  # rows
_MOST_SKEW_S = 0.1
_ONE_SENSOR = "save each sensor in a file of its own, such as accelerometer.csv and gyroscope.csv"

_Run = tuple[str, int, int]  # a text, its first row, and the row after its last


class Sheet:
    """A table, understood. `sensor` is the prefix for bare x, y and z."""

    def __init__(self, table: Table, sensor: str = "", given_rate_hz: float | None = None) -> None:
        self.table, self._given_rate_hz = table, given_rate_hz
        self._columns = understand(table.titles, sensor) if table.titles else guess_columns(table, sensor)
        self._taken: dict[int, str] = {}
        self._channels = self._find_channels()
        self._check_one_sensor()
        self.clock = self._clock()
        self._rows = len(self.clock.seconds if self.clock else table.lines)
        self._labels, self._subjects = self._first("label"), self._first("subject")
        self._repetitions = self._first("repetition")

    @property
    def labelled(self) -> bool:
        return self._labels is not None

    def label_changes(self) -> set[int]:
        return {start for _, start, _ in self._runs(self._labels, 0, self._rows)} - {0}

    def recordings(self, breaks: list[int]) -> list[Recording]:
        """One for each run of a subject or a repetition. They also part at `breaks`, and where time starts again."""
        table, channels, rows = self.table, self._channels, self._rows
        samples = np.array([table.columns[at] for at in channels]).T
        names, units = (tuple(self._columns[at][part] for at in channels) for part in (1, 2))
        runs = [*self._runs(self._subjects, 0, rows), *self._runs(self._repetitions, 0, rows)]
        edges = {0, rows, *(row for row in breaks if row < rows), *(start for _, start, _ in runs)}
        notes, recordings = self._notes(), []
        for start, end in pairwise(sorted(edges.union(restarts(self.clock.seconds) if self.clock else ()))):
            times = sampling_times(table, self.clock.seconds[start:end], start) if self.clock else None
            rate_hz = None if times is None else self._rate(times)
            gaps = gap_ends(times, rate_hz).tolist() if times is not None and rate_hz and self.labelled else []
            spans = self._runs(self._labels, start, end, gaps)
            gestures = tuple(
                Gesture(label, first - start, last - start) for label, first, last in spans if is_gesture(label)
            )
            subject = None if self._subjects is None else str(self._subjects[start]).strip() or None
            idle = None if gestures else next(self._runs(self._labels, start, end), [""])[0] or None
            recordings.append(
                Recording(
                    table.path, names, units, samples[start:end], rate_hz, times, gestures, subject, False, idle, notes
                )
            )
        return recordings

    def _first(self, role: Role) -> Values | None:
        """The column named after the role, or else one of names rather than of codes."""
        values = self.table.columns
        found = [at for at, column in enumerate(self._columns) if column.role == role and not _is_measured(values[at])]
        if role == "repetition" and not found:  # a "sample" is a row to some, and an example to others
            found = [at for at, each in enumerate(self._columns) if _ID.fullmatch(each.name) and is_code(values[at])]
        if not found:
            return None
        at = min(found, key=lambda at: (self._columns[at].name != role, str(values[at][0]).isdigit()))
        self._taken[at] = role
        return values[at].astype(int).astype(str).astype(object) if values[at].dtype == float else values[at]

    def _clock(self) -> Clock | None:
        """The finest that runs. Among equals, the first of numbers."""
        columns, values = self._columns, self.table.columns
        clocks = [at for at, column in enumerate(columns) if column.role == "time" and not _is_blank(values[at])]
        if len(clocks) > 1:
            self._check_in_step([at for at in clocks if values[at].dtype == float and columns[at].unit in SECONDS])
            clocks.sort(key=lambda at: (-fineness(values[at]), values[at].dtype != float))
        motion = [values[at] for at in self._channels[:3]]
        for at in clocks:
            if clock := read_clock(self.table, values[at], columns[at].unit, self._given_rate_hz, motion):
                self._taken[at] = f"time in {clock.unit}"
                return clock
        return None

    def _check_in_step(self, clocks: list[int]) -> None:
        """Sensors side by side, each with a clock of its own, may have different times in one row."""
        for first, second in pairwise(clocks):
            unit = self._columns[first].unit
            if unit and unit == self._columns[second].unit and first < max(self._channels) > second > first + 1:
                offsets = (self.table.columns[second] - self.table.columns[first]) * SECONDS[unit]
                if (apart := np.abs(offsets - offsets[0]) > _MOST_SKEW_S).any():
                    cause = f"the clocks {self._columns[first].name!r} and {self._columns[second].name!r} disagree"
                    raise self.table.error(int(apart.argmax()), f"{cause}; {_ONE_SENSOR}")

    def _check_one_sensor(self) -> None:
        for values in self.table.columns:
            texts = set(values[:_JUDGED]) if values.dtype == object else set()
            sensors = {sensor_in(str(text))[0] for text in texts} - {""} if 1 < len(texts) < 20 else set()
            if len(sensors) > 1 and fineness(values[:_JUDGED]) > 0.1:
                raise DataError(f"{self.table.path}: the rows belong to several sensors in turn; {_ONE_SENSOR}")

    def _find_channels(self) -> list[int]:
        columns, values = self._columns, self.table.columns
        numeric = [at for at, each in enumerate(columns) if each.role == "channel" and values[at].dtype == float]
        found = [at for at in numeric if not _is_blank(values[at])]
        names = [columns[at].name for at in found]
        if not found:
            raise NoRowsError(f"{self.table.path} has no column of samples")
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise DataError(f"{self.table.path}: two columns are named {twice!r}")
        self._taken |= {
            at: f"channel {columns[at].name}" + f" in {columns[at].unit}" * bool(columns[at].unit) for at in found
        }
        return [found[index] for index in standard_order(names)]

    def _notes(self) -> Notes:
        titles = self.table.titles or [""] * len(self._columns)
        unused = {"channel": "text or blank", "time": "another clock, or a counter", "copy": "raw counts"}
        untimed = len(self.table.lines) - self._rows
        uses = {
            title or f"column {at + 1}": self._taken.get(at) or f"not used: {unused.get(column.role, column.role)}"
            for at, (title, column) in enumerate(zip(titles, self._columns, strict=True))
        }
        return Notes(uses, self.table.skipped | ({"without a time": untimed} if untimed else {}))

    def _rate(self, times: Floats) -> float | None:
        rate_hz = measure_rate(times)
        if len(times) > 1 and not (rate_hz and MIN_RATE_HZ < rate_hz <= MAX_RATE_HZ):
            raise DataError(
                f"{self.table.path}: the time column gives {rate_hz or 0:g} samples a second; "
                "if it has another unit, write it in the header, as in 'time [ms]'"
            )
        return rate_hz

    def _runs(self, texts: Values | None, start: int, end: int, breaks: list[int] | None = None) -> Iterator[_Run]:
        """Each run of text that means the same. It also ends at `breaks`, which count from `start`."""
        if texts is None:
            return
        own, forced = texts[start:end], set(breaks or ())
        firsts = sorted({0, *(np.flatnonzero(own[1:] != own[:-1]) + 1).tolist(), *forced})
        words = {first: text.strip() if isinstance(text := own[first], str) else "" for first in firsts}
        if garbled := [first for first in firsts if "\ufffd" in words[first]]:
            raise self.table.error(start + garbled[0], "the text is not UTF-8; save the file as CSV in UTF-8")
        changes = [b for a, b in pairwise(firsts) if b in forced or label_key(words[a]) != label_key(words[b])]
        for first, last in pairwise([0, *changes, len(own)]):
            yield words[first], start + first, start + last


def _is_measured(values: Values) -> bool:
    """As in a column named `movement` that holds its strength."""
    return bool(re.fullmatch(r"-?\d*\.\d+", str(values[0]))) and len(set(values[:_JUDGED])) > _JUDGED / 4


def _is_blank(values: Values) -> bool:
    return bool(values.dtype == float and np.isnan(values[0]) and np.isnan(values).all())
