"""The batch form of `kernels.spot`, for searches: sixteen thresholds run at once, one in each lane."""

import numpy as np

from warpspot.compiled import inner, kernel
from warpspot.model.arrays import Bytes, Words
from warpspot.model.templates.kernels import SPOT_FIELDS, Spots
from warpspot.model.templates.schema import MATCH, MAX_STEPS
from warpspot.simd import WIDTH, bits, load, spread, store, where

# Where each vector lies in a state. Each cell then has its score and its start. Steps wrap at 16 bits.
_BEST, _PREVIOUS, _PEAK, _START, _COLUMN = range(0, 5 * WIDTH, WIDTH)
_CLIP_PERIOD = 2**13


@inner
def _reset(state: Words, thresholds: Words, following: int) -> None:
    store(state, _BEST, load(thresholds, 0))
    store(state, _PREVIOUS, spread(np.int16(0)))
    for at in range(_COLUMN, len(state), 2 * WIDTH):
        store(state, at, spread(np.int16(0)))
        store(state, at + WIDTH, spread(np.int16(following)))


@inner
def _step(state: Words, costs: Words, symbol: int, reward: int, now: int) -> None:
    score, start = spread(np.int16(0)), spread(np.int16(now))
    diagonal, diagonal_start = score, start
    row, at = np.uint64(symbol), _COLUMN
    for cell in range(np.uint64(costs.shape[1])):
        left, left_start = load(state, at), load(state, at + WIDTH)
        if costs[row, cell] == MATCH:
            score, start = diagonal + spread(np.int16(reward)), diagonal_start
        else:  # each cell waits for the one above, so diagonal and left are settled first; up wins a tie with left
            leftward = left > diagonal
            rival, bar = where(leftward, left, diagonal), where(leftward, left - spread(np.int16(1)), diagonal)
            start = where(score > bar, start, where(leftward, left_start, diagonal_start))
            score = where(score > rival, score, rival) - spread(costs[row, cell])
        store(state, at, score)
        store(state, at + WIDTH, start)
        diagonal, diagonal_start, at = left, left_start, at + 2 * WIDTH
    rising = (score > load(state, _PREVIOUS)) & (score > load(state, _BEST))
    store(state, _BEST, where(rising, score, load(state, _BEST)))
    store(state, _PEAK, where(rising, spread(np.int16(now)), load(state, _PEAK)))
    store(state, _START, where(rising, start, load(state, _START)))
    store(state, _PREVIOUS, score)


@inner
def _clip_starts(state: Words, now: int) -> None:
    for at in range(_COLUMN + WIDTH, len(state), 2 * WIDTH):
        too_old = spread(np.int16(now)) - load(state, at) > spread(np.int16(MAX_STEPS))
        store(state, at, where(too_old, spread(np.int16(now - MAX_STEPS)), load(state, at)))


@kernel
def spot_at_thresholds(symbols: Bytes, costs: Bytes, thresholds: Words, settings: tuple[int, int, int]) -> Spots:
    """A whole stream's spots, with the index of the threshold in place of the label."""
    reward, window, longest = settings
    steps, words = len(symbols), costs.astype(np.int16)
    state, replayed = np.zeros((2, _COLUMN + 2 * WIDTH * costs.shape[1]), np.int16)
    spots = np.empty((WIDTH * (steps + 1), SPOT_FIELDS), np.int64)  # only the pages that are used take memory
    found = 0
    _reset(state, thresholds, 0)
    for now in range(steps + 1):
        if now < steps:
            _step(state, words, symbols[now], reward, now)
        if now % _CLIP_PERIOD == 0:
            _clip_starts(state, now)
        waited = spread(np.int16(now)) - load(state, _PEAK) > spread(np.int16(window if now < steps else -1))
        due = waited & (load(state, _BEST) > load(thresholds, 0))
        if not bits(due):
            continue
        for lane in range(WIDTH):
            if bits(due) >> lane & 1:
                end = now + 1 - np.int16(now - state[_PEAK + lane])
                start = max(now - np.int16(now - state[_START + lane]), end - longest)
                spots[found] = lane, start, end, now, np.int64(state[_BEST + lane])
                found += 1
        if now < steps:  # all lanes that are due had their peak at the same step, so one replay serves them
            _reset(replayed, thresholds, now - window)
            for step in range(now - window, now + 1):
                _step(replayed, words, symbols[step], reward, step)
            for at in range(0, len(state), WIDTH):
                store(state, at, where(due, load(replayed, at), load(state, at)))
    return spots[:found].copy()
