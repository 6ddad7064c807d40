"""Sensor Logger: a folder with a file for each sensor, in which `Accelerometer.csv` has no gravity."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from warpspot.errors import DataError
from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.sensor_files import as_exports
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.joining import joined
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.importing.tables.delimited import read_table
from warpspot.recordings.importing.tables.sheet import Sheet
from warpspot.recordings.recording import Recording
from warpspot.recordings.vocabulary import LINEAR, plain_words
from warpspot.results import warn

# By file: the prefix of its channels, and their unit.
_SENSORS = {
    "totalacceleration": ("a", "m/s2"),
    "accelerometeruncalibrated": ("a", "m/s2"),
    "accelerometer": (LINEAR + "a", "m/s2"),
    "gravity": ("gravity_", "m/s2"),
    "gyroscopeuncalibrated": ("g", "rad/s"),
    "gyroscope": ("g", "rad/s"),
    "magnetometeruncalibrated": ("m", "ut"),
    "magnetometer": ("m", "ut"),
    "wristmotion": ("a", "m/s2"),
}
_NAME = re.compile(rf"(.*?)(?<![a-z])({'|'.join(_SENSORS)})(?![a-z])(.*)")
# The ways to get each quantity, the best first.
_CHOICES = [
    ["totalacceleration", "accelerometer gravity", "accelerometeruncalibrated", "accelerometer"],
    ["gyroscope", "gyroscopeuncalibrated"],
    ["magnetometer", "magnetometeruncalibrated"],
]


def read(unread: Unread) -> Iterator[Found]:
    return (each for folder in unread.folders for each in _read_folder(unread, folder))


def _read_folder(unread: Unread, folder: Folder) -> list[Found]:
    exports: dict[str, dict[str, File]] = defaultdict(dict)  # by what was added to the names of their files
    for file in unread.files(folder):
        if file.suffix == ".json" and b'"seconds_elapsed"' in file.head:
            raise DataError(f"{file.path}: Sensor Logger's JSON is not read; export the recording as zipped CSV")
        match = b"seconds_elapsed" in file.head and file.suffix == ".csv" and _NAME.fullmatch(plain_words(file.stem))
        unread.take([file] if match else [])
        if match and len(file.head.split()) > 1:  # a sensor that the phone lacks leaves only a header
            exports[(match[1] + match[3]).strip("_-.")][match[2]] = file
    if not exports:
        return []
    if (annotations := folder.find("Annotation.csv")) and len(annotations.read(400).split()) > 1:
        warn(f"{annotations.path} is not read, so its annotations give no labels")
    metadata = folder.find("Metadata.csv")
    found = [Found([_recording(own, _has_apple_signs(metadata))], folder, rest) for rest, own in exports.items()]
    unread.take(folder.files if metadata and list(exports) == [""] else [])
    return as_exports(unread, folder, found, exports)


def _recording(files: dict[str, File], apple: bool) -> Recording:
    chosen = [next((way.split() for way in ways if set(way.split()) <= files.keys()), []) for ways in _CHOICES]
    if not chosen[0] and "wristmotion" in files:
        chosen = [["wristmotion"]]
    names = [name for way in chosen for name in way] or list(files)
    whole = joined([_sensor(files[name], name, apple) for name in names])
    if "gravity_x" not in whole.channels or len(whole.channels) == 3:
        return whole
    # Raw acceleration is the sum of the two, and what a board's sensor gives.
    moved = "a" if "ax" in whole.channels else LINEAR + "a"
    columns = [[whole.channels.index(prefix + axis) for axis in "xyz"] for prefix in (moved, "gravity_")]
    rest = [at for at, name in enumerate(whole.channels) if re.fullmatch("[gm][xyz]", name)]
    samples = whole.samples[:, columns[0] + rest]
    samples[:, :3] += whole.samples[:, columns[1]]
    channels = ("ax", "ay", "az", *(whole.channels[at] for at in rest))
    return replace(whole, channels=channels, units=tuple(whole.units[at] for at in columns[0] + rest), samples=samples)


def _sensor(file: File, name: str, apple: bool) -> Recording:
    prefix, unit = _SENSORS[name]
    with file.open() as stream:
        recording, *later = Sheet(read_table(file.path, stream), prefix).recordings([])
    if later:
        raise DataError(f"{file.path}: time starts again after {len(recording)} rows")
    accelerations = [unit == "m/s2" and channel not in ("gx", "gy", "gz") for channel in recording.channels]
    unit = "g" if apple and name in ("accelerometeruncalibrated", "wristmotion") else unit
    units = tuple("rad/s" if channel in ("gx", "gy", "gz") else unit for channel in recording.channels)
    signs = [-1 if apple and each else 1 for each in accelerations]
    return replace(recording, units=units, samples=recording.samples * signs)


def _has_apple_signs(metadata: File | None) -> bool:
    """iOS negates acceleration, unless the app was told to standardise it."""
    rows = list(csv.DictReader(metadata.text().lower().splitlines())) if metadata else []
    return bool(rows) and rows[0].get("platform") == "ios" and rows[0].get("standardisation") != "true"
