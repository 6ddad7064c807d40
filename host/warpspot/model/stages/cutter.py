"""Cutting gestures out of a stream, by their motion or by a button: the twin of warpspot_cutter.c."""

from typing import NamedTuple

import numpy as np

from warpspot.compiled import kernel
from warpspot.model.arrays import Counts
from warpspot.model.stages.gate import Gate
from warpspot.recordings.recording import FEWEST_SAMPLES, Indices

_BY_GATE = -1  # in place of whether the button is held
_TAKEN, _QUIET, _SAMPLES, _MEANS = range(4)  # the places in a state; the means are scaled by 2^smoothing


class Cut(NamedTuple):
    counts: Counts
    start: int
    end: int
    reported: int


class Cutter:
    def __init__(self, gate: Gate, longest: int) -> None:
        self._settings = gate.threshold, gate.smoothing, gate.linger, gate.patience, longest
        self._held, self._shortest = _BY_GATE if gate.enabled else 0, gate.shortest
        self._state = np.zeros(_MEANS + 3, np.int64)
        self._taken: list[tuple[Indices, Counts]] = []  # the samples of an unfinished gesture, with their numbers

    @property
    def by_gate(self) -> bool:
        return self._held == _BY_GATE

    def press(self, held: bool) -> None:
        """From then on, the button decides instead of the gate."""
        if self.by_gate:
            self._taken, self._state[_TAKEN] = [], 0
        self._held = int(held)

    def feed(self, counts: Counts, finish: bool) -> list[Cut]:
        first, cuts = int(self._state[_SAMPLES]), []
        taken, ends = _mark(counts, self._state, self._settings, self._held)
        for rows, end in zip(
            np.split(taken, np.searchsorted(taken, ends, "right")), [*ends.tolist(), None], strict=True
        ):
            self._taken += [(first + rows, counts[rows])] if len(rows) else []
            if self._taken and (end is not None or finish):
                numbers, samples = map(np.concatenate, zip(*self._taken, strict=True))
                if len(numbers) >= (self._shortest if self.by_gate else FEWEST_SAMPLES):
                    reported = first + (len(counts) - 1 if end is None else end)
                    cuts.append(Cut(samples, int(numbers[0]), int(numbers[-1]) + 1, reported))
                self._taken = []
        return cuts


@kernel
def _mark(counts: Counts, state: Indices, settings: tuple[int, ...], held: int) -> tuple[Indices, Indices]:
    """The rows that belong to a gesture, and those with which one ends."""
    threshold, smoothing, linger, patience, longest = settings
    takes, ends = np.zeros(len(counts), np.bool_), np.zeros(len(counts), np.bool_)
    for row in range(len(counts)):
        take, end = held == 1, held == 0
        if held == _BY_GATE:
            motion = 0
            for channel in range(min(3, counts.shape[1])):
                if not state[_SAMPLES]:
                    state[_MEANS + channel] = np.int64(counts[row, channel]) << smoothing
                offset = counts[row, channel] - (state[_MEANS + channel] >> smoothing)
                state[_MEANS + channel], motion = state[_MEANS + channel] + offset, motion + abs(offset)
            state[_QUIET] = state[_QUIET] + 1 if state[_TAKEN] and 2 * motion <= threshold else 0
            take = state[_QUIET] <= linger if state[_TAKEN] else motion > threshold
            end = state[_QUIET] >= patience or state[_TAKEN] + 1 >= longest
        takes[row] = take and state[_TAKEN] < longest
        ends[row] = end and state[_TAKEN] + takes[row] > 0
        state[_TAKEN], state[_SAMPLES] = 0 if end else state[_TAKEN] + takes[row], state[_SAMPLES] + 1
    return np.flatnonzero(takes), np.flatnonzero(ends)
