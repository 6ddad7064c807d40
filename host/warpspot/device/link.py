"""Requests and replies over a serial port, with sequence numbers and bounded retries."""

import struct
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import serial
from serial.urlhandler import protocol_socket

from warpspot.device.frames import Frame, FrameReader, encode
from warpspot.errors import DeviceError
from warpspot.model.event import Event

PROTOCOL_VERSION = 1
PATIENCE_S = 10  # a board that resets when its port opens is deaf for about 2 s
READ_S = 0.1

_RETRY_S = 0.25
_GATHER_S = 0.002  # a stream is read at most this often, which saves most of its cost
_EVENT = struct.Struct("<BIIIh")  # label, start, end, reported, score
_REPLY, _REFUSED = 0x80, 0xFF
SENSOR_STATES = ("ok", "missing", "stuck bus", "other chip")


class Kind(IntEnum):
    HELLO = 1
    STATUS = 2
    REPLAY = 3
    SAMPLES = 4
    FINISH = 5
    LIVE = 6
    DESCRIBE = 7
    SAMPLE = 0x40  # this and the next three come unasked
    EVENT = 0x41
    SENSOR = 0x42
    BUTTON = 0x43


@dataclass(frozen=True)
class Greeting:
    model_hash: str
    batch: int  # the most samples in one request
    has_sensor: bool


@dataclass(frozen=True)
class Status:
    """All since power-up."""

    stack_bytes: int  # 0 where it cannot be measured
    overruns: int  # samples that were missed because the last one took too long
    sensor_errors: int
    sensor: str  # one of SENSOR_STATES


class RefusedError(DeviceError):
    """The device did not expect the request, as after a restart."""


def unpack_event(payload: bytes, labels: Sequence[str], first_sample: int) -> Event:
    """`first_sample` is the device's number for the sample that the host calls 0."""
    label, *times, score = _EVENT.unpack(payload)
    start, end, reported = ((time - first_sample) % 2**32 for time in times)
    return Event(labels[label] if label < len(labels) else f"#{label}", start, end, reported, score)


class Link:
    def __init__(self, port: serial.Serial) -> None:
        self._port = port
        self._decoder = FrameReader()
        self._sequence = 0
        self._slowest_s = 0.0  # of recent round trips
        self._read_at = 0.0
        self._unasked: list[Frame] = []

    def listen(self, seconds: float) -> None:
        """Wait until the device speaks, for at most this long."""
        give_up = time.monotonic() + seconds
        while time.monotonic() < give_up and not self.read():
            pass

    def greet(self, expected_hash: str | None = None) -> Greeting:
        payload = self.request(Kind.HELLO)
        if payload[0] != PROTOCOL_VERSION:
            raise DeviceError(
                f"the firmware on {self._port.name} speaks protocol {payload[0]}, "
                f"and this warpspot speaks {PROTOCOL_VERSION}; flash it again"
            )
        number, batch, has_sensor = struct.unpack("<xQB?", payload)
        if expected_hash not in (None, model_hash := f"{number:016x}"):
            raise DeviceError(f"the firmware holds model {model_hash}, not {expected_hash}; flash it again")
        return Greeting(model_hash, batch, has_sensor)

    def status(self) -> Status:
        stack_bytes, overruns, sensor_errors, state = struct.unpack("<HIIB", self.request(Kind.STATUS))
        return Status(stack_bytes, overruns, sensor_errors, SENSOR_STATES[state])

    def request(self, kind: Kind, payload: bytes = b"") -> bytes:
        """The reply's payload. The device does a repeated request once, so asking again is safe."""
        reply = self._exchange(kind, payload, lambda chunk: False)
        assert reply is not None
        return reply

    def answers(self, unless: Callable[[bytes], bool]) -> bool:
        """True if the device answers a greeting, and False as soon as `unless` accepts what it sends."""
        return self._exchange(Kind.HELLO, b"", unless) is not None

    def tell(self, kind: Kind, payload: bytes) -> bytes:
        """Send a request once, and give its bytes."""
        self._sequence = (self._sequence + 1) % 256
        message = b"\0" + encode(Frame(kind, self._sequence, payload))
        self._write(message)
        return message

    def unasked(self) -> list[Frame]:
        """The frames that have come since the last reply, after a short wait if there are none."""
        frames, self._unasked = self._unasked or self._decoder.feed(self.read(gather=True)), []
        return [frame for frame in frames if frame.kind < _REPLY]

    def read(self, gather: bool = False) -> bytes:
        if gather and (pause_s := self._read_at + _GATHER_S - time.monotonic()) > 0:
            time.sleep(pause_s)
        chunk = b""
        try:
            chunk = self._port.read(self._port.in_waiting or 1)
            chunk += self._read_waiting()
        except OSError as error:
            if not chunk:  # otherwise deliver it first; the next read fails too
                raise DeviceError(f"lost the connection to {self._port.name}: {error}") from None
        self._read_at = time.monotonic()
        return chunk

    def _read_waiting(self) -> bytes:
        if not isinstance(self._port, protocol_socket.Serial):
            return self._port.read(self._port.in_waiting)
        self._port.timeout = 0  # a socket only says whether bytes are waiting, not how many
        try:
            return self._port.read(2**16)
        finally:
            self._port.timeout = READ_S

    def _exchange(self, kind: Kind, payload: bytes, unless: Callable[[bytes], bool]) -> bytes | None:
        message, first_sent = self.tell(kind, payload), time.monotonic()
        # Asking again before a slow line has answered would only slow it further.
        wait_s = max(_RETRY_S, 2 * self._slowest_s)
        retry, retried, heard = first_sent + wait_s, False, b""
        while (now := time.monotonic()) < first_sent + PATIENCE_S:
            if now >= retry:
                self._write(message)
                wait_s = min(1.5 * wait_s, PATIENCE_S / 4)
                retry, retried = now + wait_s, True
            chunk = self.read()
            heard = (heard + chunk)[-200:]
            frames = self._decoder.feed(chunk)
            for index, frame in enumerate(frames):
                if frame.sequence == self._sequence and frame.kind == kind | _REPLY:
                    if not retried:
                        self._slowest_s = max(0.99 * self._slowest_s, time.monotonic() - first_sent)
                    self._unasked = frames[index + 1 :]
                    return frame.payload
                if frame.sequence == self._sequence and frame.kind == _REFUSED:
                    raise RefusedError(f"the device on {self._port.name} refused {kind.name}; did it restart?")
            if unless(chunk):
                return None
        raise DeviceError(f"no answer from {self._port.name} in {PATIENCE_S} s: {self._diagnosis(heard)}")

    def _diagnosis(self, heard: bytes) -> str:
        if not heard:
            return "it is silent; check the port, and put firmware on the board with `warpspot flash`"
        if heard.isascii() and (lines := heard.decode().split("\n"))[1:]:
            return f"it runs other firmware, which prints {lines[-2].strip()[:60]!r}"
        return f"it sends bytes that make no sense at {self._port.baudrate} baud; check the baud rate"

    def _write(self, message: bytes) -> None:
        try:
            self._port.write(message)
        except OSError as error:
            raise DeviceError(f"lost the connection to {self._port.name}: {error}") from None
