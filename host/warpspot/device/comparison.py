"""Where a device's answers differ from the expected ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from warpspot.model.event import Event
from warpspot.model.execution import Trace
from warpspot.model.schema import Model


@dataclass(frozen=True)
class Mismatch:
    sample: int
    stage: str
    expected: str
    device: str
    path: str = ""


def compare(model: Model, expected: Trace, device: Trace) -> tuple[int, Mismatch | None]:
    """How many values differ, and the earliest of them at its earliest stage."""
    count, firsts = 0, []
    stages: list[tuple[NDArray[np.integer], NDArray[np.integer], list[str]]] = [
        (expected.levels, device.levels, [f"level of {each.name!r}" for each in model.sensor.channels]),
        (
            expected.symbols,
            device.symbols,
            [f"symbol of quantizer {each}" for each in range(len(model.quantizers))],
        ),
        (expected.scores, device.scores, [f"score of {model.labels[each.label]!r}" for each in model.spotters]),
    ]
    factor = model.decimator.factor
    steps = min(len(expected.levels), len(device.levels))
    for wanted, actual, names in stages:
        wrong = np.argwhere(wanted[:steps] != actual[:steps])
        count += len(wrong)
        for step, column in wrong[:1].tolist():
            values = str(wanted[step, column]), str(actual[step, column])
            firsts.append(Mismatch((step + 1) * factor - 1, names[column], *values))
    if len(expected.levels) != len(device.levels):
        count += abs(len(expected.levels) - len(device.levels))
        firsts.append(Mismatch(steps * factor, "number of steps", str(len(expected.levels)), str(len(device.levels))))
    wrong_events, first_event = compare_events(expected.events, device.events)
    return count + wrong_events, min(
        [*firsts, *filter(None, [first_event])], key=lambda each: each.sample, default=None
    )


def compare_events(expected: Sequence[Event], device: Sequence[Event]) -> tuple[int, Mismatch | None]:
    wrong = [pair for pair in zip_longest(expected, device) if pair[0] != pair[1]]
    if not wrong:
        return 0, None
    texts = (
        f"{each.label!r} from {each.start} to {each.end}, at {each.reported}" if each else "none" for each in wrong[0]
    )
    return len(wrong), Mismatch(min(event.reported for event in wrong[0] if event), "event", *texts)
