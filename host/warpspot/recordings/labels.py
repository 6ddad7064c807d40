"""Which labels name the same gesture, and which name none."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from warpspot.recordings.recording import Gesture, Recording

_NO_GESTURE = re.compile(
    r"|-+|background|idle|n/?a|nan|negatives?|no[ _-]?gesture|noise|none|nothing|null|rest|unknown|unlabell?ed"
)


@lru_cache(maxsize=1024)
def label_key(label: str) -> str:
    """The same for every way of typing a label. A single letter keeps its case, as in handwriting."""
    plain = unicodedata.normalize("NFKC", label).strip()
    return plain if len(plain) == 1 else plain.casefold().rstrip(".") or plain


@lru_cache(maxsize=1024)
def is_gesture(label: str) -> bool:
    return not _NO_GESTURE.fullmatch(label_key(label))


def labelled(recording: Recording, label: str, source: str = "the file", named: bool = False) -> Recording:
    """The whole recording as one example, or as background if the label means no gesture."""
    label, notes = label.strip(), replace(recording.notes, labels=source, named=named)
    if is_gesture(label):
        return replace(recording, gestures=(Gesture(label, 0, len(recording)),), notes=notes)
    return replace(recording, gestures=(), idle_label=label or None, notes=notes)


def labelled_runs(labels: Iterable[str]) -> tuple[Gesture, ...]:
    """The gestures in a label for each sample."""
    gestures, start = [], 0
    for label, run in groupby(labels):
        end = start + len(list(run))
        if is_gesture(label):
            gestures.append(Gesture(label, start, end))
        start = end
    return tuple(gestures)


def spelt_alike(recordings: Sequence[Recording], preferred: Iterable[str] = ()) -> list[Recording]:
    """Give each gesture one spelling: the preferred one, or else its commonest."""
    counts = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    ranked = [*preferred, *(label for label, _ in counts.most_common())]
    spellings = {label_key(label): label for label in reversed(ranked)}
    if all(spellings[label_key(label)] == label for label in counts):
        return list(recordings)
    return [
        replace(
            recording,
            gestures=tuple(each._replace(label=spellings[label_key(each.label)]) for each in recording.gestures),
        )
        for recording in recordings
    ]
