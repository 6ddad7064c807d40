"""Cutting gestures out of a stream, by their motion or by a button: the twin of warpspot_cutter.c."""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from warpspot.model.arrays import Counts
from warpspot.model.schema import Part, Word
from warpspot.recordings.recording import FEWEST_SAMPLES

MOST_SAMPLES = 4096


class Gate(Part, frozen=True):
    """Motion is the distance of the first three channels from a running mean."""

    threshold: Annotated[int, Meta(ge=1, le=2**17)]  # in counts; a gesture goes on above half of it
    smoothing: Annotated[int, Meta(ge=0, le=12)]  # the mean follows by 2^-smoothing a sample
    linger: Word  # quiet samples that still belong to a gesture
    patience: Annotated[int, Meta(ge=1, lt=2**16)]  # quiet samples that end it
    shortest: Annotated[int, Meta(ge=FEWEST_SAMPLES, le=MOST_SAMPLES)]


class Cut(NamedTuple):
    counts: Counts
    start: int
    end: int
    reported: int


class Cutter:
    def __init__(self, gate: Gate, longest: int) -> None:
        self._gate, self._longest = gate, longest
        self._held: bool | None = None  # None while the gate decides
        self._means: list[int] = []  # scaled by 2^smoothing
        self._taken: list[list[int]] = []
        self._samples = self._start = self._end = self._quiet = 0

    def press(self, held: bool) -> None:
        """From then on, the button decides instead of the gate."""
        if self._held is None:
            self._taken = []
        self._held = held

    def feed(self, counts: Counts, finish: bool) -> list[Cut]:
        cuts = []
        for sample in counts.tolist():
            self._samples += 1
            take, end = self._by_motion(sample) if self._held is None else (self._held, not self._held)
            if take and len(self._taken) < self._longest:
                self._start, self._end = self._start if self._taken else self._samples - 1, self._samples
                self._taken.append(sample)
            if end:
                cuts += self._cut()
        return cuts + self._cut() if finish else cuts

    def _by_motion(self, sample: list[int]) -> tuple[bool, bool]:
        """Whether the sample belongs to a gesture, and whether that ends with it."""
        gate, watched = self._gate, sample[:3]
        means = self._means or [count << gate.smoothing for count in watched]
        offsets = [count - (mean >> gate.smoothing) for count, mean in zip(watched, means, strict=True)]
        self._means = [mean + offset for mean, offset in zip(means, offsets, strict=True)]
        motion = sum(map(abs, offsets))
        if not self._taken:
            self._quiet = 0
            return motion > gate.threshold, False
        self._quiet = 0 if 2 * motion > gate.threshold else self._quiet + 1
        return self._quiet <= gate.linger, self._quiet >= gate.patience or len(self._taken) + 1 >= self._longest

    def _cut(self) -> list[Cut]:
        taken, self._taken = self._taken, []
        if len(taken) < (self._gate.shortest if self._held is None else FEWEST_SAMPLES):
            return []
        return [Cut(np.array(taken, np.int16), self._start, self._end, self._samples - 1)]
