"""Three public sets of cut-out gestures, as their authors distribute them. The files state no rate or unit."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from warpspot.errors import DataError
from warpspot.progress import tracked
from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.recording import Floats, Gesture, Notes, Recording
from warpspot.recordings.vocabulary import nameless_channels

_UWAVE = re.compile(r"\w_Template_Acceleration(\d+)-\d+\.txt")
_LETTER = re.compile(r"(.)_sample_(\w+)_\d+\.txt")
_SONY_RATE_HZ = 9.091
_COMMANDS = ("_", "D")  # the keyboard's space and delete


def read(unread: Unread) -> Iterator[Found]:
    for folder in tracked(unread.folders, "reading"):
        if (recordings := _read_folder(folder)) is not None:
            unread.take(folder.files)
            yield Found(recordings, folder, "", labelled=True)


def _read_folder(folder: Folder) -> list[Recording] | None:
    """None if the folder belongs to none of them."""
    if files := [(file, match) for file in folder.files if (match := _UWAVE.fullmatch(file.name))]:
        subject = next(iter(re.findall(r"^U\d+", folder.name)), None)
        examples = [_example(file, _rows(file, 3), "g", 100.0, match[1], subject, "uWave") for file, match in files]
        return [replace(each, session=folder.name) for each in examples]  # there is a folder for each day
    files = [(file, match) for file in folder.files if (match := _LETTER.fullmatch(file.name))]
    if files and files[0][0].read().lstrip().startswith(b"START"):
        return [_letter(file, *match.groups()) for file, match in files if match[1] not in _COMMANDS]
    is_sony = folder.parent and re.fullmatch(r"U\d\d/\d\d", f"{folder.parent.name}/{folder.name}")
    if folder.parent and is_sony and folder.files and re.match(rb"\d{13} \d+ \d+ ", folder.files[0].read()):
        label, subject = folder.name.lstrip("0"), folder.parent.name
        tables = [file for file in folder.files if file.suffix == ".txt"]
        return [_example(file, _rows(file, 6)[:, 3:], "m/s2", _SONY_RATE_HZ, label, subject, "Sony") for file in tables]
    return None


def _letter(file: File, letter: str, batch: str) -> Recording:
    return replace(
        _example(file, _rows(file, 6), "", None, letter, None, "the letters set"), held_out=batch.startswith("t")
    )


def _example(
    file: File, rows: Floats, unit: str, rate_hz: float | None, label: str, subject: str | None, source: str
) -> Recording:
    channels, gestures = nameless_channels(rows.shape[1]), (Gesture(label, 0, len(rows)),)
    recording = Recording(file.path, channels, (unit,) * len(channels), rows, rate_hz, None, gestures, subject)
    return replace(recording, notes=Notes(labels=f"{source}'s names"))


def _rows(file: File, width: int) -> Floats:
    try:
        values = np.array(file.read().replace(b"START", b"").replace(b"END", b"").split(), float)
        return values.reshape(len(values) // width or 1, width)
    except ValueError:
        raise DataError(f"{file.path} does not have {width} numbers in each row") from None
