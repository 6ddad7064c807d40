"""Each gesture's examples, and what the model learned from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from warpspot.model.schema import Model
from warpspot.recordings.recording import Floats, Recording
from warpspot.report.drawing import limits_of, lines

WIDTH, HEIGHT = 300, 120
_MOST_EXAMPLES = 10


@dataclass(frozen=True)
class Card:
    label: str
    trained_on: int
    examples: list[list[str]]  # a line for each shown channel
    learned: list[str]
    caption: str


def shown_samples(model: Model, recording: Recording) -> Floats:
    return recording.samples[:, [recording.channels.index(each.name) for each in model.sensor.channels[:3]]]


def cards(model: Model, recordings: Sequence[Recording], learned: Sequence[tuple[Floats | None, str]]) -> list[Card]:
    examples: dict[str, list[Floats]] = {label: [] for label in model.labels}
    for each in recordings:
        samples = shown_samples(model, each)
        for label, start, end in each.gestures:
            examples.get(label, []).append(samples[start:end])
    examples = {label: own[:: len(own) // _MOST_EXAMPLES + 1] for label, own in examples.items()}
    limits = limits_of([np.zeros((1, 1)), *(each for own in examples.values() for each in own)])
    result = []
    for (label, own), count, (curves, caption) in zip(examples.items(), model.training.examples, learned, strict=False):
        drawn = (
            [] if curves is None else lines(curves[:, :3], (curves[:, :3].min(), curves[:, :3].max()), WIDTH, HEIGHT)
        )
        result.append(Card(label, count, [lines(each, limits, WIDTH, HEIGHT) for each in own], drawn, caption))
    return result
