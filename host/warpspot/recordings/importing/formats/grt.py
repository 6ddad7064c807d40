"""The Gesture Recognition Toolkit's files: time series, a class for each sample, or bare samples."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.importing.arrays import from_array
from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.importing.tables.layout import NoRowsError
from warpspot.recordings.labels import labelled, labelled_runs
from warpspot.recordings.recording import Floats, Recording

_CLASS = re.compile(r"(?m)^(\d+)\t\d+\t(\S+)")  # its code, its count and its name


def read(unread: Unread) -> Iterator[Found]:
    return unread.read_each(_read_file)


def _read_file(file: File, folder: Folder) -> Found | None:
    if not file.head.startswith(b"GRT_"):
        return None
    return Found(_recordings(file.path, file.text()), folder, file.stem, labelled=file.head.startswith(b"GRT_LABELLED"))


def _recordings(path: str, text: str) -> list[Recording]:
    kind = text.split(maxsplit=1)[0]
    if "REGRESSION_DATA" in kind:
        raise DataError(f"{path} is a regression data set, which has no gestures")
    if not re.match("GRT_((UN)?LABELLED|MATRIX)", kind):
        raise NoRowsError(f"{path} is a model of GRT's, and no data set")
    start = re.search(r"(?m)^(\w*Data:|Cols:\s*\d+)", text)
    stated = re.search(r"(?:NumDimensions|Cols):\s*([1-9]\d*)", text)
    if not start or not stated:
        raise DataError(f"{path} is damaged: its header is cut short")
    head, body, width = text[: start.start()], text[start.end() :], int(stated[1])
    if not kind.startswith("GRT_LABELLED"):
        return [from_array(path, _rows(path, body, width))]
    # Class 0 is GRT's null class.
    names = {"0": ""} | {
        code: name for code, name in _CLASS.findall(head.partition("NumberOfPosition")[0]) if name != "NOT_SET"
    }
    if not kind.startswith("GRT_LABELLED_TIME_SERIES"):
        rows = _rows(path, body, width + 1)
        labels = [names.get(f"{code:g}", f"{code:g}") for code in rows[:, 0]]
        return [replace(from_array(path, rows[:, 1:]), gestures=labelled_runs(labels))]
    recordings: list[Recording] = []
    for series in re.split(r"\*+TIME_SERIES\*+", body)[1:]:
        about, values = series.split("TimeSeriesData:")
        code, length = re.findall(r"\d+", about)
        if len(rows := _rows(path, values, width)) != int(length):
            raise DataError(
                f"{path}: series {len(recordings) + 1} has {len(rows)} samples, not the {length} that it states"
            )
        recordings.append(labelled(from_array(path, rows), names.get(code, code)))
    return recordings


def _rows(path: str, text: str, width: int) -> Floats:
    values = np.array(text.split(), float)
    if len(values) % width or not len(values):
        raise DataError(f"{path}: the rows do not all have {width} numbers")
    return values.reshape(-1, width)
