"""Delimited text becomes a data frame, however a spreadsheet or a person saved it."""

import csv
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from warpspot.errors import DataError
from warpspot.recordings.recording import Floats
from warpspot.recordings.units import SECONDS, UNITS, standard_spelling

MAX_BYTES = 4 * 2**30
MAX_COLUMNS = 1024

_HEAD_CHARACTERS = 2**18
_HEAD_LINES = 200
_SEPARATORS = "\t;|, "  # a comma is also a decimal sign, so the unmistakable ones go first
_MISSING = ["", "nan", "NaN", "NAN", "NA", "N/A", "n/a", "#N/A", "null", "NULL"]
_SURPLUS = "the row has more fields than the header"
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_NAME_AND_UNIT = re.compile(r"^(.*?)\s*(?:[\[(](.*)[\])])?$", re.DOTALL)


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    header_line: int  # counted from 1
    header: list[str]


@dataclass(frozen=True)
class Table:
    path: Path
    layout: Layout
    frame: pd.DataFrame  # columns under lower-case names; the index counts rows below the header
    units: dict[str, str]

    def error(self, position: int, cause: str) -> DataError:
        line = self.layout.header_line + 1 + self.frame.index[position]
        return DataError(f"{self.path}, line {line}: {cause}")

    def numbers(self, name: str) -> Floats | None:
        """A column's values with NaN for blanks, or None if it holds no number at all."""
        column = self.frame[name]
        if column.dtype.kind in "iuf":
            values = column.to_numpy(np.float64)
            wrong = np.isinf(values)
        else:
            text = column.astype("string").str.strip()
            plain = text.str.replace(self.layout.decimal, ".").str.replace("\N{MINUS SIGN}", "-")
            values = pd.to_numeric(plain, errors="coerce").to_numpy(np.float64, na_value=np.nan)
            wrong = ~np.isfinite(values) & (text.fillna("") != "").to_numpy(bool)
            if np.isnan(values).all() and text.str.match(r"[-+]?\d").any():
                raise self._not_a_number(name, int(wrong.argmax()))
        if np.isnan(values).all():
            return None
        if wrong.any():
            raise self._not_a_number(name, int(wrong.argmax()))
        return values

    def _not_a_number(self, name: str, position: int) -> DataError:
        value = str(self.frame[name].iloc[position])
        return self.error(position, f"column {name!r} holds {value[:40]!r}, which is not a number")


def read_table(path: Path, text_columns: Collection[str]) -> Table:
    if path.stat().st_size > MAX_BYTES:
        raise DataError(f"{path} is larger than the limit of {MAX_BYTES // 2**30} GiB; split it")
    try:
        layout = _find_layout(path)
        columns = _name_columns(path, layout)
        frame = _read_rows(path, layout, [name for name, _ in columns], text_columns)
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8 text; save it as CSV in UTF-8") from None
    except csv.Error as error:
        raise DataError(f"{path} is not a table: {error}") from None
    table = Table(path, layout, frame, dict(columns))
    if len(surplus := np.flatnonzero(frame.pop("").notna())):
        raise table.error(surplus[0], _SURPLUS)
    if frame.empty:
        raise DataError(f"{path} has a header but no samples")
    return table


def _find_layout(path: Path) -> Layout:
    with path.open(encoding="utf-8-sig") as file:
        lines = file.read(_HEAD_CHARACTERS).split("\n")[:_HEAD_LINES]
    if not any(line.strip() for line in lines):
        raise DataError(f"{path} is empty")
    layouts = [layout for separator in _SEPARATORS for layout in islice(_layouts(lines, separator), 1)]
    if not layouts:
        raise DataError(f"{path} has no header row, such as 'time,ax,ay,az', followed by rows of numbers")
    # Splitting at spaces also cuts up names and titles, so it is the last resort.
    return max(layouts, key=lambda layout: 1.5 * (len(layout.header) > 1) - (layout.separator == " "))


def _layouts(lines: list[str], separator: str) -> Iterator[Layout]:
    """Each row of names that stands above a row of numbers, when lines are split at `separator`."""
    rows = [
        [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        for line in lines
    ]
    filled = [(number, row) for number, row in enumerate(rows, 1) if any(row)]
    counts = [sum(bool(_NUMBER.fullmatch(field)) for field in row) for _, row in filled]
    for index, (number, row) in enumerate(filled):
        below = counts[index + 1 : index + 4]
        if counts[index] == 0 and below and below[0] > 0 and 2 * max(below) >= sum(map(bool, row)) - 2:
            fields = (field for _, later in filled[index + 1 :] for field in later)
            comma = any("," in field and _NUMBER.fullmatch(field) for field in fields)
            if len(row) > 1 or (separator == "," and len(filled[index + 1][1]) == 1):
                header = _with_units(filled[index - 1][1], row) if index else row
                yield Layout(separator, "," if comma and separator != "," else ".", number, header)


def _with_units(above: list[str], row: list[str]) -> list[str]:
    """The header, which is `row` unless that only gives units to the names above it."""
    units = [field.strip("[]()") for field in row]
    if len(above) == len(row) and all(standard_spelling(unit) in UNITS.keys() | SECONDS for unit in units):
        return [f"{_name_and_unit(name)[0]} [{unit}]" for name, unit in zip(above, units, strict=True)]
    return row


def _name_columns(path: Path, layout: Layout) -> list[tuple[str, str]]:
    """A name and a unit for each column. A nameless column, such as a row index, is `#position`."""
    if len(layout.header) > MAX_COLUMNS:
        raise DataError(f"{path} has {len(layout.header)} columns; the limit is {MAX_COLUMNS}")
    columns: dict[str, str] = {}
    for position, title in enumerate(layout.header, 1):
        name, unit = _name_and_unit(title)
        name = name or f"#{position}"
        if name in columns:
            raise DataError(f"{path}, line {layout.header_line}: two columns are named {name!r}")
        columns[name] = unit
    return list(columns.items())


def _name_and_unit(title: str) -> tuple[str, str]:
    name, unit = _NAME_AND_UNIT.findall(title.lstrip("# "))[0]
    return name.lower(), standard_spelling(unit)


def _read_rows(path: Path, layout: Layout, names: list[str], text_columns: Collection[str]) -> pd.DataFrame:
    names = [*names, ""]  # room for a trailing separator
    with path.open(encoding="utf-8-sig") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # Table.numbers names the cell instead
        warnings.simplefilter("error", pd.errors.ParserWarning)
        for _ in range(layout.header_line):
            file.readline()
        try:
            frame = pd.read_csv(
                file,
                sep=layout.separator,
                decimal=layout.decimal,
                names=names,
                index_col=False,
                dtype=dict.fromkeys(text_columns, "str"),
                na_values={name: [""] if name in text_columns else _MISSING for name in names},
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            if "inside string" in str(error):
                raise DataError(f"{path}: a quotation mark is never closed") from None
            row = re.search(r"fields in line (\d+)", str(error))
            line = layout.header_line + (int(row[1]) if row else 1)
            raise DataError(f"{path}, line {line}: {_SURPLUS}") from None
    return frame.dropna(how="all")
