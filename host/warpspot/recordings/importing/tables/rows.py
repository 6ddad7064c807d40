"""Reading rows with pandas, and telling them from stray and damaged lines."""

import io
import re
import warnings
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from warpspot.errors import DataError
from warpspot.recordings.importing.tables.layout import NUMBER, Layout, NoRowsError, fields
from warpspot.recordings.importing.tables.table import DAMAGED, STRAY, Table, Values
from warpspot.recordings.vocabulary import is_known, understand

if TYPE_CHECKING:
    import pandas as pd

_MOST_DAMAGED = 0.02  # of the rows; more than that is not the noise of a serial line
_MISSING = ["", "nan", "NaN", "NAN", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "-nan", "ovf", "∞", "-∞"]
_MARKER = re.compile(
    r"\s*-+(\s*[,;\t]\s*-+)+[\s,;]*|\s*-{3,}\s*|\W*(start|end|(gesture|recording|repetition|take|trial)\W*\d+)\W*",
    re.IGNORECASE,
)
# Hexadecimal, or a number with thousands or a unit. A column of these must not pass for text.
_MISPRINTED = r"(?i)0x[\da-f]+|(?=.*\d|ff)[\da-f]{4,}|[-+]?[\d.,\xa0]+ ?[\w/°²]*"


class RowReader:
    def __init__(self, path: str, layout: Layout, worded: list[bool]) -> None:
        self._path, self._layout, self._worded = path, layout, worded
        self._markers: list[int] = []  # this and the next two count rows from the first
        self._stray: list[int] = []
        self._damaged: dict[int, str] = {}

    def read(self, stream: BinaryIO) -> Table:
        layout = self._layout
        stream.seek(layout.offset)
        # Given the path of a large file, pandas reads it on several cores.
        frame = self._parse(stream.name if isinstance(stream, io.BufferedReader) and layout.first_line == 2 else stream)
        if frame is None or not self._is_tidy(frame):
            stream.seek(layout.offset)
            frame = self._parse(io.BytesIO(self._sifted(stream.read())))
        if frame is None:
            raise DataError(f"{self._path}: a quotation mark is never closed")
        columns = self._converted(frame)
        blank = np.flatnonzero(_blank_rows(columns))
        dropped = np.union1d(blank, [*self._stray, *self._damaged]).astype(np.int64)
        kept = np.delete(np.arange(len(frame)), dropped) if len(dropped) else np.arange(len(frame))
        if self._damaged and len(self._damaged) > _MOST_DAMAGED * len(kept) + (
            min(self._damaged) > kept.max(initial=0) > 0
        ):
            raise self._error(min(self._damaged))
        if not len(kept):
            raise NoRowsError(f"{self._path} has no rows of numbers")
        markers = [row for row in self._markers if kept[0] < row < kept[-1]]
        pauses = markers or np.setdiff1d(blank, [*self._stray, *self._damaged])
        breaks = np.unique(np.searchsorted(kept, pauses))
        columns = [each[kept] for each in columns] if len(dropped) else columns
        inside = breaks[(breaks > 0) & (breaks < len(kept))].tolist()
        skipped = {reason: len(rows) for reason, rows in [(STRAY, self._stray), (DAMAGED, self._damaged)] if rows}
        return Table(self._path, layout.titles, columns, kept, layout.first_line, inside, bool(markers), skipped)

    def _parse(self, rows: BinaryIO | str) -> "pd.DataFrame | None":
        import pandas as pd

        layout, worded = self._layout, [*self._worded, False]  # with room for a trailing separator
        missing: Any = {index: [] if own else _MISSING for index, own in enumerate(worded)}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # the cell is named instead
            warnings.simplefilter("error", pd.errors.ParserWarning)
            try:
                return pd.read_csv(
                    rows,
                    sep=r"\s+" if layout.separator == " " else layout.separator,
                    decimal=layout.decimal,
                    names=range(len(worded)),
                    skiprows=layout.first_line - 1 if isinstance(rows, str) else 0,
                    compression=None,
                    index_col=False,
                    dtype=dict.fromkeys(np.flatnonzero(worded).tolist(), object),
                    na_values=missing,
                    keep_default_na=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    encoding_errors="replace",
                )
            except (pd.errors.ParserError, pd.errors.ParserWarning):
                return None

    def _is_tidy(self, frame: "pd.DataFrame") -> bool:
        """Whether no line can have too many fields or too few, and none holds text where numbers belong."""
        numeric = [at for at, text in enumerate(self._layout.texts) if not text and not self._worded[at]]
        if frame.iloc[:, -1].notna().any() or any(frame[at].dtype.kind not in "iuf" for at in numeric):
            return False
        return not numeric or not frame.loc[frame[numeric[-1]].isna(), numeric].notna().any(axis=None)

    def _sifted(self, content: bytes) -> bytes:
        """Each line that cannot be a row is noted, and made blank."""
        separator, width = self._layout.separator, len(self._worded)
        fewest = width - self._worded[-1]
        lines = content.splitlines()
        for row, raw in enumerate(lines):
            if (
                raw.count(separator.encode()) + 1 == width
                and raw[:1].isdigit()
                and b'"' not in raw
                and separator != " "
            ):
                continue
            line = raw.decode("utf-8-sig", "replace")
            cells = fields(line, separator)
            if _MARKER.fullmatch(line):
                self._markers.append(row)
            elif not any(cells) or tuple(cells[:width]) == self._layout.titles:
                pass  # a repeated header parts recordings, as a blank line does
            elif fewest <= len(cells) and not any(cells[width:]) and line.count('"') % 2 == 0:
                lines[row] = raw.rstrip(separator.encode() + b" ")
                continue
            elif 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > len(cells) or (
                len(cells) > width > 1 and separator != " " and NUMBER.fullmatch(cells[0])
            ):
                self._damaged[row] = f"the row has {'more' if len(cells) > width else 'fewer'} fields than the others"
            else:
                self._stray.append(row)
            lines[row] = b""
        return b"\n".join(lines) + b"\n"

    def _converted(self, frame: "pd.DataFrame") -> list[Values]:
        """Each column as numbers or as text. Rows with text among their numbers are noted."""
        import pandas as pd

        understood = understand(self._layout.titles or ())
        columns: list[Values] = []
        faults: dict[int, str] = {}
        for at, worded in enumerate(self._worded):
            cells, column = frame[at], understood[at] if understood else None
            if worded:
                columns.append(cells.to_numpy(object))
                continue
            if cells.dtype.kind in "iuf":
                values = cells.to_numpy(np.float64)
                wrong = np.isinf(values)
            else:
                text = cells.astype("string").str.strip().fillna("")
                plain = text.str.replace("\N{MINUS SIGN}", "-").str.replace(self._layout.decimal, ".")
                values = pd.to_numeric(plain, errors="coerce").to_numpy(np.float64, na_value=np.nan)
                wrong = ~np.isfinite(values) & (text != "").to_numpy(bool)
                sensed = column is not None and column.role == "channel" and is_known(column)
                numeral = (column is None or column.role == "channel") and _are_misprinted(text.head(200))
                if wrong.sum() > np.isfinite(values).sum() and not sensed and not numeral:
                    columns.append(text.to_numpy(object))
                    continue
            for row in np.flatnonzero(wrong)[:100_000].tolist():
                name = repr(column.name) if column else at + 1
                faults.setdefault(
                    row, f"column {name} holds {str(cells.iloc[row]).strip()[:40]!r}, which is not a number"
                )
            columns.append(np.where(wrong, np.nan, values) if wrong.any() else values)
        self._judge(faults, columns)
        return columns

    def _judge(self, faults: dict[int, str], columns: list[Values]) -> None:
        """A row with a wrong cell is line noise in a capture, but in a tidy file it is a mistake to mend."""
        numbers = [each for each in columns if each.dtype == float]
        garbled = {row: cause for row, cause in faults.items() if any(np.isfinite(each[row]) for each in numbers)}
        if len(garbled) < len(faults) and not any(np.isfinite(each).any() for each in numbers):
            garbled = faults
        self._stray += faults.keys() - garbled.keys()
        is_capture = not self._layout.titles or self._stray or self._damaged or self._markers
        self._damaged |= garbled
        if garbled and not is_capture:
            raise self._error(min(garbled))

    def _error(self, row: int) -> DataError:
        return DataError(f"{self._path}, line {row + self._layout.first_line}: {self._damaged[row]}")


def _are_misprinted(cells: "pd.Series[str]") -> bool:
    """The same cell all the way down is rather a device's name."""
    return bool(cells.str[:40].str.fullmatch(_MISPRINTED).mean() > 0.5 and (cells.nunique() > 1 or len(cells) < 3))


def _blank_rows(columns: list[Values]) -> NDArray[np.bool_]:
    blank = np.ones(len(columns[0]), bool)
    for column in columns:
        if column.dtype == float and blank.any():
            blank &= np.isnan(column)
    return blank
