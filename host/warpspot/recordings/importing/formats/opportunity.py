"""The official files of the OPPORTUNITY data set (Roggen et al., 2010): 250 columns at 30 Hz, without a header."""

from collections.abc import Iterator

import numpy as np

from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.formats.unread import Unread
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.importing.tables.delimited import read_table
from warpspot.recordings.labels import labelled_runs
from warpspot.recordings.recording import Recording

COLUMNS = 250
RATE_HZ = 30.0

_Columns = list[tuple[str, str]]  # name and unit


def _axes(sensor: str, unit: str = "") -> _Columns:
    return [(sensor + axis, unit) for axis in "xyz"]


def _jacket(place: str) -> _Columns:
    quaternion = [(f"{place}_q{index}", "") for index in range(1, 5)]
    return [*_axes(f"{place}_a", "mg"), *_axes(f"{place}_g"), *_axes(f"{place}_m"), *quaternion]


def _shoe(side: str) -> _Columns:
    shoe = f"{side}_shoe"
    accelerations = [*_axes(f"{shoe}_nav_a", "mg"), *_axes(f"{shoe}_body_a", "mg")]
    rotations = [*_axes(f"{shoe}_body_g"), *_axes(f"{shoe}_nav_g")]
    return [*_axes(f"{shoe}_euler_"), *accelerations, *rotations, (f"{shoe}_compass", "")]


_LOOSE = "rkn_upper hip lua_upper rua_lower lh back_loose rkn_lower rwr rua_upper lua_lower lwr rh".split()  # noqa: SIM905
_JACKET = ("back", "rua", "rla", "lua", "lla")
# The sensors on the body, from the second column on. Those on objects and furniture follow, and are not read.
_BODY = [
    *(column for place in _LOOSE for column in _axes(f"{place}_a", "mg")),
    *(column for place in _JACKET for column in _jacket(place)),
    *_shoe("left"),
    *_shoe("right"),
]
# Otis and Vandewynckel do not list their 51 channels, so this is a guess.
PAPER_CHANNELS = tuple(
    sensor + axis
    for sensor in [*(f"{place}_{kind}" for place in _JACKET for kind in "agm"), "left_shoe_body_a", "right_shoe_body_a"]
    for axis in "xyz"
)

_FURNITURE = {
    516: "door 1",
    517: "door 2",
    520: "fridge",
    505: "dishwasher",
    519: "drawer 1",
    511: "drawer 2",
    508: "drawer 3",
}
GESTURES = {
    0: "",
    **{406_000 + code: f"open {name}" for code, name in _FURNITURE.items()},
    **{404_000 + code: f"close {name}" for code, name in _FURNITURE.items()},
    408_512: "clean table",
    407_521: "drink from cup",
    405_506: "toggle switch",
}


def read(unread: Unread) -> Iterator[Found]:
    return unread.read_each(_read_file)


def _read_file(file: File, folder: Folder) -> Found | None:
    if len(max(file.head.splitlines(), key=len, default=b"").split()) < 100:  # the head may end inside the first row
        return None
    with file.open() as stream:
        table = read_table(file.path, stream)
    if len(table.columns) != COLUMNS or table.titles:
        return None
    times, *columns, codes = table.columns
    if not (known := np.isin(codes, list(GESTURES))).all():
        raise table.error(int(known.argmin()), "the last column is not one of OPPORTUNITY's gestures")
    names, units = zip(*_BODY, strict=True)
    gestures = labelled_runs([GESTURES[code] for code in codes])
    samples, subject = np.array(columns[: len(_BODY)]).T, file.stem.partition("-")[0]
    recording = Recording(table.path, names, units, samples, RATE_HZ, times / 1000, gestures, subject)
    return Found([recording], folder, file.stem, labelled=True)
