"""Electing templates: the examples that have most in common with the others."""

from collections.abc import Sequence

import numpy as np

from warpspot.compiled import kernel
from warpspot.model.kernels import Bytes

# More examples than this hardly change the vote, whose cost grows with their square.
_MOST_VOTERS = 100
_WORD = 62  # bits, so that a sum and its carry fit an int64


@kernel
def lcs_length(first: Bytes, second: Bytes) -> int:
    """The length of the longest common subsequence, a word of `first` at a time."""
    carries = np.zeros(len(second), np.int64)
    length = 0
    for offset in range(0, len(first), _WORD):
        width = min(_WORD, len(first) - offset)
        positions = np.zeros(256, np.int64)
        for bit in range(width):
            positions[first[offset + bit]] |= 1 << bit
        unmatched = ones = (1 << _WORD) - 1
        for index in range(len(second)):
            matches = positions[second[index]]
            total = unmatched + (unmatched & matches) + carries[index]
            carries[index] = total >> _WORD
            unmatched = (total | (unmatched & ~matches)) & ones
        for bit in range(width):
            length += 1 - (unmatched >> bit & 1)
    return length


def elect(examples: Sequence[Bytes], most_cells: int) -> list[Bytes]:
    """The examples of at most `most_cells` symbols, best first; ties go to the earliest."""
    voters = examples[:: len(examples) // _MOST_VOTERS + 1]
    candidates = [example for example in examples if 0 < len(example) <= most_cells][:_MOST_VOTERS]
    return sorted(candidates, key=lambda own: -sum(lcs_length(own, other) for other in voters if other is not own))
