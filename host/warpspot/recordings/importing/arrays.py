"""Arrays and data frames become recordings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from warpspot.errors import DataError
from warpspot.recordings.importing.tables.headless import check_upright, keeps_rising
from warpspot.recordings.importing.tables.sheet import Sheet
from warpspot.recordings.importing.tables.table import Table, Values
from warpspot.recordings.recording import Recording
from warpspot.recordings.vocabulary import WORDED, nameless_channels, understand


def read_in_memory(number: int, source: Any, rate_hz: float | None) -> list[Recording]:
    """A data frame, or an array with a row for each sample."""
    if hasattr(source, "columns") or getattr(getattr(source, "dtype", None), "names", None):
        return Sheet(frame_table(f"data frame {number}", source), given_rate_hz=rate_hz).recordings([])
    path = f"array {number}"
    try:
        recording = from_array(path, np.ma.filled(np.ma.asarray(source, float), np.nan))
    except (TypeError, ValueError) as error:
        raise DataError(f"{path} is not a table of numbers: {error}") from None
    rows, width = recording.samples.shape
    check_upright(path, rows, width)
    if width in (4, 7, 10) and keeps_rising(recording.samples[:, 0], sure=False):
        return Sheet(Table(path, None, list(recording.samples.T), np.arange(rows)), given_rate_hz=rate_hz).recordings(
            []
        )
    return [recording]


def from_array(path: str, values: ArrayLike, titles: Sequence[str] | None = None) -> Recording:
    """A row for each sample."""
    samples = np.asarray(values, float)
    samples = samples[:, None] if samples.ndim == 1 else samples
    if samples.ndim != 2 or not samples.size or np.isinf(samples).any() or (titles and len(titles) != samples.shape[1]):
        raise DataError(f"{path} must have a row of finite numbers for each sample, with one for each channel")
    if titles:
        return Sheet(Table(path, tuple(titles), list(samples.T), np.arange(len(samples)))).recordings([])[0]
    return Recording(path, nameless_channels(samples.shape[1]), ("",) * samples.shape[1], samples, None)


def frame_table(path: str, columns: Any) -> Table:
    """From anything that pandas takes for a data frame. An index of times counts as a column."""
    import pandas as pd

    frame = pd.DataFrame(columns)
    if frame.empty:
        raise DataError(f"{path} has no rows of numbers")
    if any(frame.index.names) or frame.index.dtype.kind in "mM":
        index = frame.index.to_frame(index=False).rename(columns={0: "time" if frame.index.nlevels == 1 else "index"})
        frame = pd.concat([index.drop(columns=frame.columns, errors="ignore"), frame.reset_index(drop=True)], axis=1)
    columns = [frame.iloc[:, at] for at in range(frame.shape[1])]
    titles = tuple(f"{each.name} [s]" if each.dtype.kind == "m" else str(each.name) for each in columns)
    named = frame.columns.dtype.kind != "i"

    def values(column: "pd.Series[Any]", role: str) -> Values:
        if column.dtype.kind == "m":
            return np.asarray(column.dt.total_seconds(), float)
        if role not in WORDED and column.dtype.kind != "M":
            numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
            wrong = ~np.isfinite(numbers) & column.notna().to_numpy()
            if not wrong.any():
                return numbers
            if column.dtype.kind == "f" or wrong.mean() < 0.5:
                row = int(wrong.argmax())
                raise DataError(f"{path}, row {row}: {column.name!r} holds '{column.iloc[row]}', which is not a number")
        return column.convert_dtypes().astype("string").fillna("").to_numpy(object)

    cells = [values(column, own.role) for column, own in zip(columns, understand(titles), strict=True)]
    return Table(path, titles if named else None, cells, np.arange(len(frame)) + 1)
