"""Inference on the host. firmware_templates/runtime is its twin, and tests hold them bit-equal."""

import numpy as np
from numpy.typing import NDArray

from warpspot.compiled import kernel
from warpspot.model.schema import MATCH

Bytes = NDArray[np.uint8]
Scores = NDArray[np.int16]
Spots = NDArray[np.int64]

# The columns of Spots. Times count steps; a spot still pending at the end has TIME == len(symbols).
LABEL, START, END, TIME, SCORE = range(5)
SPOT_FIELDS = 5


@kernel
def quantize(levels: Bytes, points: Bytes) -> Bytes:
    """The nearest point for each row; ties go to the lowest index."""
    symbols = np.zeros(len(levels), np.uint8)
    for step in range(len(levels)):
        nearest = 1 << 30
        for symbol in range(len(points)):
            distance = 0
            for channel in range(points.shape[1]):
                difference = int(np.int32(levels[step, channel]) - np.int32(points[symbol, channel]))
                distance += difference * difference
            if distance < nearest:
                nearest, symbols[step] = distance, symbol
    return symbols


@kernel
def _advance(scores: Spots, starts: Spots, costs: Bytes, reward: int, now: int) -> None:
    """One LM-WLCSS column, in place. Ties prefer the diagonal, then up, then left."""
    diagonal, diagonal_start = 0, now
    score, start = 0, now
    for cell in range(len(scores)):
        left, left_start = scores[cell], starts[cell]
        if costs[cell] == MATCH:
            score, start = diagonal + reward, diagonal_start
        else:
            if diagonal >= score:
                score, start = diagonal, diagonal_start
            if left > score:
                score, start = left, left_start
            score -= costs[cell]
        scores[cell], starts[cell] = score, start
        diagonal, diagonal_start = left, left_start


@kernel
def spot(
    symbols: Bytes, costs: Bytes, label: int, reward: int, threshold: int, window: int, longest: int
) -> tuple[Spots, Scores]:
    """One spotter's spots, and its score after each step."""
    steps = len(symbols)
    spots = np.empty((steps + 1, SPOT_FIELDS), np.int64)
    trace = np.empty(steps, np.int16)
    scores = np.zeros(costs.shape[1], np.int64)
    starts = np.zeros(costs.shape[1], np.int64)
    found = previous = start = peak = now = traced = 0
    best = threshold  # lower peaks could never be announced, so they are not followed
    while True:
        if now < steps:
            _advance(scores, starts, costs[symbols[now]], reward, now)
            if scores[-1] > previous and scores[-1] > best:
                best, peak, start = scores[-1], now, max(starts[-1], now + 1 - longest)
            previous = scores[-1]
        if best > threshold and (now - peak > window or now == steps):
            spots[found] = label, start, peak + 1, now, best
            found += 1
            if now < steps:  # reset, and replay what came after the peak
                for cell in range(len(scores)):
                    scores[cell], starts[cell] = 0, peak + 1
                previous, best, now = 0, threshold, peak + 1
                continue
        if now == steps:
            return spots[:found].copy(), trace
        if now == traced:
            trace[now] = previous
            traced += 1
        now += 1


@kernel
def _conflicts(start: int, end: int, earlier_end: int) -> bool:
    """Whether more than half of a spot lies before the end of an earlier one."""
    return start + end < 2 * earlier_end


@kernel
def arbitrate(spots: Spots, hold: int, steps: int) -> Spots:
    """The spots that become events, with TIME set to the announcement. `spots` is in order of TIME.

    Of the spots of one step, only the strongest is offered. It is held for `hold` steps, in which
    a stronger spot that conflicts with it takes its place, and a later spot releases it at once.
    """
    chosen = np.empty(len(spots), np.int64)
    times = np.empty(len(spots), np.int64)
    found = announced_end = index = 0
    held, released = -1, -1
    while index < len(spots):
        offer, now = index, spots[index, TIME]
        while index < len(spots) and spots[index, TIME] == now:
            if spots[index, SCORE] > spots[offer, SCORE]:
                offer = index
            index += 1
        if held >= 0 and times[found] < now:
            announced_end, released, held = spots[held, END], times[found], -1
            found += 1
        start, end = spots[offer, START], spots[offer, END]
        if _conflicts(start, end, announced_end):
            continue
        if held >= 0 and not _conflicts(start, end, spots[held, END]):
            announced_end, released, times[found], held = spots[held, END], now, now, -1
            found += 1
        if held < 0 or spots[offer, SCORE] > spots[held, SCORE]:
            held = chosen[found] = offer
            times[found] = min(max(now + hold, released + 1), steps)  # one announcement per step
    found += held >= 0
    events = np.empty((found, SPOT_FIELDS), np.int64)
    for event in range(found):
        for field in range(SPOT_FIELDS):
            events[event, field] = times[event] if field == TIME else spots[chosen[event], field]
    return events
