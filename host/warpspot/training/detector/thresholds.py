"""Thresholds that keep to a wished rate of false alarms on fresh everyday motion."""

import math

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator
from scipy.ndimage import maximum_filter1d

from warpspot.model.detector.runner import DetectorRunner
from warpspot.model.detector.schema import HIGHEST, Detector
from warpspot.model.stages.decimator import Stepper
from warpspot.recordings.recording import Floats
from warpspot.training.detector.augmented_stream import augmented_stream
from warpspot.training.detector.fitting import MOST_VALUES
from warpspot.training.detector.segments import Segments
from warpspot.training.network.rounding import UNIT

USUAL_FALSE_ALARMS = 2  # an hour

_STEPS = 600_000
_APART_S = 2  # peaks that lie closer are one alarm


def everyday_peaks(model: Detector, segments: Segments, random: Generator) -> tuple[list[Floats], float]:
    """Each label's peak scores, and the hours that they came in."""
    sums, _, _ = augmented_stream(
        segments, model.step, min(_STEPS, MOST_VALUES // len(model.sensor.channels)), 1, random
    )
    silent, steps_hz = _with(model, [HIGHEST] * len(model.labels)), model.sensor.rate_hz / model.step
    runner, levels = DetectorRunner(silent), Stepper(model.decimator).levels(sums)
    scores = np.vstack([runner.feed_levels(each).stages["scores"] for each in np.array_split(levels, 20)])
    untied = scores.T + np.arange(len(scores)) / len(scores)
    peaks = [own[own == maximum_filter1d(own, math.ceil(_APART_S * steps_hz))] for own in untied]
    return peaks, len(scores) / steps_hz / 3600


def with_thresholds(model: Detector, peaks: list[Floats], hours: float, false_alarms_per_hour: float) -> Detector:
    """Midway between the threshold that all would share, and one that gives each label its share of the alarms."""
    # A gesture that no everyday motion resembles must still not fire at its own first half.
    least = max(0, 2.6 - 1.5 * math.log(max(false_alarms_per_hour, 0.01))) * UNIT

    def passed_by(alarms: float, scores: Floats) -> float:
        return float(max(np.sort(scores)[::-1][int(min(alarms, len(scores) - 1))], least))

    allowed = false_alarms_per_hour * hours
    shared = passed_by(allowed, np.concatenate(peaks))
    return _with(model, [round((shared + passed_by(allowed / len(peaks), own)) / 2) for own in peaks])


def _with(model: Detector, thresholds: list[int]) -> Detector:
    return replace(model, decoder=replace(model.decoder, thresholds=tuple(thresholds)))
