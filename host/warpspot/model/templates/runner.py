"""A template spotter part-way through a stream, and its stages over a whole one."""

from collections.abc import Iterable

import numpy as np

from warpspot.model.arrays import Bytes, Counts, Words
from warpspot.model.event import Event
from warpspot.model.runner import Runner
from warpspot.model.stages.decimator import Stepper
from warpspot.model.templates import kernels
from warpspot.model.templates.kernels import Spots
from warpspot.model.templates.quantizer import in_blocks, quantize
from warpspot.model.templates.schema import Quantizer, Spotter, Templates
from warpspot.model.trace import Trace


class TemplatesRunner(Runner[Templates]):
    def __init__(self, model: Templates) -> None:
        self._model, self._history = model, model.history
        self._costs = [each.costs(model.quantizers[each.quantizer]) for each in model.spotters]
        self._states = [kernels.spotter_state(len(each.template), each.threshold) for each in model.spotters]
        self._arbiter = kernels.arbiter_state()
        self._stepper = Stepper(model.decimator)
        self._symbols = np.empty((len(model.quantizers), 0), np.uint8)  # the latest, for replays
        self._steps = 0

    def feed(self, counts: Counts, finish: bool = False) -> Trace:
        model, factor, levels = self._model, self._model.step, self._stepper.feed(counts)
        new_symbols = np.array([to_symbols(levels, quantizer) for quantizer in model.quantizers])
        symbols, first = np.hstack([self._symbols, new_symbols]), self._steps - self._symbols.shape[1]
        self._symbols = symbols[:, -self._history :]
        self._steps += len(levels)

        results = [
            kernels.spot(symbols[spotter.quantizer], first, state, costs, _settings(spotter), finish)
            for spotter, state, costs in zip(model.spotters, self._states, self._costs, strict=True)
        ]
        offers = _in_order(spots for spots, _ in results)
        last_sample = self._stepper.samples - 1
        events = [
            Event(model.labels[label], start * factor, end * factor, min((time + 1) * factor - 1, last_sample), score)
            for label, start, end, time, score in kernels.arbitrate(
                offers, self._arbiter, model.hold, self._steps, finish
            ).tolist()
        ]
        return Trace(
            {"levels": levels, "symbols": new_symbols.T, "scores": np.column_stack([own for _, own in results])}, events
        )


def to_symbols(levels: Bytes, quantizer: Quantizer) -> Bytes:
    blocks = in_blocks(levels.take(quantizer.channels, axis=1))
    return quantize(blocks, len(levels), np.arange(len(quantizer.channels)), np.array(quantizer.points, np.uint8))


def spot(symbols: Bytes, costs: Bytes, spotter: Spotter) -> tuple[Spots, Words]:
    """One spotter over a whole stream."""
    state = kernels.spotter_state(costs.shape[1], spotter.threshold)
    return kernels.spot(symbols, 0, state, costs, _settings(spotter), True)


def arbitrate(spots_by_spotter: Iterable[Spots], hold: int, steps: int) -> Spots:
    """The arbiter over a whole stream."""
    return kernels.arbitrate(_in_order(spots_by_spotter), kernels.arbiter_state(), hold, steps, True)


def _settings(spotter: Spotter) -> tuple[int, ...]:
    return spotter.label, spotter.reward, spotter.threshold, spotter.window, spotter.longest, spotter.base, spotter.gain


def _in_order(spots_by_spotter: Iterable[Spots]) -> Spots:
    spots = np.concatenate(list(spots_by_spotter))
    return spots[np.argsort(spots[:, kernels.TIME], kind="stable")]
