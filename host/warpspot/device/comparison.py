"""Where a device's answers differ from the host's."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from warpspot.model.execution import Trace
from warpspot.model.schema import Model


@dataclass(frozen=True)
class Mismatch:
    sample: int
    stage: str
    host: str
    device: str
    path: str = ""


def compare(model: Model, host: Trace, device: Trace) -> tuple[int, Mismatch | None]:
    """How many values differ, and the earliest of them at its earliest stage."""
    count, firsts = 0, []
    stages: list[tuple[NDArray[np.integer], NDArray[np.integer], list[str]]] = [
        (host.levels, device.levels, [f"level of {each.name!r}" for each in model.sensor.channels]),
        (
            host.symbols,
            device.symbols,
            [f"symbol of quantizer {each}" for each in range(len(model.quantizers))],
        ),
        (host.scores, device.scores, [f"score of {model.labels[each.label]!r}" for each in model.spotters]),
    ]
    factor = model.decimator.factor
    steps = min(len(host.levels), len(device.levels))
    for expected, actual, names in stages:
        wrong = np.argwhere(expected[:steps] != actual[:steps])
        count += len(wrong)
        for step, column in wrong[:1].tolist():
            values = str(expected[step, column]), str(actual[step, column])
            firsts.append(Mismatch((step + 1) * factor - 1, names[column], *values))
    if len(host.levels) != len(device.levels):
        count += abs(len(host.levels) - len(device.levels))
        firsts.append(Mismatch(steps * factor, "number of steps", str(len(host.levels)), str(len(device.levels))))
    for pair in zip_longest(host.events, device.events):
        if pair[0] != pair[1]:
            count += 1
            firsts.append(Mismatch(min(event.reported for event in pair if event), "event", *map(str, pair)))
    return count, min(firsts, key=lambda mismatch: mismatch.sample, default=None)
