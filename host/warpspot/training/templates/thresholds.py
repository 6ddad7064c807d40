"""Choosing thresholds by running the spotters over the training stream."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from warpspot.compiled import kernel
from warpspot.evaluation.matching import f1, match
from warpspot.model.arrays import Bytes
from warpspot.model.templates.kernels import END, LABEL, START, Spots
from warpspot.model.templates.runner import arbitrate, spot
from warpspot.model.templates.schema import MATCH, SCORE_LIMIT, Quantizer, Spotter
from warpspot.recordings.recording import Indices

_THRESHOLDS = 21
_HIGHEST = 0.9  # of a perfect match's score


@dataclass(frozen=True, eq=False)
class Sweep:
    """One spotter at rising thresholds, and what each spots. A spot resets it, so each needs a run."""

    spotters: list[Spotter]
    spots: list[Spots]
    best: int  # its index, judged without the other spotters
    f1: float


@dataclass(frozen=True, eq=False)
class SymbolStream:
    """A stream of symbols with its true gestures, which are in samples."""

    values: Bytes
    quantizer: Quantizer
    factor: int
    gestures: Indices

    def sweep(self, spotter: Spotter) -> Sweep:
        costs = spotter.costs(self.quantizer)
        lowest = stillness_score(costs, spotter.reward)
        highest = max(lowest, _HIGHEST * spotter.reward * len(spotter.template))
        spotters = [
            replace(spotter, threshold=int(each), base=int(each)) for each in np.linspace(lowest, highest, _THRESHOLDS)
        ]
        spots = [spot(self.values, costs, each)[0] for each in spotters]
        own = self.gestures[self.gestures[:, 0] == spotter.label]
        return Sweep(spotters, spots, *_steadiest([self._f1(each, own) for each in spots]))

    def settle(self, sweeps: Sequence[Sweep], hold: int) -> tuple[tuple[Spotter, ...], Indices]:
        """Revisit each threshold, now that the spotters compete. Also gives the labels of the gestures found."""
        chosen = [sweep.spots[sweep.best] for sweep in sweeps]
        spotters = []
        for index, sweep in enumerate(sweeps):
            results = []
            for chosen[index] in sweep.spots:
                results.append(self._f1(arbitrate(chosen, hold, len(self.values)), self.gestures))
            best, _ = _steadiest(results)
            chosen[index] = sweep.spots[best]
            spotters.append(sweep.spotters[best])
        return tuple(spotters), self._found(arbitrate(chosen, hold, len(self.values)), self.gestures)

    def _f1(self, spots: Spots, gestures: Indices) -> float:
        return f1(len(self._found(spots, gestures)), len(spots), len(gestures))

    def _found(self, spots: Spots, gestures: Indices) -> Indices:
        in_samples = spots.copy()
        in_samples[:, [START, END]] *= self.factor
        return np.asarray(spots[match(in_samples, gestures) >= 0, LABEL])


@kernel
def stillness_score(costs: Bytes, reward: int) -> int:
    """The highest peak that any constant input gives. A threshold at or above it ignores stillness.

    From a zeroed column a match may begin at any cell, and a constant symbol is best spent on the diagonal.
    """
    highest = -SCORE_LIMIT
    for row in costs:
        score = 0
        for cost in row[::-1]:
            score += reward if cost == MATCH else -int(np.int64(cost))
            highest = max(highest, score)
    return highest


def _steadiest(results: Sequence[float]) -> tuple[int, float]:
    """The middle of the best plateau, which leaves a margin on both sides, and its height."""
    smooth = np.convolve(np.pad(results, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    best = np.flatnonzero(smooth >= smooth.max() - 1e-9)
    return int(best[len(best) // 2]), float(smooth.max())
