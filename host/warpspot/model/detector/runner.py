"""A detector part-way through a stream."""

import numpy as np

from warpspot.model.arrays import Bytes, Counts
from warpspot.model.detector import kernels
from warpspot.model.detector.schema import PHASES, Detector
from warpspot.model.event import Event
from warpspot.model.runner import Runner
from warpspot.model.stages.decimator import Stepper
from warpspot.model.stages.network import Network
from warpspot.model.trace import Trace
from warpspot.recordings.recording import Indices


class DetectorRunner(Runner[Detector]):
    def __init__(self, model: Detector) -> None:
        self._model, self._stepper, self._network = model, Stepper(model.decimator), Network(model.layers)
        self._memory: Indices | None = None
        self._paths = kernels.decoder_state(len(model.labels))
        self._latest: Bytes = np.empty((0, len(model.sensor.channels)), np.uint8)
        self._steps = 0

    def feed(self, counts: Counts, finish: bool = False) -> Trace:
        """To finish, the last step is repeated until the network and the decoder have caught up with it."""
        return self.feed_levels(self._stepper.feed(counts), finish)

    def feed_levels(self, levels: Bytes, finish: bool = False) -> Trace:
        model, decoder = self._model, self._model.decoder
        self._latest = levels[-1:] if len(levels) else self._latest
        steps = np.vstack([levels, np.repeat(self._latest, finish * (decoder.lookahead + decoder.window), axis=0)])
        if not len(steps):
            return Trace.empty(model.stages)
        if self._memory is None:
            self._memory = kernels.memory_state(steps[0], len(model.taps), model.patience)
        inputs, awake = kernels.update_taps(steps, self._memory, np.array(model.taps), model.calm, model.patience)
        outputs = np.zeros((len(steps), len(model.layers[-1].biases)), np.int16)
        outputs[awake] = self._network.run(inputs[awake])
        first, self._steps = self._steps - decoder.lookahead, self._steps + len(levels)
        running = awake & (first + np.arange(len(steps)) < self._steps)  # a repeated step is no part of a gesture
        settings = decoder.reward, decoder.penalty, decoder.window, decoder.lead, decoder.cool_down
        found, scores = kernels.decode(outputs, running, first, self._paths, np.array(decoder.rules), settings)
        step, last = model.step, self._stepper.samples - 1
        found[:, 1:3], found[:, 3] = (
            found[:, 1:3] * step,
            np.minimum((found[:, 3] + decoder.lookahead + 1) * step - 1, last),
        )
        events = [Event(model.labels[label], *rest) for label, *rest in found.tolist()]
        own = outputs[: len(levels), : 1 + PHASES * len(model.labels)]
        null_and_top = np.column_stack([own[:, 0], own.max(axis=1)])
        return Trace({"levels": levels, "outputs": null_and_top, "scores": scores[: len(levels)]}, events)
