"""Merging the spotters' decisions: per event, as the device does, and per sample, as the paper does."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from warpspot.evaluation.outcomes import Outcome
from warpspot.model.arrays import Bytes
from warpspot.model.contract import conform
from warpspot.model.event import Event
from warpspot.model.execution import in_rows
from warpspot.model.stages.decimator import step_sums, to_levels
from warpspot.model.templates.kernels import END, SCORE, START, Spots
from warpspot.model.templates.runner import spot, to_symbols
from warpspot.model.templates.schema import GAIN_ONE, Quantizer, Spotter, Templates
from warpspot.recordings.labels import labelled_runs
from warpspot.recordings.recording import Indices, Recording
from warpspot.training.templates.mofsd.problem import LabelledSteps

_CERTAIN = 1000  # the strength of a spot that is expected to lie wholly inside its gesture
# With few spots to go by, one at the threshold is taken to be half right, and a perfect match wholly.
_PRIOR_MARGINS, _PRIOR_PURITIES = (0.0, 1.0), (0.5, 1.0)


def calibrated(spotter: Spotter, quantizer: Quantizer, part: LabelledSteps) -> Spotter:
    """Fit the line from a spot's score to the share of it that is right, which rival spots compete with."""
    spots = _spots(replace(spotter, base=0, gain=GAIN_ONE), quantizer, part.levels)
    inside, headroom = part.inside(), max(1, spotter.reward * len(spotter.template) - spotter.threshold)
    purities = (inside[spots[:, END]] - inside[spots[:, START]]) / (spots[:, END] - spots[:, START])
    margins, purities = np.append(spots[:, SCORE] / headroom, _PRIOR_MARGINS), np.append(purities, _PRIOR_PURITIES)
    slope = max(0.0, np.polyfit(margins, purities, 1)[0])
    base = purities.mean() - slope * margins.mean()
    return replace(
        spotter, base=round(_CERTAIN * base), gain=min(round(GAIN_ONE * _CERTAIN * slope / headroom), 2**16 - 1)
    )


def fused_per_sample(
    model: Templates, levels: Bytes, gestures: Indices, tests: Sequence[Recording]
) -> Iterator[Outcome]:
    """A decision tree, trained on Z3, names each step from the spots that later turn out to cover it."""
    from sklearn.tree import DecisionTreeClassifier

    front, factor = model.front, model.decimator.factor
    assert front
    used = [front.sensor.channels.index(channel) for channel in model.sensor.channels]
    classes = np.zeros(len(levels), np.int64)
    for label, start, end in gestures:
        classes[start:end] = label + 1
    tree = DecisionTreeClassifier(random_state=0).fit(_decisions(model, levels[:, used]), classes)
    names = np.array(["", *model.labels])
    for recording in tests:
        events = []
        for stream in conform(recording, model.sensor):
            if len(steps := to_levels(step_sums(stream.counts, factor), model.decimator)):
                runs = labelled_runs(names[tree.predict(_decisions(model, steps))].tolist())
                events += [
                    in_rows(Event(label, start * factor, end * factor, end * factor - 1, 0), stream)
                    for label, start, end in runs
                ]
        yield Outcome(recording, recording.rate_hz or model.sensor.rate_hz, events)


def _decisions(model: Templates, levels: Bytes) -> Bytes:
    covered = np.zeros((len(levels), len(model.spotters)), np.uint8)
    for index, spotter in enumerate(model.spotters):
        for start, end in _spots(spotter, model.quantizers[spotter.quantizer], levels)[:, [START, END]]:
            covered[start:end, index] = 1
    return covered


def _spots(spotter: Spotter, quantizer: Quantizer, levels: Bytes) -> Spots:
    return spot(to_symbols(levels, quantizer), spotter.costs(quantizer), spotter)[0]
