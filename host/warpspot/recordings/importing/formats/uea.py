"""The `.ts` files of the UEA archive: a case on each line, channel by channel, with the label last."""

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
from warpspot.recordings.labels import labelled
from warpspot.recordings.recording import Recording


def read(unread: Unread) -> Iterator[Found]:
    return unread.read_each(_read_file)


def _read_file(file: File, folder: Folder) -> Found | None:
    return (
        Found(_recordings(file.path, file.text()), folder, file.stem, labelled=True) if file.suffix == ".ts" else None
    )


def _recordings(path: str, text: str) -> list[Recording]:
    if not re.search(r"(?im)^@data", text):
        raise NoRowsError(f"{path} has no @data line")
    declared = re.search(r"(?im)^@classlabel\s+true(.*)", text)
    has_labels, classes = bool(declared), set(declared[1].lower().split() if declared else ())
    has_target = has_labels or bool(re.search(r"(?im)^@targetlabel\s+true", text))
    held_out, recordings = path.lower().endswith("_test.ts"), []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.lstrip().startswith(("#", "@", "%")):
            continue
        channels = re.sub(r"\([^()]*,([^(),]*)\)", r"\1", line).strip().split(":")  # (time,value) keeps its value
        label = channels.pop() if has_target else ""
        if classes and label.strip().lower() not in classes:
            raise DataError(
                f"{path}, line {number}: it ends in {label[:40]!r}, which is not among the @classLabel names"
            )
        try:
            samples = np.array([each.replace("?", "nan").split(",") for each in channels], float).T
        except ValueError as error:
            raise DataError(f"{path}, line {number}: the channels differ in length, or hold text: {error}") from None
        if samples.ndim != 2:
            raise DataError(f"{path}, line {number}: there is no ':' before a label")
        samples = samples[: np.flatnonzero(~np.isnan(samples).all(axis=1)).max(initial=0) + 1]  # without the padding
        recordings.append(replace(labelled(from_array(path, samples), label * has_labels), held_out=held_out))
    return recordings
