"""Edge Impulse: samples as JSON or CBOR, and the label files of an export."""

import json
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import cbor2
import msgspec
import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.importing.arrays import from_array
from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats import plain
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.importing.tables.layout import NoRowsError
from warpspot.recordings.labels import is_gesture, labelled
from warpspot.recordings.recording import Gesture, Recording


class _Sensor(msgspec.Struct):
    name: str
    units: str | None = None


class _Payload(msgspec.Struct):
    interval_ms: float
    sensors: list[_Sensor]
    values: list[list[float | None] | float]


class _Span(msgspec.Struct, rename="camel"):
    start_index: int
    end_index: int  # inclusive
    label: str


class _Label(msgspec.Struct):
    type: str
    label: str = ""
    labels: list[_Span] = []


class _Entry(msgspec.Struct):
    path: str
    label: _Label
    category: str = ""


class _Index(msgspec.Struct, rename="camel"):
    files: list[_Entry] = []
    structured_labels: dict[str, list[_Span]] = {}


def read(unread: Unread) -> Iterator[Found]:
    return unread.read_each(_read_file)


def _read_file(file: File, folder: Folder) -> Found | None:
    if file.suffix not in (".json", ".cbor"):
        is_exported = _is_own_table(file) or any(_listed(file, folder))
        return read_labelled_table(file, folder) if is_exported else None
    try:
        document = (json if file.suffix == ".json" else cbor2).loads(file.read()) if file.head else None
    except cbor2.CBORError as error:
        raise ValueError(error) from None
    if not isinstance(document, dict) or "payload" not in document:
        raise NoRowsError(f"{file.path} is not an export of Edge Impulse, micro:bit CreateAI or Label Studio")
    return _with_labels(Found([_read_sample(file.path, document)], folder, file.stem, named_for_gesture=True), file)


def read_labelled_table(file: File, folder: Folder, sensor: str = "") -> Found:
    """Any table may be named in an export's label files."""
    found = plain.read_file(file, folder, sensor)
    return _with_labels(replace(found, named_for_gesture=found.named_for_gesture or _is_own_table(file)), file)


def _is_own_table(file: File) -> bool:
    return file.head.startswith(b"timestamp,") and "." in file.stem


def _read_sample(path: str, document: dict[str, Any]) -> Recording:
    payload = msgspec.convert(document["payload"], _Payload, strict=False)
    if not payload.values:
        raise NoRowsError(f"{path} has no samples")
    titles = [f"{each.name} [{each.units or ''}]" for each in payload.sensors]
    recording = from_array(path, np.array(payload.values, float).reshape(len(payload.values), -1), titles)
    # The uploader stamps m/s2 on any axis named acc..., so the values must bear that out.
    stamped = np.isin(recording.channels, ("ax", "ay", "az")) & np.equal(recording.units, "m/s2")
    if stamped.sum() == 3 and not 4 < np.nanmedian(np.linalg.norm(recording.samples[:, stamped], axis=1)) < 50:
        recording = replace(recording, units=tuple(np.where(stamped, "", recording.units).tolist()))
    if not 0 < payload.interval_ms < 1000:
        raise DataError(f"{path}: interval_ms is {payload.interval_ms:g}, and must lie between 0 and 1,000")
    return replace(recording, rate_hz=float(f"{1000 / payload.interval_ms:.6g}"))


def _listed(file: File, folder: Folder) -> tuple[_Entry | None, list[_Span] | None]:
    entry, spans = None, None
    home: Folder | None = folder
    path = file.name
    while home:  # the nearest label file wins
        entries, structured = _indices(home)
        entry, spans = entry or entries.get(path), spans or structured.get(path)
        path, home = f"{home.name}/{path}", home.parent
    return entry, spans


def _with_labels(found: Found, file: File) -> Found:
    recording, (entry, spans) = found.recordings[0] if found.recordings else None, _listed(file, found.folder)
    if not recording or not (entry or spans) or found.labelled or len(found.recordings) > 1:
        return found
    if entry:
        recording, spans = replace(recording, held_out=entry.category == "testing"), spans or entry.label.labels
    if spans:
        gestures = (Gesture(each.label, each.start_index, min(each.end_index + 1, len(recording))) for each in spans)
        kept = sorted(
            (each for each in gestures if is_gesture(each.label) and 0 <= each.start < each.end),
            key=lambda each: each.start,
        )
        recording = replace(recording, gestures=tuple(kept), notes=replace(recording.notes, labels="the label file"))
    elif entry:
        recording = labelled(recording, entry.label.label, "the label file")
    return Found([recording], found.folder, file.stem, labelled=True)


@lru_cache(maxsize=16)
def _indices(folder: Folder) -> tuple[dict[str, _Entry], dict[str, list[_Span]]]:
    entries: dict[str, _Entry] = {}
    structured: dict[str, list[_Span]] = {}
    for file in filter(None, map(folder.find, ("info.labels", "structured_labels.labels"))):
        try:
            index = msgspec.json.decode(file.text(), type=_Index)
        except msgspec.DecodeError as error:
            raise DataError(f"{file.path} is damaged: {error}") from None
        entries |= {posixpath.normpath(each.path.replace("\\", "/")): each for each in index.files}
        structured |= index.structured_labels
    return entries, structured
