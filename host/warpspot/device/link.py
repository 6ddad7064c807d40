"""Requests and replies over a serial port, with sequence numbers and bounded retries."""

import struct
import time
from dataclasses import dataclass
from enum import IntEnum

import serial

from warpspot.device.frames import Decoder, Frame, encode
from warpspot.errors import DeviceError

PROTOCOL_VERSION = 1
PATIENCE_S = 10  # a board that resets when its port opens is deaf for about 2 s
READ_S = 0.1

_RETRY_S = 0.25
_REPLY, _REFUSED = 0x80, 0xFF
SENSOR_STATES = ("ok", "missing", "stuck bus", "other chip")


class Kind(IntEnum):
    HELLO = 1
    STATUS = 2
    REPLAY = 3
    SAMPLES = 4
    FINISH = 5
    LIVE = 6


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


class Link:
    def __init__(self, port: serial.Serial, patience_s: float = PATIENCE_S) -> None:
        self._port = port
        self._patience_s = patience_s
        self._decoder = Decoder()
        self._sequence = 0
        self._slowest_s = 0.0  # of recent round trips

    def listen(self, seconds: float) -> None:
        """Wait until the device speaks, for at most this long."""
        give_up = time.monotonic() + seconds
        while time.monotonic() < give_up and not self._read():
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
        self._sequence = (self._sequence + 1) % 256
        message = b"\0" + encode(Frame(kind, self._sequence, payload))
        first_sent = retry = time.monotonic()
        # Asking again before a slow line has answered would only slow it further.
        wait_s = max(_RETRY_S, 2 * self._slowest_s)
        attempts = 0
        while (now := time.monotonic()) < first_sent + self._patience_s:
            if now >= retry:
                self._write(message)
                retry, attempts = now + min(wait_s * 1.5**attempts, self._patience_s / 4), attempts + 1
            for frame in self._decoder.feed(self._read()):
                if frame.sequence == self._sequence and frame.kind == kind | _REPLY:
                    if attempts == 1:
                        self._slowest_s = max(0.99 * self._slowest_s, time.monotonic() - first_sent)
                    return frame.payload
                if frame.sequence == self._sequence and frame.kind == _REFUSED:
                    raise DeviceError(f"the device on {self._port.name} refused {kind.name}; did it restart?")
        raise DeviceError(f"no answer from {self._port.name} in {self._patience_s:g} s")

    def _read(self) -> bytes:
        try:
            return self._port.read(self._port.in_waiting or 1)
        except OSError as error:
            raise DeviceError(f"lost the connection to {self._port.name}: {error}") from None

    def _write(self, message: bytes) -> None:
        try:
            self._port.write(message)
        except OSError as error:
            raise DeviceError(f"lost the connection to {self._port.name}: {error}") from None
