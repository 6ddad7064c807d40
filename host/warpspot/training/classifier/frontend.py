"""Fitting what comes before the estimator: the gate, the shape, and the scales of the statistics."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from warpspot.model.classifier.schema import (
    MAX_FEATURES,
    MEASURES,
    TRANSFORMED,
    Classifier,
    Linear,
    Measure,
    Shape,
    Statistic,
)
from warpspot.model.classifier.statistics import LIMIT
from warpspot.model.schema import Training
from warpspot.model.stages.gate import MOST_SAMPLES, Gate
from warpspot.model.stages.network import Layer
from warpspot.recordings.recording import FEWEST_SAMPLES, Floats, Indices
from warpspot.recordings.units import sensor_of
from warpspot.training.classifier.examples import Examples
from warpspot.training.classifier.features import partners

_POINTS = 16
_NOISE = 0.02  # of a usual gesture's swing
_SAMPLED = 400  # examples
_SMOOTHING_S, _LINGER_S, _PATIENCE_S = 0.12, 0.1, 0.4
_OPENING = 0.25  # of a weak example's greatest motion
_STILL = 0.1  # of a strong example's
_HEADROOM = 1.5  # of the longest example


def blank_classifier(examples: Examples, gate: Gate, training: Training) -> Classifier:
    """With its shifts, and the smallest of estimators."""
    extents = np.abs(examples.counts.astype(int)).max(axis=0)
    others = len(examples.labels) - 1
    return Classifier(
        labels=examples.labels,
        sensor=examples.sensor,
        training=training,
        longest=min(math.ceil(_HEADROOM * np.diff(examples.spans).max()), MOST_SAMPLES),
        gate=gate,
        shape=None,
        shifts=tuple(min(max(math.ceil(math.log2(1.5 * (each + 1) / LIMIT)), 0), 4) for each in extents),
        statistics=(Statistic("mean", 0, 0, 0),),
        estimator=Linear(Layer(((0,),) * others, (0,) * others)),
    )


def fit_shape(examples: Examples, other_features: int = 0) -> Shape:
    channels = examples.sensor.channels
    edges = np.cumsum(
        [0, *(len(list(own)) for _, own in groupby(channels, lambda each: (sensor_of(each.name), each.scale)))]
    )
    swings = np.median([np.ptp(each.astype(int), axis=0) for each in _sampled(examples)], axis=0)
    floors = np.add.reduceat(swings, edges[:-1]) * _NOISE / 4  # distances are in fours of counts
    points = max(2, min(_POINTS, (MAX_FEATURES - 1 - other_features) // len(channels) - 1))
    return Shape(points, tuple(edges.tolist()), tuple(floors.astype(int).tolist()))


def possible_statistics(channels: int, transform: bool) -> list[tuple[Measure, int]]:
    """By channel, so that each is transformed once."""
    return [
        (measure, channel)
        for channel, partner in enumerate(partners(channels))
        for measure in MEASURES
        if (transform or measure not in TRANSFORMED) and (partner != channel or measure != "correlation")
    ]


def scaled_statistics(
    measured: Indices, wanted: Sequence[tuple[Measure, int]], tails: float, margin: float
) -> tuple[Statistic, ...]:
    """Each spans its values but for `tails` percent at either end, and `margin` times as much beyond."""
    lows, highs = np.percentile(measured, [tails, 100 - tails], axis=0)
    statistics = []
    for measure, channel in wanted:
        low, high = (each[MEASURES.index(measure), channel] for each in (lows, highs))
        shift = max(math.ceil(math.log2(max((high - low) * (1 + margin) / 2**16, abs(high + low) / 2**31, 2**-8))), -8)
        statistics.append(Statistic(measure, channel, shift, round((low + high) / 2 / 2**shift) - 2**15))
    return tuple(statistics)


def code_lines(model: Classifier, statistics: Sequence[Statistic]) -> tuple[Floats, Floats]:
    """A statistic is origin + step * code in the units of the recordings, as `paper_features` has it."""
    units = np.array([each.scale for each in model.sensor.channels]) * 2.0 ** np.array(model.shifts)
    ones = np.ones(len(units))
    factors = {
        **dict.fromkeys(("skew", "kurtosis", "hilbert_skew"), ones / 256),
        **dict.fromkeys(("spectral_energy", "hilbert_energy"), units**2),
        **dict.fromkeys(("hilbert_minimum", "hilbert_maximum"), units),
        "mean": units / 256,
        "correlation": ones / 4096,
        "product": units * units[partners(len(units))],
    }
    steps = np.array([factors[each.measure][each.channel] * 2.0**each.shift for each in statistics])
    return steps * [each.offset + 0.5 * (each.shift > 0) for each in statistics], steps


def _sampled(examples: Examples) -> list[Indices]:
    return [
        each.astype(np.int64)
        for each in examples.only(np.arange(0, len(examples.spans), len(examples.spans) // _SAMPLED + 1)).pieces
    ]


def fit_gate(examples: Examples) -> Gate:
    from scipy.signal import lfilter

    rate_hz = examples.sensor.rate_hz
    smoothing = min(max(round(math.log2(_SMOOTHING_S * rate_hz)), 1), 12)
    follow, peaks, lengths = 2.0**-smoothing, [], []
    for piece in _sampled(examples):
        motion = np.abs(lfilter([1, -1], [1, follow - 1], piece[:, :3] - piece[0, :3], axis=0)).sum(axis=1)
        peaks.append(motion.max())
        lengths.append(np.ptp(np.flatnonzero(motion >= _OPENING * motion.max())) + 1)
    # Examples of stillness would open the gate to noise, so they do not count, nor does any below half the median.
    moving = [each for each in peaks if each >= _STILL * np.percentile(peaks, 90)]
    threshold = _OPENING * max(np.percentile(moving, 10), np.median(moving) / 2)
    shortest = min(np.percentile(lengths, 5) / 2, rate_hz)
    linger, patience = max(1, round(_LINGER_S * rate_hz)), max(2, round(_PATIENCE_S * rate_hz))
    fewest = min(max(round(shortest), FEWEST_SAMPLES), MOST_SAMPLES)
    return Gate(min(max(round(threshold), 1), 2**17), smoothing, linger, patience, fewest)
