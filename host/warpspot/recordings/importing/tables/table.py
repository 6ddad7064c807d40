"""Columns of numbers or text, with the lines that they came from."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from warpspot.errors import DataError
from warpspot.recordings.recording import Indices

Values = NDArray[Any]  # floats with NaN for blanks, or strings as objects

STRAY, DAMAGED = "not a row of the table", "cut short or garbled"


@dataclass(frozen=True, eq=False)
class Table:
    path: str
    titles: tuple[str, ...] | None
    columns: list[Values]
    lines: Indices  # of each row, counted from the first
    first_line: int = 1
    breaks: list[int] = field(default_factory=list)  # the rows that follow blank lines or markers
    marked: bool = False  # the breaks are markers, which leave no doubt
    skipped: dict[str, int] = field(default_factory=dict)

    def error(self, row: int, cause: str) -> DataError:
        return DataError(f"{self.path}, line {self.first_line + self.lines[row]}: {cause}")
