"""Apps that save a table for each sensor, as phyphox and MetaWear do."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.edge_impulse import read_labelled_table
from warpspot.recordings.importing.formats.unread import TABLES, Unread
from warpspot.recordings.importing.joining import joined
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.vocabulary import plain_words, sensor_in

# What apps record beside the motion.
_OTHER_SENSORS = re.compile(
    r"(ambient_)?light|illuminance|pressure|barometer|altitude|location|proximity|temperature|humidity|battery"
    r"|orientation|attitude|euler_angles|quaternions?|annotation"
)
_METAWEAR = re.compile(r"(.*)_[^_]+_\d{4}-\d\d-\d\dT[\d.]+_[\dA-F]+_.*")  # session, device, start, address, sensor


def read(unread: Unread) -> Iterator[Found]:
    for folder in unread.folders:
        groups: dict[str, list[tuple[File, str]]] = defaultdict(list)  # by the rest of their names
        for file in unread.files(folder):
            sensor, rest = sensor_in(file.stem) if file.suffix in TABLES else ("", "")
            if sensor:
                groups[rest].append((file, sensor))
            elif file.stem == "Raw Data" and ("meta" in folder.folders or ".zip/Raw Data." in file.path):  # phyphox
                yield from map(_exported, unread.read(read_labelled_table, file, folder))
        found = [each for rest, group in groups.items() for each in _read_sensors(unread, folder, rest, group)]
        yield from as_exports(unread, folder, found, groups)


def as_exports(unread: Unread, folder: Folder, found: list[Found], names: Collection[str]) -> list[Found]:
    """Takes away the files of their other sensors. One recording that has no name of its own is the whole folder."""
    for file in unread.files(folder) if names else ():
        rest, count = _OTHER_SENSORS.subn("", plain_words(file.stem), count=1)
        unread.take([file] * (count == 1 and rest.strip("_-.") in names))
    return list(map(_exported, found)) if list(names) == [""] else found


def _read_sensors(unread: Unread, folder: Folder, rest: str, group: list[tuple[File, str]]) -> list[Found]:
    """Files whose names differ only in the sensor are joined, if they are parted and labelled alike."""
    readers = [(partial(read_labelled_table, sensor=sensor), file) for file, sensor in group]
    found = [each for reader, file in readers for each in unread.read(reader, file, folder)]
    if len({(len(each.recordings), each.labelled) for each in found}) != 1:
        return found
    whole = replace(found[0], stem=rest) if len(found) > 1 or not rest else found[0]
    if metawear := _METAWEAR.fullmatch(group[0][0].stem):
        whole = replace(whole, stem=metawear[1], named_for_gesture=True)
    parts = zip(*(each.recordings for each in found), strict=True)
    return [replace(whole, recordings=[joined(own) for own in parts])]


def _exported(found: Found) -> Found:
    """An app's export is a folder, whose name counts as a file's would."""
    folder = found.folder
    is_letter = folder.depth == 0 and len(folder.name) == 1 and folder.name.isalpha()
    if not folder.parent or found.labelled or len(found.recordings) > 1 or is_letter:
        return replace(found, stem="")
    return replace(found, folder=folder.parent, stem=folder.name, named_for_gesture=False)
