"""One gesture's search: the five objectives, the two constraints, and the threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.model.templates import kernels
from warpspot.model.templates.batch import spot_at_thresholds
from warpspot.model.templates.kernels import END, LABEL, START, Spots
from warpspot.model.templates.quantizer import in_blocks, quantize
from warpspot.model.templates.schema import SCORE_LIMIT, Spotter, cost_table
from warpspot.recordings.recording import Indices
from warpspot.simd import WIDTH
from warpspot.training.templates.election import electorate, votes
from warpspot.training.templates.mofsd import criteria
from warpspot.training.templates.mofsd.genome import Genome, Operators
from warpspot.training.templates.mofsd.protocol import FEWEST_POINTS, Protocol
from warpspot.training.templates.optimiser.weights import Reals
from warpspot.training.templates.quantizing import distance_table
from warpspot.training.templates.thresholds import stillness_score

_FEWEST_SYMBOLS = 3
_PAPER_THRESHOLDS = 1 - np.minimum(np.arange(WIDTH), 10) / 20  # of the mean score; spare lanes repeat the last
_DESCENT = np.linspace(1, 0, WIDTH)


class LabelledSteps(NamedTuple):
    """A stream of steps, with the spans of one gesture in it."""

    levels: Bytes
    spans: Indices

    def inside(self) -> Indices:
        """For each step and the end, how many steps before it belong to the gesture."""
        own = np.zeros(len(self.levels), np.int64)
        for start, end in self.spans:
            own[start:end] = 1
        return np.append(0, own.cumsum())


@dataclass(frozen=True, eq=False)
class SearchJob:
    """All that decides the outcome of a search, besides how long it runs."""

    title: str
    parts: tuple[LabelledSteps, ...]  # Z1, Z2 and Z3, or one that serves as each
    blank: Spotter  # the most cells and the widest window that fit the board
    protocol: Protocol
    criterion: str
    seed: tuple[int, ...]


class Candidate(NamedTuple):
    objectives: tuple[float, float, float, float, float]  # F1, likeness, criterion, entropy, share of the channels
    violation: float
    channels: Indices
    points: Bytes
    template: Bytes
    penalty: int
    threshold: int


class SpotterProblem:
    def __init__(self, job: SearchJob) -> None:
        self._job, protocol, cells = job, job.protocol, len(job.blank.template)
        self._fitting, self._scoring = job.parts[0], job.parts[:2][-1]
        self._fitting_blocks, self._scoring_blocks = in_blocks(self._fitting.levels), in_blocks(self._scoring.levels)
        self._inside = self._scoring.inside()
        self._voters, self._candidates = electorate(self._fitting.spans, cells)
        self._most_penalty = min(protocol.most_penalty, SCORE_LIMIT // cells)
        self._criterion = criteria.CRITERIA[job.criterion]
        own = np.diff(self._fitting.inside()).astype(bool)
        self._criterion_scale = self._criterion(_perfect_table(own.sum(), (~own).sum())) if protocol.normalised else 1
        windows = protocol.demands.windows or (job.blank.window // 2, job.blank.window)
        operators = Operators(_pool(self._fitting.levels, own, protocol.informed), protocol.informed, windows)
        self.create, self.breed = operators.create, operators.breed

    def evaluate(self, genomes: Sequence[Genome]) -> tuple[Reals, Reals]:
        candidates = [self.assess(genome) for genome in genomes]
        signs = -1, -1, -1 / (self._criterion_scale or 1), -1, 1
        return np.array([each.objectives for each in candidates]) * signs, np.array(
            [each.violation for each in candidates]
        )

    def assess(self, genome: Genome) -> Candidate:
        protocol, fitting, scoring, reward = self._job.protocol, self._fitting, self._scoring, self._job.protocol.reward
        channels = genome.mask.nonzero()[0]
        points = (genome.points.take(channels, axis=1) * 255 + 0.5).astype(np.uint8)
        symbols = quantize(self._fitting_blocks, len(fitting.levels), channels, points)

        totals = votes(symbols, self._voters, self._candidates)
        elected = self._candidates[totals.argmax()]
        template = symbols[self._voters[elected, 0] : self._voters[elected, 1]]
        penalty = round(genome.penalty[0] * self._most_penalty)
        costs = cost_table(distance_table(points, protocol.squared), template, penalty)
        mean = int(kernels.summed_scores(symbols, self._voters, elected, costs, reward)) / (len(self._voters) - 1)
        floor = stillness_score(costs, reward) if protocol.guarded else 0
        distinct, entropy = criteria.variety(template)
        violation = max(0, _FEWEST_SYMBOLS - distinct) + max(0, floor - mean) / reward
        criterion = self._criterion(criteria.count_table(symbols, fitting.spans, len(points)))

        f1, threshold = 0.0, 0
        if not violation:
            candidates = floor + (mean - floor) * _DESCENT if protocol.guarded else mean * _PAPER_THRESHOLDS
            if scoring is not fitting:
                symbols = quantize(self._scoring_blocks, len(scoring.levels), channels, points)
            thresholds, settings = candidates.astype(np.int16), (reward, genome.window, self._job.blank.longest)
            f1, lane = _best_f1(spot_at_thresholds(symbols, costs, thresholds, settings), self._inside, protocol.margin)
            threshold = int(thresholds[lane])
        likeness = totals.max() / (len(template) * len(self._voters))
        objectives = f1, likeness, criterion, entropy, len(channels) / len(genome.mask)
        return Candidate(objectives, violation, channels, points, template, penalty, threshold)

    def spotter(self, genome: Genome, candidate: Candidate) -> Spotter:
        found = replace(self._job.blank, template=tuple(candidate.template.tolist()), penalty=candidate.penalty)
        return replace(found, reward=self._job.protocol.reward, threshold=candidate.threshold, window=genome.window)


@kernel
def _best_f1(spots: Spots, inside: Indices, margin: int) -> tuple[float, int]:
    """The best lane and its F1 per step, averaged with `margin` lanes on either side. Ties go to the first."""
    right, spotted = np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.int64)
    for spot in spots:
        right[spot[LABEL]] += inside[spot[END]] - inside[spot[START]]
        spotted[spot[LABEL]] += spot[END] - spot[START]
    f1 = 2 * right / np.maximum(spotted + inside[-1], 1)
    best, best_lane = 0.0, margin
    for lane in range(margin, WIDTH - margin):
        around = f1[lane - margin : lane + margin + 1].mean()
        if around > best:
            best, best_lane = around, lane
    return best, best_lane


def _perfect_table(inside: int, outside: int) -> Indices:
    table = np.zeros((2, FEWEST_POINTS), np.int64)
    table[0, 0], table[1, 1] = inside, outside
    return table


def _pool(levels: Bytes, own: np.typing.NDArray[np.bool_], informed: bool) -> Bytes:
    """The corners of the gesture's box or, if informed, its steps and as many from all over the stream."""
    steps = levels[own]
    if informed:
        return np.vstack([steps, levels[np.linspace(0, len(levels) - 1, len(steps)).astype(int)]])
    return np.array([steps.min(axis=0), steps.max(axis=0)])
