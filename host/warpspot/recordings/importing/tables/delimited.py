"""Delimited text becomes a table, however a spreadsheet, an app or a terminal saved it."""

from dataclasses import replace
from functools import lru_cache
from typing import BinaryIO

import numpy as np

from warpspot.recordings.importing.tables.captures import plain_table
from warpspot.recordings.importing.tables.layout import MAX_COLUMNS, Layout, fields, find_layout
from warpspot.recordings.importing.tables.rows import RowReader
from warpspot.recordings.importing.tables.table import STRAY, Table
from warpspot.recordings.vocabulary import WORDED, is_known, understand

_HEAD_BYTES = 2**18


def read_table(path: str, stream: BinaryIO) -> Table:
    head = stream.read(_HEAD_BYTES)
    if (native := _native_layout(head[: head.find(b"\n") + 1])) and (table := _read_plain(path, head, native)):
        return table
    stream.seek(0)
    stream, added_lines = plain_table(stream)
    head = stream.read(_HEAD_BYTES)
    layout = find_layout(path, head)
    layout = replace(layout, first_line=layout.first_line - added_lines)
    table = _read_plain(path, head, layout) or RowReader(path, layout, _worded(layout)).read(stream)
    if layout.preamble:
        table.skipped[STRAY] = table.skipped.get(STRAY, 0) + layout.preamble
    return table


@lru_cache(maxsize=16)
def _native_layout(header: bytes) -> Layout | None:
    """Known titles between commas leave nothing to find out, which counts in a folder of thousands of files."""
    titles = tuple(fields(header.decode("utf-8-sig", "replace"), ",")) if b'"' not in header else ()
    columns = understand(titles) if 1 < len(titles) <= MAX_COLUMNS else ()
    if not all(map(is_known, columns)) or not any(each.role == "channel" for each in columns):
        return None
    return Layout(",", ".", titles, (False,) * len(titles), len(header), 2, 0)


def _worded(layout: Layout) -> list[bool]:
    return [column.role in WORDED for column in understand(layout.titles or ("",) * len(layout.texts))]


def _read_plain(path: str, content: bytes, layout: Layout) -> Table | None:
    """A small table with nothing unusual in it, for which starting pandas would take ten times as long."""
    worded = _worded(layout)
    if (
        len(content) >= _HEAD_BYTES
        or b'"' in content
        or any(text > own for text, own in zip(layout.texts, worded, strict=True))
    ):
        return None
    try:
        lines = content[layout.offset :].decode("utf-8-sig").rstrip("\r\n").splitlines()
        if not lines:
            return None
        kind = np.dtype([("", object if own else float) for own in worded])
        rows = np.loadtxt(lines, kind, comments=None, delimiter=layout.separator.strip(" ") or None, ndmin=1)
    except ValueError:
        return None
    columns = [rows[name] for name in kind.names or ()]
    if len(rows) != len(lines) or any(each.dtype == float and np.isinf(each).any() for each in columns):
        return None
    return Table(path, layout.titles, columns, np.arange(len(rows)), layout.first_line)
