"""Which gesture, subject and split the names of files and folders give."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from warpspot.recordings.importing.folders import Folder
from warpspot.recordings.labels import labelled
from warpspot.recordings.recording import Recording
from warpspot.results import warn

_GENERIC = (
    r"(?:raw|data|rec(?:ord(?:ing)?)?|sample|take|trial|rep(?:etition)?|ex(?:ample)?|run|session|out(?:put)?|log"
    r"|file|capture|gesture|motion|user|subject|copy|sensor|serial|imu|putty|untitled|new recording"
    r"|acceleration(?: with(?:out)? g| \(without g\))?|[\W\d_])*"
)
_SUBJECT = re.compile(r"(?<![a-z])(?:user|subject|participant|person)[ _-]?\d+", re.IGNORECASE)
_SESSION = re.compile(r"(?<![a-z])(?:session|day|sitting)[ _-]?\d+|20\d\d-[01]\d-[0-3]\d", re.IGNORECASE)
# What follows the gesture in a file's name: numbers, dates, and words for the copy or the split.
_ENDING = re.compile(
    r"(?:\([^()]*\)|(?<=\d)[TZ]|[\W\d_]|(?<=[ _-])"
    r"(?:copy|data|(?:train|test)(?:ing)?|(?:sample|take|trial|rep)(?=[ _-]?\d)))++$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"((?:gesture|class)[ _-]?\d+|run|[a-z]|\d\d?(?=[ _-]))(?:[ _-]\d+|(?<=run)\d+)?", re.IGNORECASE)
_CONTAINER = re.compile(
    rf"(?:raw|data(?:sets?)?|recordings|samples|gestures|digits|archive|csv|logs|[ _-])+|(?:session|day)[ _-]?\d+"
    rf"|{_SUBJECT.pattern}",
    re.IGNORECASE,
)
_TRAINING, _TESTING = {"train", "training", "val", "valid", "validation"}, {"test", "testing"}


@dataclass(frozen=True, eq=False)
class Found:
    """The recordings of one file, or of an app's export, which stands in its parent folder as a file would."""

    recordings: list[Recording]
    folder: Folder
    stem: str
    labelled: bool = False  # by the file itself
    named_for_gesture: bool = False  # its app names files so


def says_nothing(stem: str) -> bool:
    return bool(re.fullmatch(rf"{_GENERIC}|[a-z][\W_]*\d+", stem.lower()))


@lru_cache(maxsize=1024)
def gesture_in(stem: str) -> str:
    """`wave` in `wave_03`, `03_wave`, `wave (2)`, `wave_user1` or `wave.4ac6qq4n`; "" if it names none."""
    label, _, identifier = stem.partition(".")
    if re.match(r"\w*[a-z]" if label[:1].isdigit() else r"\w", identifier) and not re.search(r"\d{4}", label):
        return label  # as Edge Impulse names its files
    plain = _SUBJECT.sub("", stem)[:200]
    name = _ENDING.sub("", plain)
    # Where a number follows, a short one in front is part of the name, as in 90_turn_1.
    name = re.sub(r"^\d[\W\d_]*[ _-]" if name == plain else r"^\d{4}[\W\d_]*[ _-]", "", name).strip(" _-")
    return "" if says_nothing(stem) or says_nothing(name) else name


