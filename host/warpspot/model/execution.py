"""Running a model on the host, stage by stage."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from warpspot.model import kernels
from warpspot.model.contract import Counts, Stream, conform
from warpspot.model.kernels import Bytes, Scores, Spots
from warpspot.model.schema import LEVEL_SHIFT, Decimator, Model, Quantizer, Spotter
from warpspot.recordings.recording import Indices, Recording


@dataclass(frozen=True)
class Event:
    """A spotted gesture. Its times count samples from 0, and `end` is exclusive."""

    label: str
    start: int
    end: int
    reported: int  # the sample with which the device announces it
    score: int


@dataclass(frozen=True, eq=False)
class Trace:
    """The output of every stage; the arrays have a row per step."""

    levels: Bytes
    symbols: Bytes
    scores: Scores
    events: list[Event]


def find_events(model: Model, recording: Recording) -> list[Event]:
    return [
        _in_rows(event, stream)
        for stream in conform(recording, model.sensor)
        for event in run(model, stream.counts).events
    ]


def run(model: Model, counts: Counts) -> Trace:
    factor = model.decimator.factor
    levels = to_levels(step_sums(counts, factor), model.decimator)
    symbols = [to_symbols(levels, quantizer) for quantizer in model.quantizers]
    results = [
        spot(symbols[spotter.quantizer], spotter.costs(model.quantizers[spotter.quantizer]), spotter)
        for spotter in model.spotters
    ]
    announced = arbitrate((spots for spots, _ in results), model.hold, len(levels))
    events = [
        Event(
            model.labels[label],
            start * factor,
            end * factor,
            min((time + 1) * factor, len(counts)) - 1,
            score,
        )
        for label, start, end, time, score in announced.tolist()
    ]
    return Trace(levels, np.column_stack(symbols), np.column_stack([scores for _, scores in results]), events)


def step_sums(counts: Counts, factor: int) -> Indices:
    """The sum of each `factor` samples; an unfinished step is left out."""
    steps = len(counts) // factor
    blocks = counts[: steps * factor].reshape(steps, factor, counts.shape[1])
    return np.asarray(np.einsum("sfc->sc", blocks, dtype=np.int64))


def to_levels(sums: Indices, decimator: Decimator) -> Bytes:
    low, high, gain = np.array([(each.low, each.high, each.gain) for each in decimator.scalings]).T
    return np.asarray((sums.clip(low, high) - low) * gain >> LEVEL_SHIFT, dtype=np.uint8)


def to_symbols(levels: Bytes, quantizer: Quantizer) -> Bytes:
    return kernels.quantize(levels.take(quantizer.channels, axis=1), np.array(quantizer.points, np.uint8))


def spot(symbols: Bytes, costs: Bytes, spotter: Spotter) -> tuple[Spots, Scores]:
    return kernels.spot(
        symbols, costs, spotter.label, spotter.reward, spotter.threshold, spotter.window, spotter.longest
    )


def arbitrate(spots_by_spotter: Iterable[Spots], hold: int, steps: int) -> Spots:
    spots = np.concatenate(list(spots_by_spotter))
    return kernels.arbitrate(spots[np.argsort(spots[:, kernels.TIME], kind="stable")], hold, steps)


def _in_rows(event: Event, stream: Stream) -> Event:
    start, end, reported = stream.rows[[event.start, event.end, event.reported]].tolist()
    return Event(event.label, start, max(end, start + 1), reported, event.score)
