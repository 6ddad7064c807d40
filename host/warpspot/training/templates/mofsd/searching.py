"""Many searches side by side, in rounds, with a checkpoint after each."""

from collections.abc import Iterator, Sequence

import numpy as np

from warpspot.errors import DataError
from warpspot.model.templates.schema import Member
from warpspot.progress import tracked
from warpspot.training.templates.mofsd.checkpoint import Checkpoint
from warpspot.training.templates.mofsd.fusion import calibrated
from warpspot.training.templates.mofsd.genome import Genome
from warpspot.training.templates.mofsd.problem import SearchJob, SpotterProblem
from warpspot.training.templates.optimiser.evolution import Optimiser, State
from warpspot.training.templates.optimiser.weights import das_dennis
from warpspot.training.templates.quantizing import quantizer_of
from warpspot.workers import Workers

WEIGHTS = das_dennis(5, 6)
_ROUND = 2000  # evaluations: a few seconds


def find_fronts(
    jobs: Sequence[SearchJob], evaluations: int, workers: Workers, checkpoint: Checkpoint
) -> list[tuple[Member, ...]]:
    def saved(index: int) -> State[Genome] | None:
        state = checkpoint.load(index)
        return state if state and state.evaluations <= evaluations + 1 else None  # children come in pairs

    for goal in tracked([*range(_ROUND, evaluations, _ROUND), evaluations], "searching"):
        states = {index: saved(index) for index in range(len(jobs))}
        behind = [index for index, state in states.items() if not state or state.evaluations < goal]
        arguments = [(jobs[index], states[index], goal) for index in behind]
        for index, state in zip(behind, workers.map(_run_round, arguments, "searching"), strict=True):
            checkpoint.save(index, state)
    fronts = list(workers.map(_front, [(job, saved(index), evaluations) for index, job in enumerate(jobs)], "choosing"))
    if barren := dict.fromkeys(job.title for job, front in zip(jobs, fronts, strict=True) if not front):
        raise DataError(
            f"no feasible spotter was found for {', '.join(barren)}: a template needs three different symbols, and the "
            "other examples must match it better than stillness does; check the labels, or raise `evaluations`"
        )
    return fronts


def _run_round(job: SearchJob, state: State[Genome] | None, evaluations: int) -> State[Genome]:
    search = Optimiser(SpotterProblem(job), WEIGHTS, state or np.random.default_rng(job.seed))
    search.run(evaluations)
    return search.state


def _front(job: SearchJob, state: State[Genome] | None, evaluations: int) -> tuple[Member, ...]:
    members = dict.fromkeys(_members(job, _run_round(job, state, evaluations)))
    return tuple(sorted(members, key=lambda each: (-each.f1, len(each.channels), each.size)))


def _members(job: SearchJob, state: State[Genome]) -> Iterator[Member]:
    problem = SpotterProblem(job)
    for genome, _ in Optimiser(problem, WEIGHTS, state).front():
        candidate = problem.assess(genome)
        quantizer = quantizer_of(tuple(candidate.channels.tolist()), candidate.points, job.protocol.squared)
        spotter = calibrated(problem.spotter(genome, candidate), quantizer, job.parts[-1])
        f1, likeness, criterion, entropy = (float(f"{each:.5g}") for each in candidate.objectives[:4])
        yield Member(f1, likeness, criterion, entropy, quantizer.channels, candidate.points.tobytes(), spotter)
