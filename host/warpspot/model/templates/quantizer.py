"""Levels become symbols, sixteen steps at a time."""

import numpy as np
from numpy.typing import NDArray

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.recordings.recording import Indices
from warpspot.simd import WIDTH, load, spread, store, where

Blocks = NDArray[np.float32]
_BLOCK = 2 * WIDTH


def in_blocks(levels: Bytes) -> Blocks:
    """Levels by block of steps, channel, and step. All sums of them stay below 2^24, so floats are exact."""
    padded = np.zeros((-(-len(levels) // _BLOCK), _BLOCK, levels.shape[1]), np.float32)
    padded.reshape(-1, levels.shape[1])[: len(levels)] = levels
    return np.ascontiguousarray(padded.transpose(0, 2, 1))


@kernel
def quantize(blocks: Blocks, steps: int, channels: Indices, points: Bytes) -> Bytes:
    """Each step's nearest point on these channels; ties go to the lowest index."""
    # Of |level - point|^2, only |point|^2 - 2 * point * level depends on the point.
    squares, slopes = np.zeros(len(points), np.float32), np.empty(points.shape, np.float32)
    for symbol in range(len(points)):
        for index in range(len(channels)):
            squares[symbol] += np.float32(points[symbol, index]) ** 2
            slopes[symbol, index] = -2.0 * points[symbol, index]
    symbols, chosen = np.empty(len(blocks) * _BLOCK, np.uint8), np.empty(_BLOCK, np.float32)
    for block in range(len(blocks)):
        # Two vectors side by side keep the processor busy while either waits for a sum.
        early_least = late_least = early_symbol = late_symbol = spread(np.float32(np.inf))
        for symbol in range(len(points)):
            early = late = spread(squares[symbol])
            for index in range(len(channels)):
                at, slope = (block * blocks.shape[1] + channels[index]) * _BLOCK, spread(slopes[symbol, index])
                early, late = early + slope * load(blocks, at), late + slope * load(blocks, at + WIDTH)
            early_symbol = where(early_least > early, spread(np.float32(symbol)), early_symbol)
            late_symbol = where(late_least > late, spread(np.float32(symbol)), late_symbol)
            early_least = where(early_least > early, early, early_least)
            late_least = where(late_least > late, late, late_least)
        store(chosen, 0, early_symbol)
        store(chosen, WIDTH, late_symbol)
        for step in range(_BLOCK):
            symbols[np.uint64(block * _BLOCK + step)] = np.int32(chosen[step])
    return symbols[:steps]
