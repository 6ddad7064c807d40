"""The host's run of a model on a live stream."""

from collections.abc import Sequence

import numpy as np

from warpspot.errors import DataError
from warpspot.model.contract import FULL_SCALE, to_counts
from warpspot.model.event import Event
from warpspot.model.gravity import unit_ratios
from warpspot.model.kinds import start
from warpspot.model.schema import Model
from warpspot.recordings.recording import Floats, Recording
from warpspot.recordings.timing import RATE_TOLERANCE, Resampler
from warpspot.recordings.units import conversion
from warpspot.streaming.feed import Sample, SampleFormat


class HostRun:
    """Collects samples, and runs the model on them in batches. Events have the feed's sample numbers."""

    def __init__(self, model: Model, columns: Sequence[int], factors: Sequence[float], stretch: float) -> None:
        """`factors` turn the feed's `columns` into counts; `stretch` is its samples per model sample."""
        self._model, self._columns, self._factors, self._stretch = model, list(columns), np.array(factors), stretch
        self._held: bool | None = None  # None until the button is first used
        self._waiting: list[Sample] = []
        self._shift = self._taken = 0
        self.scores = np.zeros(len(model.gauges), np.int64)
        self._start()

    @classmethod
    def for_numbers(cls, model: Model, sample_format: SampleFormat) -> "HostRun":
        """For a board that has its own columns, units and rate."""
        wanted = model.sensor.channels
        if all(channel.name in sample_format.channels for channel in wanted):
            columns = [sample_format.channels.index(channel.name) for channel in wanted]
        elif not sample_format.named and len(wanted) == len(sample_format.channels):
            columns = list(range(len(wanted)))
        else:
            raise DataError(
                f"the model needs {', '.join(channel.name for channel in wanted)}, and the board prints "
                f"{', '.join(sample_format.channels)}; name its columns with `channels`"
            )
        units, factors = tuple(sample_format.units[column] for column in columns), []
        for channel, unit in zip(wanted, units, strict=True):
            if (factor := conversion(unit, channel.unit)) is None:
                raise DataError(f"{channel.name!r} is in {channel.unit}, and cannot be had from {unit}")
            factors.append(factor / channel.scale)
        if sample_format.first_samples is not None:
            names, samples = tuple(each.name for each in wanted), sample_format.first_samples[:, columns]
            first = Recording("the board's stream", names, units, samples, sample_format.rate_hz)
            factors = list(factors * unit_ratios([first], model.sensor))
        stretch = sample_format.rate_hz / model.sensor.rate_hz
        return cls(model, columns, factors, stretch if abs(stretch - 1) > RATE_TOLERANCE else 1)

    @property
    def resamples(self) -> bool:
        return self._stretch != 1

    def in_counts(self, samples: Sequence[Sample]) -> Floats:
        rows = [[sample.values[column] for column in self._columns] for sample in samples]
        return np.asarray(np.array(rows, float).reshape(-1, len(self._columns)) * self._factors)

    def in_units(self, samples: Sequence[Sample]) -> Floats:
        return self.in_counts(samples) * [each.scale for each in self._model.sensor.channels]

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def has_step(self) -> bool:
        return self._resampler.due(self.waiting) // self._model.step > self._resampler.given // self._model.step

    def press(self, held: bool) -> None:
        self._held = held
        self._runner.press(held)

    def forget_button(self) -> None:
        """The board has started afresh, with its gate. No samples may be waiting."""
        self._held = None
        self._start()

    def is_possible(self, sample: Sample) -> bool:
        """A printed number far past the model's range is digits that ran together."""
        return all(
            abs(sample.values[at] * own) <= 2 * FULL_SCALE for at, own in zip(self._columns, self._factors, strict=True)
        )

    def add(self, sample: Sample) -> list[Event]:
        """Events are only returned where a gap in the numbers makes it run the model first."""
        shift = sample.number - self._taken - len(self._waiting)
        events = self.run() if shift != self._shift else []
        self._shift = shift  # the board too counts missed samples without feeding them to its model
        self._waiting.append(sample)
        return events

    def run(self, finish: bool = False) -> list[Event]:
        """After `finish`, the next sample starts a new stream."""
        trace = self._runner.feed(to_counts(self._resampler.feed(self.in_counts(self._waiting), finish)), finish)
        self._waiting, self._taken = [], self._taken + len(self._waiting)
        if len(self.scores) and len(trace.stages["scores"]):
            self.scores = trace.stages["scores"].max(axis=0)
        if finish:
            self._start()
        return [self._numbered(event) for event in trace.events]

    def _start(self) -> None:
        self._runner, self._resampler, self._taken = start(self._model), Resampler(self._stretch), 0
        self._waiting = []
        if self._held is not None:
            self._runner.press(self._held)

    def _numbered(self, event: Event) -> Event:
        times = event.start, event.end, event.reported
        start, end, reported = (int(each * self._stretch + 1e-6) + self._shift for each in times)
        return Event(event.label, start, end, reported, event.score)
