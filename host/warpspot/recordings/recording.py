"""One recording, as it was read."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


class Gesture(NamedTuple):
    """A labelled run of samples; `end` is exclusive."""

    label: str
    start: int
    end: int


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

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def label(self) -> str | None:
        """The gesture's name, if the recording is one cut-out example."""
        match self.gestures:
            case [Gesture(label, 0, end)] if end == len(self):
                return label
        return None

    def cut(self, start: int, end: int) -> "Recording":
        return replace(
            self,
            samples=self.samples[start:end],
            times=None if self.times is None else self.times[start:end],
            gestures=tuple(
                Gesture(gesture.label, gesture.start - start, gesture.end - start)
                for gesture in self.gestures
                if start <= gesture.start and gesture.end <= end
            ),
        )
