"""Fitting a detector's network to an augmented stream."""

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from warpspot.model.arrays import Bytes
from warpspot.model.detector.schema import PHASES, Detector
from warpspot.model.stages.decimator import Stepper
from warpspot.recordings.recording import Indices
from warpspot.training.detector.augmented_stream import augmented_stream
from warpspot.training.detector.segments import Segments
from warpspot.training.network.fitting import Learner, Weights, cross_entropy_slopes, odds_of
from warpspot.training.network.rounding import rounded

MOST_VALUES = 12_000_000  # in a stream

_STEPS, _UPDATES, _EVERYDAY_SHARE = 2_000_000, 14_000, 0.38
_RUN, _RUNS = 32, 16  # a batch has so many runs of so many steps
_RATE, _DECAY, _PHASE_SMOOTHING, _END_SMOOTHING = 0.008, 0.02, 0.03, 0.003
_HEAD_START = 1.5  # in natural logarithms of odds, for a gesture's first phases, which are often still unclear
_SAMPLE = 20_000  # steps, by which weights are rounded


def fit_network(blank: Detector, segments: Segments, random: Generator) -> Detector:
    steps = min(_STEPS, MOST_VALUES // len(blank.sensor.channels))
    sums, phases, ends = augmented_stream(segments, blank.step, steps, _EVERYDAY_SHARE, random)
    levels, taps = Stepper(blank.decimator).levels(sums)[blank.decoder.lookahead :], len(blank.taps)
    inputs = sliding_window_view(levels, taps, axis=0)[:, :, ::-1].reshape(-1, blank.layers[0].inputs)
    weights = _fit(blank, inputs, phases[taps - 1 :], ends[taps - 1 :], random)
    weights[-1][1][np.flatnonzero(np.arange(PHASES * len(blank.labels)) % PHASES)] += _HEAD_START
    return replace(blank, layers=rounded(weights, inputs[:_SAMPLE], blank.layers))


def _fit(blank: Detector, inputs: Bytes, phases: Indices, ends: Indices, random: Generator) -> Weights:
    """As the spacings are even, a run needs only every second step. Runs with false alarms come again more often."""
    learner = Learner([(each.inputs, len(each.biases)) for each in blank.layers], _RATE, _DECAY, random)
    centre, scale = (np.full(inputs.shape[1], each, np.float32) for each in (128, 1 / 32))
    lead, split = sum(each.reach for each in blank.layers) // 2, 1 + PHASES * len(blank.labels)
    spacings, offsets = [each.spacing // 2 * _RUNS for each in blank.layers], 2 * np.arange(lead + _RUN)[:, None]
    hardness = np.ones((len(inputs) - 2 * lead) // (2 * _RUN) - 1)
    order = random.permutation(len(hardness))
    for _ in learner.updates(_UPDATES):
        if len(order) < _RUNS:
            chances = (hardness / (hardness.mean() + 1e-9) + 0.2) ** 0.7
            order = random.choice(len(hardness), len(hardness) // 2, p=chances / chances.sum())
        runs, order = order[:_RUNS], order[_RUNS:]
        rows = (offsets + 2 * _RUN * runs + random.integers(0, 2, _RUNS)).ravel()
        errors, named = odds_of(learner.forward((inputs[rows] - centre) * scale, spacings)), rows[lead * _RUNS :]
        alarms = 1 - cross_entropy_slopes(errors[:, :split], phases[named], _PHASE_SMOOTHING)
        alarms += (1 - cross_entropy_slopes(errors[:, split:], ends[named], _END_SMOOTHING)) * (ends[named] == 0)
        hardness[runs] = (alarms * alarms * (phases[named] == 0)).reshape(_RUN, _RUNS).sum(axis=0)
        learner.backward(errors)
    return learner.weights(centre, scale)
