"""A detector's memory and decoder. firmware_templates/runtime has their twins, and tests hold them bit-equal."""

import numpy as np
from numpy.typing import NDArray

from warpspot.compiled import inner, kernel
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
    """Each path's score and start. Then the pending event's label and start, its score and end, and its path's
    highest score and when that was. Last, the step from which gestures may begin."""
    return np.zeros((labels * PHASES + 4, 2), np.int64)  # the first step is still, and ends every path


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


@inner
def _score(total: int, age: int, weight: int, shortest: int, longest: int, lead: int) -> int:
    return (
        min(max((total * weight >> 8) + lead, DEAD), HIGHEST) if shortest <= min(age, OLDEST) + 1 <= longest else DEAD
    )


@kernel
def decode(
    outputs: Words, awake: Marks, first: int, state: Indices, rules: Indices, settings: tuple[int, int, int, int, int]
) -> tuple[Indices, Words]:
    """Rows of label, start, end, the step that decided it, and score; and each label's score after each step.

    `outputs` begins with the step `first`, which is below 0 until the network has looked far enough ahead.
    """
    reward, penalty, window, most_lead, cool_down = settings
    labels, ends, leads = len(rules), 1 + len(rules) * PHASES, np.zeros(len(rules), np.int64)
    events, scores = np.empty((len(outputs), 5), np.int64), np.empty((len(outputs), labels), np.int16)
    (label, start), (best, end), (record, rose), (ready, _), found = state[-4], state[-3], state[-2], state[-1], 0
    for row in range(len(outputs)):
        now, running = first + row, awake[row] and first + row >= ready
        reference = max(np.int64(outputs[row, :ends].max()) - reward, np.int64(outputs[row, 0]))
        if most_lead:
            rival = max(np.int64(outputs[row, ends:].max()) - most_lead, np.int64(outputs[row, ends]))
            for each in range(labels):
                leads[each] = outputs[row, ends + 1 + each] - rival
        for each in range(labels):
            threshold, weight, shortest, longest = rules[each, 0], rules[each, 1], rules[each, 2], rules[each, 3]
            before, before_start, last = 0, now, (each + 1) * PHASES - 1
            for path in range(each * PHASES, last + 1):
                if min(now - state[path, 1], OLDEST) >= longest:
                    state[path, 0], state[path, 1] = DEAD, now - OLDEST
                own, own_start = state[path, 0], state[path, 1]
                if before >= own:
                    state[path, 0], state[path, 1] = before, before_start
                gain = min(max(outputs[row, 1 + path] - reference, -penalty), reward)
                state[path, 0] = min(max(state[path, 0] + gain, DEAD), HIGHEST)
                if not running:
                    state[path, 0], state[path, 1] = DEAD, now - OLDEST
                before, before_start = own, own_start
            total, began = state[last, 0], max(state[last, 1], now - OLDEST)
            score = _score(total, now - began, weight, shortest, longest, leads[each])
            if score > threshold and score > best:
                label, start, best, end, record, rose = each, began, score, now + 1, total, now
            elif best and each == label and began == start and total > record:  # the gesture goes on
                record, rose = total, now
        if best and now - rose >= window:
            events[found] = label, start, end, now, best
            found, best, ready = found + 1, 0, now + 1 + cool_down
            for path in range(labels * PHASES):  # what overlaps the event has been explained
                if state[path, 1] < end - 1:
                    state[path, 0], state[path, 1] = DEAD, now - OLDEST
        for each in range(labels):
            total, began = state[(each + 1) * PHASES - 1, 0], state[(each + 1) * PHASES - 1, 1]
            scores[row, each] = _score(total, now - began, rules[each, 1], rules[each, 2], rules[each, 3], leads[each])
    state[-4, 0], state[-4, 1], state[-3, 0], state[-3, 1] = label, start, best, end
    state[-2, 0], state[-2, 1], state[-1, 0] = record, rose, ready
    return events[:found].copy(), scores
