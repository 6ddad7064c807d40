"""A listener that saves each repetition of a gesture: motion between two rests."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from warpspot.recordings.segmenting import SHORTEST_S, STILL_G, STILL_S, reach
from warpspot.recordings.units import quantity_of
from warpspot.streaming.feed import Item, Notice, Sample, SampleFormat
from warpspot.streaming.writer import RecordingWriter, next_path

LONGEST_S = 10
IDLE_S = 120  # without a repetition, after which it stops

_LAST_REDO_S = 3
_LEAD_S = 0.1  # motion is well under way before it counts as such
_OVER_NOISE = 3


@dataclass(frozen=True)
class Guide:
    """How the person is led. By default it is silent, and keeps every repetition."""

    say: Callable[[str], None] = lambda text: None
    show: Callable[[Sequence[Sample]], None] = lambda repetition: None
    wants_redo: Callable[[], bool] | None = None  # asked often; True drops the last repetition


class Recorder:
    """It watches the accelerometer or, if no channel is named like one, the first three."""

    def __init__(self, sample_format: SampleFormat, folder: Path, label: str, count: int, guide: Guide) -> None:
        self._format, self._folder, self._label, self._count, self._guide = sample_format, folder, label, count, guide
        named = [index for index, name in enumerate(sample_format.channels) if quantity_of(name) == "acceleration"]
        self._watched = (named or list(range(len(sample_format.channels))))[:3]
        self._rate_hz, self._window = sample_format.rate_hz, max(3, round(STILL_S * sample_format.rate_hz))
        self._samples: deque[Sample] = deque(maxlen=round((LONGEST_S + 2) * self._rate_hz) + self._window)
        self._noise, self._prompted, self._last_end = np.inf, False, -1
        self._start: int | None = None
        self.files: list[Path] = []
        self.done = False

    def take(self, item: Item) -> Iterator[Notice]:
        if not isinstance(item, Sample) or self.done:
            return
        guide, files = self._guide, self.files
        self._samples.append(item)
        self._last_end = item.number if self._last_end < 0 else self._last_end
        if guide.wants_redo and guide.wants_redo() and files:
            files.pop().unlink()
            guide.say(f"Dropped repetition {len(files) + 1}.")
            self._prompted = False
        patience_s = IDLE_S if len(files) < self._count else _LAST_REDO_S if guide.wants_redo else 0
        self.done = self._start is None and item.number - self._last_end > patience_s * self._rate_hz
        if len(files) == self._count or len(self._samples) < self._window or item.number % (self._window // 12 + 1):
            return
        if not self._is_still():
            self._start = item.number if self._start is None and self._prompted else self._start
            self.done = item.number - self._last_end > (IDLE_S + LONGEST_S) * self._rate_hz
        elif self._start is not None:
            start, self._start = self._start, None
            yield from self._keep(start, self._samples[-self._window].number + 1)
        elif not self._prompted:
            guide.say(f"Make {self._label!r} now ({len(files) + 1} of {self._count}), then hold still.")
            self._prompted = True

    def _is_still(self) -> bool:
        values = np.array([self._samples[index].values for index in range(-self._window, 0)], float)[:, self._watched]
        self._noise, gravity = min(self._noise, reach(values)), float(np.linalg.norm(values.mean(axis=0)))
        # Gravity stands in for the unit, unless it was taken out.
        return reach(values) <= (STILL_G * gravity if gravity > 2 * self._noise else _OVER_NOISE * self._noise)

    def _keep(self, start: int, end: int) -> Iterator[Notice]:
        seconds, lead = (end - start) / self._rate_hz, round(_LEAD_S * self._rate_hz)
        samples = [sample for sample in self._samples if start - lead <= sample.number < end + lead]
        if seconds > LONGEST_S:
            yield Notice(f"that lasted over {LONGEST_S} s and was not kept; hold still between repetitions")
        elif len(samples) < 0.9 * (end - start + 2 * lead):
            yield Notice("too many samples of that repetition were lost, so it was not kept")
        elif seconds >= SHORTEST_S:
            with RecordingWriter(next_path(self._folder, self._label), self._format, self._label) as writer:
                for each in samples:
                    writer.write(each)
            self.files.append(writer.path)
            self._guide.show(samples)
            self._prompted, self._last_end = False, self._samples[-1].number
