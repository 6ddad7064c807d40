"""How delimited text is laid out, judged from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from warpspot.errors import DataError
from warpspot.recordings.units import SECONDS, UNITS, standard_spelling
from warpspot.recordings.vocabulary import is_known, understand

MAX_COLUMNS = 1024
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")

_HEAD_LINES = 400
_SEPARATORS = "\t;|, "  # a comma is also a decimal sign, so the unmistakable ones go first
# Also with thousands, to be refused by name.
_NUMERAL = re.compile(rf"{NUMBER.pattern}|[-+]?\d{{1,3}}([.,\xa0]\d{{3}})+[.,]\d+|0[xX][\dA-Fa-f]+")
_THOUSANDS = re.compile(rb"[1-9]\d{0,2},\d{3}")
_PLAIN_DECIMAL = re.compile(rb"(?<![\d:])0[.,]\d|\d[.,](\d\d?|\d{4,})[\s;|]|\d[eE]")  # such as no thousands give
_CHATTER = re.compile(r"[:=!]|\.\.\.")
_NO_DIGITS = bytes(range(256)).translate(None, b"0123456789")
_WORD = re.compile(r'"[^"]*"|[^\s\[(]+(?:\s*[\[(][^\])]*[\])])?|\S+')


class NoRowsError(DataError):
    """The file holds no samples. In a folder, such a file is passed over."""


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    titles: tuple[str, ...] | None
    texts: tuple[bool, ...]  # for each column, whether a usual row has text there
    offset: int  # of the first row, in bytes
    first_line: int  # its number, counted from 1
    preamble: int  # lines of text above the header


def fields(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [word.strip('"') for word in _WORD.findall(line)]
    quoted = csv.reader([line], delimiter=separator, skipinitialspace=True) if '"' in line else None
    cells = next(quoted, []) if quoted else line.split(separator)
    return [cell.strip() for cell in cells]


def find_layout(path: str, head: bytes) -> Layout:
    raw = head.splitlines(keepends=True)[:_HEAD_LINES]
    if not head.strip():
        raise NoRowsError(f"{path} is empty")
    if 10 * (len(head) - len(head.translate(None, bytes(range(8))))) > len(head) or head.startswith((b"PK\3", b"\x89")):
        raise DataError(f"{path} is not UTF-8 text; save it as CSV in UTF-8")

    def line(index: int) -> str:
        return raw[index].decode("utf-8-sig", "replace").rstrip("\r\n")[: 100 * MAX_COLUMNS]

    # Lines that differ only in their digits are of one kind, and the commonest kinds are the rows.
    sampled = [index for index in range(0, len(raw), len(raw) // 24 + 1) if raw[index].strip(_NO_DIGITS)]
    sampled = sampled if len(sampled) > 12 else [index for index, each in enumerate(raw) if each.strip(_NO_DIGITS)]
    kinds = [raw[index].translate(None, b"-+.0123456789") for index in sampled]
    latest = dict(zip(kinds, sampled, strict=True))
    ranked = sorted(Counter(kinds).items(), key=lambda pair: (-pair[1], -latest[pair[0]]))
    rows = ((latest[kind], _separator(line(latest[kind]))) for kind, _ in ranked[:5])
    usual, separator = next((pair for pair in rows if pair[1]), (0, ""))
    if not separator:
        raise NoRowsError(f"{path} has no rows of numbers")
    row = fields(line(usual), separator)
    if len(row) > MAX_COLUMNS:
        raise DataError(f"{path} has {len(row)} columns; the limit is {MAX_COLUMNS}")

    titles, first = _find_header(path, (fields(line(index), separator) for index in range(usual + 1)), row)
    if not titles and _begins_inside_a_number(raw[first : first + 20]):
        first += 1
    if separator != "," and not _PLAIN_DECIMAL.search(b"".join(raw[first:])):
        _check_no_thousands(path, first + 1, [fields(line(index), separator) for index in range(first, len(raw))])
    width = len(_filled(titles) if titles else _filled(row))
    texts = tuple(
        bool(cell) and not NUMBER.fullmatch(cell) and cell.lower() != "nan" for cell in (row + [""] * width)[:width]
    )
    offset, preamble = sum(map(len, raw[:first])), sum(bool(each.strip()) for each in raw[:first]) - bool(titles)
    header = tuple(titles[:width]) if titles else None
    return Layout(separator, _decimal_sign(head[offset:], separator), header, texts, offset, first + 1, preamble)


def _find_header(path: str, lines: Iterable[list[str]], row: list[str]) -> tuple[list[str] | None, int]:
    """The titles, if there are any, and the index of the line at which the rows begin."""
    titles, first = None, 0
    for index, cells in enumerate(lines):
        if _is_like(cells, row):
            return titles, first if titles else index
        if not _is_header(cells):
            continue
        if titles and index == first and _are_units(cells, titles):
            units = [cell.strip("[]()") for cell in cells] + [""] * len(titles)
            titles = [
                f"{title} [{unit}]" if unit and title[-1:] not in ")]" else title
                for title, unit in zip(titles, units, strict=False)
            ]
            first = index + 1
        elif _fits(path, index + 1, cells, row) and (_known(cells) or not _known(titles or [])):
            titles, first = cells, index + 1
    return titles, first


def _begins_inside_a_number(lines: list[bytes]) -> bool:
    """As when a terminal opens in the middle of a line: only the first row lacks the decimals that all others have."""
    starts = [re.match(rb"\s*-?\d*(\.\d+)?", line) for line in lines]
    decimals = [len(start[1] or b"") for start in starts if start]
    return len(decimals) >= 20 and not decimals[0] and len(set(decimals)) == 2 and all(decimals[1:])


def _check_no_thousands(path: str, first_line: int, rows: list[list[str]]) -> None:
    """Where 983 and 1.024 share a column, a spreadsheet has grouped the digits of raw counts."""
    for at in range(max(map(len, rows), default=0)):
        cells = [row[at].lstrip("-") if at < len(row) else "" for row in rows]
        grouped = [index for index, cell in enumerate(cells) if re.fullmatch(r"[1-9]\d?[.,]\d{3}", cell)]
        if grouped and any(len(cell) == 3 and cell.isdigit() for cell in cells):
            raise DataError(
                f"{path}, line {first_line + grouped[0]}: {rows[grouped[0]][at]!r} seems to have a thousands "
                "separator; save the numbers without one"
            )


def _decimal_sign(rows: bytes, separator: str) -> str:
    """`1,024` among numbers with points, or in quotation marks, is left to be refused."""
    if separator == ",":
        commas = re.findall(rb'"[-+]?(\d*,\d+(?:[eE][-+]?\d+)?)"', rows) if b'"' in rows else []
    else:
        commas = re.findall(rb'(?<![^\s;|"])[-+]?(\d*,\d+(?:[eE][-+]?\d+)?)(?![^\s;|"])', rows) if b"," in rows else []
    could_be_thousands = all(map(_THOUSANDS.fullmatch, commas)) and (separator == "," or b"." in rows)
    return "," if commas and not could_be_thousands else "."


def _known(titles: list[str]) -> int:
    return sum(map(is_known, understand(tuple(titles))))


def _numbers(cells: list[str]) -> list[bool]:
    return [bool(NUMBER.fullmatch(cell)) for cell in cells]


def _filled(cells: list[str]) -> list[str]:
    """Without the empty cells that a trailing separator leaves."""
    return cells[: max((index + 1 for index, cell in enumerate(cells) if cell), default=0)]


def _separator(line: str) -> str:
    """The one that makes the largest share of the cells numbers, or "" if this is no row."""
    if NUMBER.fullmatch(line.strip()) and "," not in line:
        return ","
    shares = {}
    for separator in filter(line.__contains__, _SEPARATORS):
        numbers = [bool(_NUMERAL.fullmatch(cell)) for cell in fields(line, separator) if cell]
        shares[separator] = sum(numbers) / max(len(numbers), 1)
    best = max(shares, key=shares.__getitem__, default="")
    return best if best and shares[best] > (0.45 if best == " " else 0) else ""


def _is_like(cells: list[str], row: list[str]) -> bool:
    own, usual = _numbers(cells), _numbers(row)
    if len(own) == len(usual) and sum(own) >= max(2, sum(usual) - 1):
        return True
    return any(own) and own[: len(usual)] == usual[: len(own)] and sum(own) == sum(usual)


def _is_header(cells: list[str]) -> bool:
    return not any(_numbers(cells)) and any(re.search(r"[^\W\d_]", cell) for cell in cells)


def _are_units(cells: list[str], above: list[str]) -> bool:
    known = [standard_spelling(cell.strip("[]()")) in UNITS.keys() | SECONDS for cell in cells]
    return all(known) or (len(cells) >= len(_filled(above)) - 1 and _known(above) > _known(cells) + 1 and any(known))


def _fits(path: str, number: int, cells: list[str], row: list[str]) -> bool:
    """Whether these are the rows' titles. Titles of the wrong width are an error, not a title above the table."""
    if cells[0] == "#":
        del cells[0]
    titles = _filled(cells)
    columns = understand(tuple(titles))
    optional = sum(column.role == "label" for column in columns[-1:])  # a row may end before a blank label
    if len(_filled(row)) <= len(titles) <= len(row) + optional:
        if any("\ufffd" in title for title in titles):
            raise DataError(f"{path}, line {number}: the header is not UTF-8 text; save it as CSV in UTF-8")
        is_prose = _CHATTER.search(" ".join(titles)) or (len(titles) == 1 and len(titles[0].split()) > 3)
        return bool(_known(titles)) or not is_prose
    if all(map(is_known, columns)) and any(column.role == "channel" for column in columns):
        raise DataError(
            f"{path}, line {number}: the header has {len(titles)} fields, but the rows have {len(_filled(row))}"
        )
    return False
