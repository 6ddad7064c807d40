"""Native CSV, written as the samples arrive."""

import os
from itertools import count
from pathlib import Path
from types import TracebackType

from warpspot.errors import OutputError
from warpspot.recordings.native import column_title, csv_cell, safe_name
from warpspot.streaming.feed import Item, Sample, SampleFormat

_FLUSH_S = 0.1


class RecordingWriter:
    """It never replaces a file. Lost samples show as a jump in time, and the file ends in a whole row."""

    def __init__(self, path: Path, sample_format: SampleFormat, label: str = "") -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._file = path.open("xb", buffering=0)
        except FileExistsError:
            raise OutputError(f"{path} exists, and a recording is never overwritten") from None
        self.path, self._layout, self._label = path, sample_format, csv_cell(label)
        titles = map(csv_cell, map(column_title, sample_format.channels, sample_format.units))
        self._rows = [",".join(["time", *titles, "label"]) + "\n"]
        self._first: int | None = None

    def __enter__(self) -> "RecordingWriter":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        with self._file:
            self._flush()
        if self._first is None:
            self.path.unlink()  # a header alone would stop the folder from being read

    def take(self, item: Item) -> tuple[()]:
        if isinstance(item, Sample):
            self.write(item)
        return ()

    def write(self, sample: Sample) -> None:
        self._first = sample.number if self._first is None else self._first
        values = ",".join(
            f"{value * scale:.9g}" for value, scale in zip(sample.values, self._layout.scales, strict=True)
        )
        self._rows.append(f"{(sample.number - self._first) / self._layout.rate_hz:.6f},{values},{self._label}\n")
        if len(self._rows) >= _FLUSH_S * self._layout.rate_hz:
            self._flush()

    def _flush(self) -> None:
        content, self._rows = memoryview("".join(self._rows).encode()), []
        whole = self._file.tell()
        try:
            while content:
                content = content[self._file.write(content) :]
        except OSError as error:
            os.truncate(self._file.fileno(), whole)
            raise OutputError(f"{self.path}: {error.strerror}; the samples before that are kept") from None


def next_path(folder: Path, label: str) -> Path:
    """The first unused number in the label's folder."""
    folder = folder / safe_name(label)
    return next(path for number in count(1) if not (path := folder / f"{number:03}.csv").exists())
