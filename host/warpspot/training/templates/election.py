"""Electing templates: the examples that have most in common with the others."""

import numpy as np

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.recordings.recording import Indices

# More examples than this hardly change the vote, whose cost grows with their square.
_MOST_VOTERS = 100
_WORD = 62  # bits, so that a sum and its carry fit an int64


def electorate(spans: Indices, most_cells: int) -> tuple[Indices, Indices]:
    """The examples that vote, and the indices of those among them that are short enough to stand."""
    lengths = np.diff(spans).ravel()
    standing = (lengths > 0) & (lengths <= most_cells)
    voting = np.arange(len(spans)) % (len(spans) // _MOST_VOTERS + 1) == 0
    voting[standing.argmax()] = True
    return spans[voting], np.flatnonzero(standing[voting])


@kernel
def votes(symbols: Bytes, spans: Indices, candidates: Indices) -> Indices:
    """For each candidate, the summed lengths of its longest common subsequences with the other examples."""
    totals, counted = np.zeros(len(spans), np.int64), np.zeros(len(spans), np.bool_)
    positions = np.zeros(256, np.int64)
    carries = np.empty((len(spans), (spans[:, 1] - spans[:, 0]).max()), np.int64)
    for own in candidates:
        counted[own] = True  # a pair of candidates is compared once
        for first in range(spans[own, 0], spans[own, 1], _WORD):  # bit-parallel, a word of the candidate at a time
            width = min(_WORD, spans[own, 1] - first)
            for bit in range(width):
                positions[symbols[first + bit]] |= 1 << bit
            for other in range(len(spans)):
                if not counted[other]:
                    theirs = symbols[spans[other, 0] : spans[other, 1]]
                    length = _common(positions, theirs, carries[other], first > spans[own, 0])
                    totals[own] += length
                    totals[other] += length
            for bit in range(width):
                positions[symbols[first + bit]] = 0
    return totals[candidates]


@kernel
def _common(positions: Indices, symbols: Bytes, carries: Indices, carry_in: bool) -> int:
    unmatched = ones = (1 << _WORD) - 1
    for index in range(len(symbols)):
        matches = positions[symbols[index]]
        total = unmatched + (unmatched & matches) + carry_in * carries[index]
        carries[index] = total >> _WORD
        unmatched = (total | (unmatched & ~matches)) & ones
    length, matched = 0, ones ^ unmatched
    while matched:
        length, matched = length + 1, matched & (matched - 1)
    return length
