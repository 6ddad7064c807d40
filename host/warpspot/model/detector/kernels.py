"""A detector's memory and decoder. firmware_templates/runtime has their twins, and tests hold them bit-equal."""

import numpy as np
from numpy.typing import NDArray

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes, Words
from warpspot.model.detector.schema import DEAD, HIGHEST, PHASES
from warpspot.recordings.recording import Indices

Marks = NDArray[np.bool_]

OLDEST = 30_000  # steps; an earlier start is moved up to this
_FRACTION = 7  # bits, in a tap


def memory_state(first: Bytes, taps: int, patience: int) -> Indices:
    """A row per channel: the level at which it came to rest, and its taps. Then the count of still steps."""
    state = np.zeros((len(first) + 1, 1 + taps), np.int64)
    state[:-1, 0], state[:-1, 1:], state[-1, 0] = first, first.astype(np.int64)[:, None] << _FRACTION, patience
    return state


def decoder_state(labels: int) -> Indices:
    """Each path's score and start. Then the pending label and start, and its score and end."""
    return np.zeros((labels * PHASES + 2, 2), np.int64)  # the first step is still, and ends every path


@kernel
def update_taps(levels: Bytes, state: Indices, shifts: Indices, calm: int, patience: int) -> tuple[Bytes, Marks]:
    """For each step, the network's inputs, and whether it is awake."""
    channels, taps = levels.shape[1], len(shifts)
    inputs, awake = np.empty((len(levels), channels * taps), np.uint8), np.empty(len(levels), np.bool_)
    for step in range(len(levels)):
        moved = False
        for channel in range(channels):
            before = np.int64(levels[step, channel]) << _FRACTION
            moved |= abs(np.int64(levels[step, channel]) - state[channel, 0]) > calm
            for tap in range(taps):
                own = state[channel, 1 + tap]
                state[channel, 1 + tap], before = own + ((before - own) >> shifts[tap]), own
                inputs[step, channel * taps + tap] = state[channel, 1 + tap] >> _FRACTION
        for channel in range(channels if moved else 0):
            state[channel, 0] = levels[step, channel]
        state[-1, 0] = 0 if moved else min(state[-1, 0] + 1, patience)
        awake[step] = state[-1, 0] < patience
    return inputs, awake


@kernel
def decode(
    outputs: Words, awake: Marks, first: int, state: Indices, thresholds: Indices, settings: tuple[int, int, int]
) -> tuple[Indices, Words]:
    """Rows of label, start, end, the step that decided it, and score; and each label's score after each step.

    `outputs` begins with the step `first`, which is below 0 until the network has looked far enough ahead.
    """
    reward, penalty, window = settings
    events, scores = np.empty((len(outputs), 5), np.int64), np.empty((len(outputs), len(thresholds)), np.int16)
    (label, start), (best, end), found = state[-2], state[-1], 0
    for row in range(len(outputs)):
        now, running = first + row, awake[row] and first + row >= 0
        reference = max(np.int64(outputs[row].max()) - reward, np.int64(outputs[row, 0]))
        for each in range(len(thresholds)):
            before, before_start = 0, now
            for path in range(each * PHASES, (each + 1) * PHASES):
                own, own_start = state[path, 0], state[path, 1]
                if before >= own:
                    state[path, 0], state[path, 1] = before, before_start
                gain = min(max(outputs[row, 1 + path] - reference, -penalty), reward)
                state[path, 0] = min(max(state[path, 0] + gain, DEAD), HIGHEST)
                if not running:
                    state[path, 0], state[path, 1] = DEAD, now - OLDEST
                before, before_start = own, own_start
            score = state[(each + 1) * PHASES - 1, 0]
            if score > thresholds[each] and score > best:
                label, start, best, end = each, max(state[(each + 1) * PHASES - 1, 1], now - OLDEST), score, now + 1
        if best and now + 1 - end >= window:
            events[found] = label, start, end, now, best
            found, best = found + 1, 0
            for path in range(len(state) - 2):  # what overlaps the event has been explained
                if state[path, 1] < end - 1:
                    state[path, 0], state[path, 1] = DEAD, now - OLDEST
        for each in range(len(thresholds)):
            scores[row, each] = state[(each + 1) * PHASES - 1, 0]
    state[-2, 0], state[-2, 1], state[-1, 0], state[-1, 1] = label, start, best, end
    return events[:found].copy(), scores
