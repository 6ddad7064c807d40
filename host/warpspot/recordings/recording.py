"""One recording, as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

FEWEST_SAMPLES = 4  # in a gesture


class Gesture(NamedTuple):
    """A labelled run of samples; `end` is exclusive."""

    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Notes:
    """How a file was understood."""

    columns: Mapping[str, str] = field(default_factory=dict)  # what each was taken for, by its title
    skipped: Mapping[str, int] = field(default_factory=dict)  # lines, by the reason
    labels: str = "the file"  # where they came from
    named: bool = False  # only the name of a file or folder says that it holds a gesture


@dataclass(frozen=True, eq=False)
class Recording:
    path: str
    channels: tuple[str, ...]
    units: tuple[str, ...]  # "" where unknown
    samples: Floats  # a row per sample, NaN where a value is missing
    rate_hz: float | None
    times: Floats | None = None  # seconds
    gestures: tuple[Gesture, ...] = ()
    subject: str | None = None
    held_out: bool = False  # it is in an export's own test split
    idle_label: str | None = None  # the name that it was filed under, if that means no gesture
    notes: Notes = Notes()
    is_background: bool = False  # it was given as such
    session: str | None = None  # the day or sitting, where a name gives it

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def label(self) -> str | None:
        """The gesture's name, if the recording holds one kind."""
        labels = {gesture.label for gesture in self.gestures}
        return labels.pop() if len(labels) == 1 else None

    @property
    def is_stream(self) -> bool:
        """Whether it has gestures amid other rows, and is not just one example."""
        return bool(self.gestures) and self.gestures[0][1:] != (0, len(self))

    def cut(self, start: int, end: int) -> "Recording":
        inside = (each for each in self.gestures if start <= each.start and each.end <= end)
        gestures = tuple(Gesture(label, first - start, last - start) for label, first, last in inside)
        times = None if self.times is None else self.times[start:end]
        return replace(self, samples=self.samples[start:end], times=times, gestures=gestures)
