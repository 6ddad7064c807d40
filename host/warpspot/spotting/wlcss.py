"""The `wlcss` method: one k-means quantizer, and one elected template per gesture."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace

from warpspot.hardware.boards import Board
from warpspot.model.execution import step_sums, to_levels, to_symbols
from warpspot.model.schema import Contract, Decimator, Model, Spotter, Training
from warpspot.progress import tracked
from warpspot.recordings.recording import Indices, Recording
from warpspot.spotting.course import Course, join
from warpspot.spotting.quantizing import fit_quantizer, fit_scalings
from warpspot.spotting.sizing import SYMBOLS, outline
from warpspot.spotting.templates import elect
from warpspot.spotting.thresholds import Ladder, Trial

_FINALISTS = 3  # the best elected templates, which then compete on the stream
_CLUSTERED_STEPS = 10_000


def train_wlcss(recordings: Sequence[Recording], sensor: Contract, board: Board, seed: int) -> Model:
    random = np.random.default_rng(seed)
    course = join(recordings, sensor, random)
    examples = tuple(np.bincount(course.gestures[:, 0]).tolist())
    blank = outline(course, board, Training("wlcss", board.name, seed, examples))
    factor = blank.decimator.factor

    sums = step_sums(course.counts, factor)
    inside, outside = _sample_steps(course, factor, random)
    decimator = Decimator(factor, fit_scalings(sums[inside], sensor))
    levels = to_levels(sums, decimator)
    quantizer = fit_quantizer(levels[np.concatenate([inside, outside])], SYMBOLS, random)
    trial = Trial(to_symbols(levels, quantizer), quantizer, factor, course.gestures)

    def best_ladder(spotter: Spotter) -> Ladder:
        symbols = [trial.symbols[start:end] for start, end in _in_steps(course.spans(spotter.label), factor)]
        finalists = elect(symbols, len(spotter.template))[:_FINALISTS]
        ladders = [trial.climb(replace(spotter, template=tuple(each.tolist()))) for each in finalists]
        return max(ladders, key=lambda ladder: ladder.f1)

    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(best_ladder, spotter) for spotter in blank.spotters]
        ladders = [job.result() for job in tracked(jobs, "training")]
    spotters, found = trial.settle(ladders, blank.hold)
    training = replace(blank.training, found=tuple(np.bincount(found, minlength=len(examples)).tolist()))
    return replace(blank, decimator=decimator, quantizers=(quantizer,), spotters=spotters, training=training).checked()


def _in_steps(spans: Indices, factor: int) -> Indices:
    """Rounded to whole steps, so that none is longer than its samples rounded up."""
    return (spans + factor // 2) // factor


def _sample_steps(course: Course, factor: int, random: np.random.Generator) -> tuple[Indices, Indices]:
    """Steps inside gestures, and no more outside, or long background would take every point."""
    is_gesture = np.zeros(len(course.counts) // factor, bool)
    for start, end in _in_steps(course.gestures[:, 1:], factor):
        is_gesture[start:end] = True
    inside = random.permutation(np.flatnonzero(is_gesture))[:_CLUSTERED_STEPS]
    return inside, random.permutation(np.flatnonzero(~is_gesture))[: len(inside)]
