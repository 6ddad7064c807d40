"""The stream of warpspot's own firmware."""

import struct
import time
from collections.abc import Callable, Iterator, Sequence

from warpspot.device.frames import Frame
from warpspot.device.link import PATIENCE_S, SENSOR_STATES, Kind, Link, unpack_event
from warpspot.errors import DeviceError
from warpspot.hardware.sensors import unpack_description
from warpspot.streaming.feed import Button, FramesLost, Item, Notice, Restart, Sample, SampleFormat

_SILENCE_S = 1.5  # longer than any sample period


class FramedFeed:
    """With `reconnect`, it outlives a restart or a pulled cable. Without, it ends when the sensor does."""

    def __init__(
        self,
        link: Link,
        labels: Sequence[str],
        reconnect: Callable[[], Link] | None,
        on_start: Callable[[], None] = lambda: None,
    ) -> None:
        self._link, self._labels, self._reconnect, self._on_start = link, labels, reconnect, on_start
        rate_hz, channels = unpack_description(link.request(Kind.DESCRIBE))
        names, units, scales, limits = zip(*channels, strict=True)
        self.sample_format = SampleFormat(names, units, scales, rate_hz, limits)
        self._sample = struct.Struct(f"<HB{len(channels)}h")
        self._sequence = 0  # of the frame that is due
        self._origin = 0  # the number of the board's sample 0
        self._count = 0  # the board's number for the sample that is due
        self._sensor = "ok"
        self._last_sample_at = self._waiting_since = time.monotonic()

    def __iter__(self) -> Iterator[Item]:
        self._start()
        self._on_start()
        heard_at = self._waiting_since = time.monotonic()
        while self._reconnect or self._sensor == "ok" or not self._count:
            try:
                frames = self._link.unasked()
                if self._reconnect and not frames and time.monotonic() - heard_at > _SILENCE_S:
                    raise DeviceError("the board fell silent")
            except DeviceError as error:
                yield from self._recover(error)
                heard_at = time.monotonic()
                continue
            for frame in frames:
                yield from self._items(frame)
            if frames:
                heard_at = time.monotonic()
            elif time.monotonic() - self._waiting_since > PATIENCE_S:
                raise DeviceError(f"no sample for {PATIENCE_S} s; the board reports its sensor as: {self._sensor}")

    def stop(self) -> None:
        """Send the board back to its own work, without waiting for an answer."""
        self._link.tell(Kind.LIVE, b"\0")

    def _start(self) -> None:
        self._link.request(Kind.LIVE, b"\1")
        self._sequence = 0

    def _recover(self, error: DeviceError) -> Iterator[Item]:
        if not self._reconnect:
            raise error
        if self._sensor == "ok":
            yield Notice(f"{error}; connecting again")
        self._link = self._reconnect()
        self._start()
        if self._waiting_since == self._last_sample_at:  # once per outage, so that the wait stays bounded
            self._waiting_since = time.monotonic()

    def _items(self, frame: Frame) -> Iterator[Item]:
        if frame.sequence == (self._sequence - 1) % 256 and self._count:
            return  # the line repeated it
        if frame.sequence != self._sequence:
            yield FramesLost()
        self._sequence = (frame.sequence + 1) % 256
        if frame.kind == Kind.SAMPLE and len(frame.payload) == self._sample.size:
            low_bits, phase, *counts = self._sample.unpack(frame.payload)
            if (skipped := (low_bits - self._count) % 2**16) > 2**15:  # its start was among the lost frames
                yield from self._restart()
                skipped = low_bits
            self._count += skipped + 1
            self._sensor = "ok"
            self._last_sample_at = self._waiting_since = time.monotonic()
            yield Sample(self._origin + self._count - 1, counts, phase)
        elif frame.kind == Kind.EVENT:
            yield unpack_event(frame.payload, self._labels, -self._origin)
        elif frame.kind == Kind.BUTTON:
            yield Button(bool(frame.payload[0]))
        elif frame.kind == Kind.SENSOR:
            before, self._sensor = self._sensor, SENSOR_STATES[frame.payload[0]]
            if self._sensor == "ok":
                yield from self._restart()
            if self._reconnect and self._sensor != before:
                yield Notice(f"the board reports its sensor as: {self._sensor}")

    def _restart(self) -> Iterator[Item]:
        """The board counts from 0 again. Only this computer's clock knows how long the gap was."""
        if self._count:
            self._origin += self._count + round((time.monotonic() - self._last_sample_at) * self.sample_format.rate_hz)
            self._count = 0
            yield Restart()
