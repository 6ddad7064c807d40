"""The registry of formats. Each in turn takes the files that are its own, and plain tables come last."""

from collections.abc import Sequence

from warpspot.recordings.importing.folders import Folder
from warpspot.recordings.importing.formats import (
    data_sets,
    edge_impulse,
    grt,
    label_studio,
    microbit,
    opportunity,
    plain,
    sensor_files,
    sensor_logger,
    uea,
)
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found

FORMATS = (label_studio, data_sets, sensor_logger, grt, uea, microbit, opportunity, sensor_files, edge_impulse, plain)


def read_folders(folders: Sequence[Folder]) -> list[Found]:
    """In the order of their files."""
    unread, paths = Unread(folders), (file.path for folder in folders for file in folder.files)
    found, places = [each for own in FORMATS for each in own.read(unread)], {path: at for at, path in enumerate(paths)}
    return sorted(found, key=lambda each: places.get(each.recordings[0].path, -1) if each.recordings else -1)
