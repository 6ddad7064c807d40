"""Tables that belong to no app in particular."""

import re
from collections.abc import Iterator

from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found, says_nothing
from warpspot.recordings.importing.tables.delimited import read_table
from warpspot.recordings.importing.tables.layout import NoRowsError
from warpspot.recordings.importing.tables.repetitions import blank_line_breaks, fixed_length_breaks
from warpspot.recordings.importing.tables.sheet import Sheet
from warpspot.recordings.importing.tables.table import DAMAGED
from warpspot.recordings.recording import Recording
from warpspot.results import warn

_NAMED_FOR_GESTURE = re.compile(rb"\W*(A_X \[|Format version)")  # ST Unico's


def read(unread: Unread) -> Iterator[Found]:
    return unread.read_each(read_file)


def read_file(file: File, folder: Folder, sensor: str = "") -> Found:
    if not file.head:
        raise NoRowsError(f"{file.path} is empty")
    with file.open() as stream:
        sheet = Sheet(read_table(file.path, stream), sensor, file.given_rate_hz)
    if damaged := sheet.table.skipped.get(DAMAGED):
        warn(f"{file.path}: skipped {damaged} of its lines, which were {DAMAGED}")
    named_for_gesture = bool(_NAMED_FOR_GESTURE.match(file.head))
    return Found(_repetitions(sheet, file.stem), folder, file.stem, sheet.labelled, named_for_gesture)


def _repetitions(sheet: Sheet, stem: str) -> list[Recording]:
    table = sheet.table
    if table.marked:
        return sheet.recordings(table.breaks)
    breaks = blank_line_breaks(table.breaks, len(table.lines), 2 + (sheet.labelled or says_nothing(stem)))
    # In a labelled stream, blank lines are loose typing, unless each block has just one label.
    recordings = sheet.recordings(breaks if breaks and sheet.label_changes() <= set(breaks) else [])
    if len(recordings) > 1 or sheet.labelled or sheet.clock:
        return recordings
    breaks = fixed_length_breaks(recordings[0].samples)
    return sheet.recordings(breaks) if breaks else recordings
