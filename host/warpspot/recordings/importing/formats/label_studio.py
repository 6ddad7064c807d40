"""Label Studio: tasks whose spans label a CSV file, or columns of their own."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.importing.arrays import frame_table
from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.importing.tables.clocks import dates_in_seconds
from warpspot.recordings.importing.tables.delimited import read_table
from warpspot.recordings.importing.tables.sheet import Sheet
from warpspot.recordings.labels import is_gesture
from warpspot.recordings.recording import Floats, Gesture, Recording
from warpspot.recordings.units import SECONDS
from warpspot.recordings.vocabulary import understand
from warpspot.results import warn

_TABLE_URL = re.compile(r"(.*\.(?:csv|tsv|txt))(?:[?#].*)?", re.IGNORECASE)


def read(unread: Unread) -> Iterator[Found]:
    return unread.read_each(partial(_read_file, unread))


def _read_file(unread: Unread, file: File, folder: Folder) -> Found | None:
    if file.suffix != ".json" and b"timeserieslabels" in file.head:
        raise DataError(f"{file.path}: Label Studio's CSV is not read; export the project as JSON")
    if file.suffix != ".json" or b"timeserieslabels" not in (content := file.read()):
        return None
    return Found(_read_tasks(file.path, json.loads(content), unread), folder, file.stem, labelled=True)


def _read_tasks(path: str, document: Any, unread: Unread) -> list[Recording]:
    """URLs are matched to files by name, never fetched."""
    files: dict[str, dict[str, File]] = defaultdict(dict)
    for folder in unread.folders:
        for each in [*folder.others, *folder.files]:
            files[_as_uploaded(each.name)][each.path] = each
    recordings = []
    for task in document if isinstance(document, list) else [document]:
        data = task.get("data", task)
        file = _table_file(path, data, files)
        unread.take([file] if file else [])
        done = [each for each in task.get("annotations", []) if not each.get("was_cancelled")]
        if done:
            spans = [each.get("value", {}) for each in done[-1]["result"]]
        elif data is task:  # the short form of export
            spans = [each for own in data.values() if isinstance(own, list) for each in own if isinstance(each, dict)]
        else:  # it may well hold gestures, so it must not count as background
            warn(f"{path}: a task without annotations was passed over")
            continue
        recordings.append(_with_spans(path, _sheet(path, data, file), spans))
    return recordings


def _as_uploaded(name: str) -> str:
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_"))


def _table_file(path: str, data: dict[str, Any], files: Mapping[str, Mapping[str, File]]) -> File | None:
    urls = (_TABLE_URL.fullmatch(unquote(value)) for value in data.values() if isinstance(value, str))
    if not (url := next(filter(None, urls), None)):
        return None
    *above, name = re.split(r"[/=\\]", url[1])
    # An upload gets a prefix.
    found = list((files.get(_as_uploaded(name)) or files.get(_as_uploaded(name.partition("-")[2]), {})).values())
    for depth, folder in enumerate(reversed(above), 2):
        if len(found) > 1:
            found = [each for each in found if re.split(r"[/\\]", each.path)[-depth:][0] == folder] or found
    if not found:
        raise DataError(f"{path} labels {name}, which is not there; put that file beside it")
    if len(found) > 1:
        raise DataError(f"{path} labels {name}, which could be {found[0].path} or {found[1].path}")
    return found[0]


def _sheet(path: str, data: dict[str, Any], file: File | None) -> Sheet:
    if not file:
        return Sheet(frame_table(path, next(each for each in [*data.values(), data] if isinstance(each, dict))))
    with file.open() as stream:
        return Sheet(read_table(file.path, stream))


def _with_spans(path: str, sheet: Sheet, spans: list[dict[str, Any]]) -> Recording:
    recording, *others = sheet.recordings([])
    if others:
        raise DataError(f"{recording.path} holds several recordings, so the spans in {path} cannot be placed")
    gestures: list[Gesture] = []
    times = _positions(sheet)
    for start, end, label in sorted(_span(path, sheet, times, each) for each in spans if each.get("timeserieslabels")):
        start = max([start, *(each.end for each in gestures[-1:])])
        if is_gesture(label) and start < end:
            gestures.append(Gesture(label, start, end))
    return replace(recording, gestures=tuple(gestures), notes=replace(recording.notes, labels="Label Studio's spans"))


def _positions(sheet: Sheet) -> Floats:
    """What the spans refer to: the clock, a time column that only counts, or else the numbers of the rows."""
    if sheet.clock:
        return sheet.clock.seconds
    pairs = zip(understand(sheet.table.titles or ()), sheet.table.columns, strict=False)
    counters = (values for column, values in pairs if column.role == "time" and values.dtype == float)
    return next(counters, np.arange(len(sheet.table.lines), dtype=float))


def _span(path: str, sheet: Sheet, times: Floats, value: dict[str, Any]) -> tuple[int, int, str]:
    """The rows from start to end, both included."""
    edges = np.array([value["start"], value["end"]], object)
    if isinstance(edges[0], str) and ":" in edges[0]:
        edges = dates_in_seconds(edges)
    elif sheet.clock:
        edges = edges.astype(float) * SECONDS[sheet.clock.unit]
    start, end = np.searchsorted(times, edges.astype(float) + np.array([-1e-6, 1e-6])).tolist()
    if start == len(times) or end == 0:
        raise DataError(f"{path}: the span from {value['start']} to {value['end']} lies outside {sheet.table.path}")
    return start, end, value["timeserieslabels"][0]
