"""micro:bit CreateAI: a list of actions, each with its recordings in g."""

import json
from collections.abc import Iterator

import msgspec
import numpy as np

from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.labels import labelled
from warpspot.recordings.recording import Recording

_RATE_HZ = 50.0  # the accelerometer's period is 20 ms; the files do not say so


class _Axes(msgspec.Struct):
    x: list[float]
    y: list[float]
    z: list[float]


class _Recording(msgspec.Struct):
    data: _Axes


class _Action(msgspec.Struct):
    name: str
    recordings: list[_Recording]


def read(unread: Unread) -> Iterator[Found]:
    return unread.read_each(_read_file)


def _read_file(file: File, folder: Folder) -> Found | None:
    if file.suffix != ".json" or not file.head.lstrip().startswith(b"[") or b'"recordings"' not in file.read():
        return None
    recordings = [
        labelled(Recording(file.path, ("ax", "ay", "az"), ("g",) * 3, samples, _RATE_HZ), action.name)
        for action in msgspec.convert(json.loads(file.read()), list[_Action])
        for each in action.recordings
        if len(samples := np.array([each.data.x, each.data.y, each.data.z]).T)
    ]
    return Found(recordings, folder, file.stem, labelled=True)
