"""What the columns of a table without a header are, judged by their values."""

import re

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.importing.tables.layout import NoRowsError
from warpspot.recordings.importing.tables.table import Table, Values
from warpspot.recordings.recording import Floats
from warpspot.recordings.vocabulary import Column, Role, nameless_channels, sensor_in

_SHORTEST_RUN = 8  # rows of one label, on average
_WIDE = 32  # columns
_TIME = re.compile(r"[-\d/. T]*\d:\d\d[-+\d:., APMZ]*")
_TAG = re.compile(r"[^\w\s-].*|.*[:=]|imu|data|raw", re.IGNORECASE)  # a sketch's mark on each row


def guess_columns(table: Table, sensor: str) -> tuple[Column, ...]:
    """Columns that keep rising are clocks. A lone one of text is the label, as are class numbers beside the axes."""
    columns = table.columns
    check_upright(table.path, len(table.lines), len(columns))
    numeric = [at for at, values in enumerate(columns) if values.dtype == float]
    texts = [at for at in range(len(columns)) if at not in numeric]
    if texts and len(numeric) < 3 and len(table.lines) < _SHORTEST_RUN:
        raise NoRowsError(f"{table.path} has no rows of numbers")
    clocks = [at for at in numeric if keeps_rising(columns[at], sure=len(numeric) % 3 == 1 and at == numeric[0])]
    roles: dict[int, Role] = dict.fromkeys(clocks[: len(numeric) - 1], "time")
    roles |= {at: "time" for at in texts if _TIME.fullmatch(columns[at][0])}
    numeric, texts = ([at for at in own if at not in roles] for own in (numeric, texts))
    for at in texts:
        _check_words(table, at)
    roles |= _codes(columns, numeric) if not texts else {}
    if len(texts) == 1 and not _is_tag(columns[texts[0]]):
        roles[texts[0]] = "label"
    channels = [at for at in numeric if at not in roles]
    names = dict(zip(channels, nameless_channels(len(channels), sensor), strict=True))
    return tuple(Column(roles.get(at, "channel"), names.get(at, ""), "") for at in range(len(columns)))


def check_upright(path: str, rows: int, columns: int) -> None:
    if columns > max(rows, _WIDE):
        raise DataError(f"{path} has {rows} rows of {columns} columns; it needs a row for each sample, so transpose it")


def keeps_rising(values: Floats, sure: bool) -> bool:
    """A clock's steps are even, which no slow tilt matches for long."""
    if len(values) < (3 if sure else 30) or not values[0] <= values[1] <= values[2]:
        return False
    steps = np.diff(values[:10_000])
    return bool((steps > 0).mean() > 0.95 and (sure or np.percentile(steps, 80) < 1.5 * np.percentile(steps, 20)))


def is_code(values: Values) -> bool:
    """Whether these are whole numbers that change, but only after long runs."""
    if values.dtype != float or not 0 < _changes(values) < len(values) / _SHORTEST_RUN:
        return False
    return bool((values >= 0).all() and (values % 1 == 0).all())


def _changes(values: Values) -> int:
    return int(np.count_nonzero(values[1:] != values[:-1]))


def _codes(columns: list[Values], numeric: list[int]) -> dict[int, Role]:
    """GRT writes the class first, after the number of the series if there is one. Sketches write it last."""
    if len(numeric) < 4 or len(numeric) % 3 == 0:
        return {}
    first, second, *_, last = numeric
    if len(numeric) % 3 == 2:
        return {first: "repetition", second: "label"} if is_code(columns[first]) and is_code(columns[second]) else {}
    codes = [at for at in (first, last) if is_code(columns[at]) and columns[at].max() < 100]
    return {codes[0]: "label"} if len(codes) == 1 else {}


def _is_tag(texts: Values) -> bool:
    first = texts[0]
    return len(first) > 1 and bool(_TAG.fullmatch(first) or sensor_in(first)[0]) and not _changes(texts)


def _check_words(table: Table, at: int) -> None:
    """Text that is new in most rows is no label. It hides a channel, or tells several sensors apart."""
    texts = table.columns[at]
    if _changes(texts) > max(_SHORTEST_RUN, len(texts) / 2):
        raise table.error(
            0, f"column {at + 1} holds {texts[0][:40]!r} and other text that is neither a number nor a label"
        )
