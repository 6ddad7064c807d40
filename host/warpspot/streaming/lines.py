"""Boards that only print numbers, in any of the forms that a terminal's capture may have."""

import math
import re
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from warpspot.device.link import PATIENCE_S, Link
from warpspot.errors import DataError, DeviceError
from warpspot.recordings.importing.tables.captures import Assembler, LineKind, parsed, undecorated, usual_titles
from warpspot.recordings.importing.tables.headless import keeps_rising
from warpspot.recordings.units import given_units
from warpspot.recordings.vocabulary import nameless_channels, understand
from warpspot.streaming.feed import Item, Notice, Restart, Sample, SampleFormat, SourceOptions

MEASURING_S = 2.0

_LONGEST_LINE = 4096
_BACKLOG_S = 0.3  # lines that waited in a buffer come at once, and say nothing of the rate
_GAP_S = 1.5
_RATE_SLACK = 0.05
_JUDGED, _AGREEING = 30, 6  # lines


class Line(NamedTuple):
    arrived: float
    text: str
    kind: LineKind  # empty if it is garbled
    values: list[str]


class LineReader:
    def __init__(self) -> None:
        self._unfinished = b""
        self._begun = False

    def feed(self, chunk: bytes) -> list[Line]:
        *pieces, unfinished = re.split(rb"[\r\n]+", self._unfinished + chunk)
        self._unfinished = unfinished[:_LONGEST_LINE]
        if pieces and not self._begun:  # the port may have opened in mid-line
            pieces, self._begun = pieces[1:], True
        arrived, texts = time.monotonic(), filter(None, map(undecorated, pieces))
        return [
            Line(arrived, each, *(((), []) if re.search("[\0-\b\ufffd]", each) else parsed(each))) for each in texts
        ]


def sample_lines(lines: Sequence[Line]) -> dict[LineKind, list[str]]:
    """The kinds of line that make a sample, with their values' titles, once enough recent lines agree."""
    # A word and a number or two is rather a message.
    texts = [
        each.text for each in lines[-_JUDGED:] if each.values and (not each.kind[0] or each.kind[1] or each.kind[3:])
    ]
    return usual_titles(texts, _AGREEING) if texts else {}


class LineFeed:
    def __init__(
        self, link: Link, reader: LineReader, lines: list[Line], reconnect: Callable[[], Link], options: SourceOptions
    ) -> None:
        self._link, self._reader, self._reconnect = link, reader, reconnect
        titles = sample_lines(lines)
        self._assembler = Assembler(list(titles))
        self._waiting = deque(lines[next(at for at, each in enumerate(lines) if each.kind == next(iter(titles))) :])
        printed, given = [title for own in titles.values() for title in own], options.get("channels")
        if given and len(given) != len(printed):
            raise DataError(f"the board prints {len(printed)} numbers a line, and `channels` names {len(given)}")
        self._notices: list[Notice] = []
        arrivals, samples = self._listen(options.get("rate_hz"))
        named, numbers = bool(given) or all(printed), np.array([list(map(_number, each)) for each in samples])
        # A column that keeps rising is a clock or a counter, and one of words is no channel either.
        moving = [at for at, each in enumerate(numbers.T) if not np.isnan(each).all()]
        clocks = [at for at in moving if keeps_rising(numbers[:, at], sure=len(moving) % 3 == 1 and at == moving[0])]
        moving = [at for at in moving if at not in clocks[: len(moving) % 3 if len(moving) > 3 else 0]]
        columns = understand(tuple(given or printed)) if named else understand(nameless_channels(len(moving)))
        found = {at: columns[at if named else index] for index, at in enumerate(moving)}
        self._columns = [at for at, each in found.items() if each.role == "channel"]
        names = tuple(found[at].name for at in self._columns)
        if len(set(names)) < len(names):
            raise DataError(f"the board's columns are {', '.join(names)}; name each once with `channels`")
        pairs = zip(self._columns, given_units(names, options.get("unit")), strict=True)
        units, rate_hz = (
            tuple(found[at].unit or unit for at, unit in pairs),
            self._rate(arrivals, options.get("rate_hz")),
        )
        self.sample_format = SampleFormat(
            names, units, (1,) * len(names), rate_hz, None, named, numbers[:, self._columns]
        )

    def __iter__(self) -> Iterator[Item]:
        yield from self._notices
        number, heard_at, complained = 0, self._waiting[0].arrived, False
        while True:
            if not self._waiting:
                listening_since, link = time.monotonic(), self._link
                while not self._waiting:
                    if time.monotonic() - listening_since > PATIENCE_S * (1 if link is self._link else 2):
                        raise DeviceError(f"no sample for {PATIENCE_S} s")
                    yield from self._read()
                if (silence := self._waiting[0].arrived - listening_since) > _GAP_S or link is not self._link:
                    number += round(silence * self.sample_format.rate_hz)
                    yield Restart()
            line = self._waiting.popleft()
            if line.kind in self._assembler.kinds:
                cells, abandoned = self._assembler.take(line.kind, line.values)
                number += abandoned > 0
                if not cells:
                    continue
                if all(map(math.isfinite, values := [_number(cells[at]) for at in self._columns])):
                    yield Sample(number, values)
                    number, heard_at = number + 1, line.arrived
                    continue
            if line.arrived - heard_at > PATIENCE_S:
                raise DeviceError(f"no sample for {PATIENCE_S} s, only lines like {line.text[:60]!r}")
            if not complained or line.text.lstrip("<").lower().startswith("err"):
                yield Notice(f"skipped a line that is not a sample: {line.text[:60]!r}")
                complained = True
            is_damaged = any(map(str.isdigit, line.text))  # and not a message
            number += is_damaged and (len(self._assembler.kinds) == 1 or line.kind in self._assembler.kinds)

    def _read(self) -> Iterator[Notice]:
        try:
            self._waiting += self._reader.feed(self._link.read(gather=True))
        except DeviceError as error:
            yield Notice(f"{error}; connecting again")
            self._link, self._reader = self._reconnect(), LineReader()

    def _listen(self, given_hz: float | None) -> tuple[list[float], list[list[str]]]:
        """When the samples of the next seconds arrive, and the values of all so far. They all stay waiting."""
        began = time.monotonic() + _BACKLOG_S
        with suppress(*[DeviceError] * bool(given_hz)):  # with a rate given, the stream deals with that in its turn
            while time.monotonic() < began + MEASURING_S:
                self._waiting += self._reader.feed(self._link.read(gather=True))
        assembler = Assembler(self._assembler.kinds)
        taken = [
            (each, assembler.take(each.kind, each.values)[0]) for each in self._waiting if each.kind in assembler.kinds
        ]
        return [each.arrived for each, own in taken if own and each.arrived > began], [own for _, own in taken if own]

    def _rate(self, arrivals: list[float], given_hz: float | None) -> float:
        """As a file's clock does, a steady measured rate wins over a given one."""
        if len(arrivals) < 3 or arrivals[-1] - arrivals[0] <= (0.8 * MEASURING_S if given_hz else 0):
            if not given_hz:
                raise DeviceError("the board prints too few lines to measure its rate; give `rate_hz`")
            return given_hz
        rate_hz = float(f"{1 / statistics.linear_regression(range(len(arrivals)), arrivals).slope:.4g}")
        if given_hz and abs(rate_hz / given_hz - 1) < _RATE_SLACK:
            return given_hz
        if given_hz:
            self._notices.append(
                Notice(f"the board prints {rate_hz:.3g} samples a second, and that counts, not `rate_hz`")
            )
        return rate_hz


def _number(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    return math.nan
