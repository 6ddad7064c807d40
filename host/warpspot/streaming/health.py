"""Signs that a live stream is not what the model was trained on."""

import math
import time
from collections.abc import Callable, Iterator

import numpy as np

from warpspot.model.gravity import gravity_axes
from warpspot.model.schema import Contract
from warpspot.recordings.recording import Floats
from warpspot.recordings.segmenting import STILL_G, reach
from warpspot.recordings.units import parse_unit
from warpspot.streaming.feed import Item, Notice, Restart, Sample, SampleFormat

RATE_AFTER_S = 3.0
_RATE_SLACK = 0.05
_TILT_DEGREES = 60


class Health:
    """Looks at the stream twice a second, and says each thing once."""

    def __init__(
        self, contract: Contract, sample_format: SampleFormat, in_units: Callable[[list[Sample]], Floats], timed: bool
    ) -> None:
        self._channels, self._rate_hz = contract.channels, sample_format.rate_hz
        self._in_units, self._timed = in_units, timed
        ranges = [each.range for each in self._channels]
        sizes = [unit.size if (unit := parse_unit(each.unit)) else 1 for each in self._channels]
        self._limits = np.array(sample_format.limits) / sizes if sample_format.limits else np.array(ranges)
        self._gravity_axes = gravity_axes(self._channels)
        self._window: list[Sample] = []
        self._first: tuple[float, int] | None = None  # a time, and the sample that came then
        self._said: set[str] = set()

    def take(self, sample: Item) -> Iterator[Notice]:
        if isinstance(sample, Restart):
            self._first = None
        if not isinstance(sample, Sample):
            return
        self._window.append(sample)
        if len(self._window) >= max(4, self._rate_hz / 2):
            values = self._in_units(self._window)
            self._window.clear()
            for topic, text in [*self._clipping(values), *self._gravity(values), *self._rate(sample.number)]:
                if topic not in self._said:
                    self._said.add(topic)
                    if text:
                        yield Notice(text)

    def _clipping(self, values: Floats) -> Iterator[tuple[str, str]]:
        for index in np.flatnonzero(np.abs(values).max(axis=0) >= 0.99 * self._limits):
            channel = self._channels[index]
            limit = f"{self._limits[index]:g} {channel.unit}".strip()
            yield f"range {channel.name}", f"{channel.name!r} reaches the range of {limit}, and may be clipping"

    def _gravity(self, values: Floats) -> Iterator[tuple[str, str]]:
        """Judged once, when the sensor first lies still."""
        rest = np.array([self._channels[index].rest for index in self._gravity_axes])
        now = values[:, self._gravity_axes].mean(axis=0)
        size, usual_size = np.linalg.norm(now), np.linalg.norm(rest)
        if len(rest) < 3 or not usual_size or reach(values[:, self._gravity_axes]) >= STILL_G * size:
            return
        text = ""
        if not 0.5 < size / usual_size < 2:
            text = f"at rest the board reads {size:.3g}, and the training data {usual_size:.3g}; check `unit`"
        elif now @ rest < math.cos(math.radians(_TILT_DEGREES)) * size * usual_size:
            text = (
                f"gravity is on {self._axis(now)}, but in training it was on {self._axis(rest)}; "
                "hold the sensor as it was then, or flash with `axes`"
            )
        yield "gravity", text

    def _axis(self, gravity: Floats) -> str:
        index = int(np.abs(gravity).argmax())
        return f"{'+' if gravity[index] > 0 else '-'}{self._channels[self._gravity_axes[index]].name}"

    def _rate(self, number: int) -> Iterator[tuple[str, str]]:
        self._first = self._first or (time.monotonic(), number)
        if self._timed and (elapsed := time.monotonic() - self._first[0]) > RATE_AFTER_S:
            measured = (number - self._first[1]) / elapsed
            if abs(measured / self._rate_hz - 1) > _RATE_SLACK:
                yield "rate", f"the board sends {measured:.0f} samples a second, not {self._rate_hz:g}"
