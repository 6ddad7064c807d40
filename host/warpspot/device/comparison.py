"""Where a device's answers differ from the expected ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from warpspot.model.event import Event
from warpspot.model.schema import Model
from warpspot.model.trace import Trace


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
    wanted_rows, actual_rows = (max(map(len, each.stages.values()), default=0) for each in (expected, device))
    rows = min(wanted_rows, actual_rows)

    def sample_of(row: int) -> int:
        if model.cadence == "step":
            return (row + 1) * model.step - 1
        return next((each.reported for each in [*expected.events, *device.events[wanted_rows:]][row:]), 0)

    for name, _, columns in model.stages:
        wanted, actual = expected.stages[name], device.stages[name]
        wrong = np.argwhere(wanted[:rows] != actual[:rows])
        count += len(wrong)
        for row, column in wrong[:1].tolist():
            firsts.append(Mismatch(sample_of(row), columns[column], str(wanted[row, column]), str(actual[row, column])))
    if wanted_rows != actual_rows:
        count += abs(wanted_rows - actual_rows)
        firsts.append(Mismatch(sample_of(rows), "number of steps", str(wanted_rows), str(actual_rows)))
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