def by_names(found: Sequence[Found]) -> Iterator[Recording]:
    """Give each recording what it does not state itself."""
    stems: dict[Folder, list[str]] = defaultdict(list)
    for each in found:
        if not each.labelled:
            stems[_home(each.folder)].append(each.stem)
    for folder, own in stems.items():
        suffixes = {file.suffix for file in folder.files}
        own += [file.stem for file in folder.others if file.suffix in suffixes]
    # Folders name gestures, unless the files in the only one, or in a mere container, have several names.
    flat = {home for home in stems if (len(stems) == 1 and home.depth <= 0) or _CONTAINER.fullmatch(home.name)}
    names = {home: {_name(stem, home, home in flat).lower() for stem in own} for home, own in stems.items()}
    # One name in several folders is a person's or a session's.
    names_differ = len(stems) == 1 or len(set().union(*names.values()) - {""}) > 1
    if not any(len(each.recordings) > 1 or each.named_for_gesture for each in found):
        _warn_of_two_readings({home: own - {""} for home, own in names.items() if home not in flat})
    trained = {(each.folder, _without_split(each.stem, "train")) for each in found}
    for each in found:
        folder, home = each.folder, _home(each.folder)
        name, several = _name(each.stem, home, home in flat), len(names.get(home, ())) > 1
        if each.labelled or not name:
            by_file = False
        elif folder is not home:
            by_file = home in flat or several or each.named_for_gesture
        else:
            whole_class = (each.named_for_gesture or len(each.recordings) > 1) and (names_differ or home in flat)
            alone = (whole_class or home.depth < 0) and (gesture_in(each.stem) or name[-1].isdigit())
            by_file = bool(alone or (home in flat and several)) and not _mentions(each.stem, home.name)
        # In wave/user1/1.csv, the nearest folder names no gesture.
        namer = home.parent if home.depth > 0 and home.parent and _CONTAINER.fullmatch(home.name) else home
        owner = folder if by_file else home.parent if namer is home else home
        subject = _subject(each.stem, None if each.labelled else owner)
        tested = _without_split(each.stem, "test")
        held_out = _is_in_test_split(folder) or (tested is not None and (folder, tested) in trained)
        session = _session(each.stem, folder)
        for recording in each.recordings:
            if session and not recording.session:
                recording = replace(recording, session=session)
            if not each.labelled:
                source = "the file's name" if by_file else "the folder's name"
                recording = labelled(recording, name if by_file else namer.name, source, named=True)
            if (subject and not recording.subject) or held_out:
                recording = replace(
                    recording, subject=recording.subject or subject, held_out=recording.held_out or held_out
                )
            yield recording


def _warn_of_two_readings(names: dict[Folder, set[str]]) -> None:
    """`ann/wave_1.csv` and `wave/ann_1.csv` look alike."""
    if len(names) > 1 and len(shared := set.intersection(*names.values())) > 1:
        folders, files = (", ".join(sorted(each)[:3]) for each in ({home.name for home in names}, shared))
        warn(
            f"every folder ({folders}) holds files of the same names ({files}), and the folders were taken for the "
            "gestures; if they are people, move the files into PERSON/GESTURE/ folders"
        )


def _name(stem: str, home: Folder, flat: bool) -> str:
    """Where files name the gestures, so do the likes of `A_1` and `gesture3_1`, and in a mere container `3_1`."""
    name, match = gesture_in(stem), _NUMBERED.fullmatch(stem) if flat else None
    return match[1] if match and not name and (not match[1].isdigit() or _CONTAINER.fullmatch(home.name)) else name


def _subject(stem: str, owner: Folder | None) -> str | None:
    if mentioned := _SUBJECT.search(stem):
        return mentioned[0].lower()
    if not owner or owner.depth <= 0 or _is_split(owner):
        return None
    return owner.name if _SUBJECT.fullmatch(owner.name) or not _CONTAINER.fullmatch(owner.name) else None


def _session(stem: str, folder: Folder | None) -> str | None:
    """The day or sitting that the file's name gives, or else the nearest folder's."""
    if match := _SESSION.search(stem):
        return match[0].lower()
    return _session(folder.name, folder.parent) if folder and folder.depth >= 0 else None


def _without_split(stem: str, split: str) -> str | None:
    """`wave_` for `wave_test`, by which it finds `wave_train`."""
    match = re.fullmatch(rf"(.*[ _-]|){split}(?:ing)?(?:[ _-]?(?:data|set|\d+))?", stem.lower())
    return match[1] if match else None


def _mentions(stem: str, folder_name: str) -> bool:
    return (
        bool(re.search(rf"(?<![a-z]){re.escape(folder_name.lower())}(?![a-z])", stem.lower())) and len(folder_name) > 1
    )


def _home(folder: Folder) -> Folder:
    return folder.parent if folder.parent and _is_split(folder) else folder


def _is_in_test_split(folder: Folder | None) -> bool:
    if folder is None:
        return False
    return (folder.name.lower() in _TESTING and _is_split(folder)) or _is_in_test_split(folder.parent)


def _is_split(folder: Folder) -> bool:
    """`test` could be a gesture, but not beside `train`."""
    name = folder.name.lower()
    if folder.depth < 1 or not folder.parent or name not in _TRAINING | _TESTING:
        return False
    siblings = {each.lower() for each in folder.parent.folders} - {name}
    return name.endswith("ing") or bool(siblings & (_TRAINING | _TESTING))
