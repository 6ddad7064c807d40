"""Requests and replies over a serial port, with sequence numbers and bounded retries."""

import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum

import serial

from warpspot.device.frames import Decoder, Frame, encode
from warpspot.errors import DeviceError

PROTOCOL_VERSION = 1
BAUD = 115_200
PATIENCE_S = 10  # a board that resets when its port opens is deaf for about 2 s

_RETRY_S = 0.25
_REPLY, _REFUSED = 0x80, 0xFF


class Kind(IntEnum):
    HELLO = 1
    STATUS = 2
    REPLAY = 3
    SAMPLES = 4
    FINISH = 5


@dataclass(frozen=True)
class Greeting:
    model_hash: str
    batch: int  # the most samples in one request


class Link:
    def __init__(self, port: serial.Serial, patience_s: float = PATIENCE_S) -> None:
        self._port = port
        self._patience_s = patience_s
        self._decoder = Decoder()
        self._sequence = 0

    def greet(self) -> Greeting:
        payload = self.request(Kind.HELLO)
        if payload[0] != PROTOCOL_VERSION:
            raise DeviceError(
                f"the firmware on {self._port.name} speaks protocol {payload[0]}, "
                f"and this warpspot speaks {PROTOCOL_VERSION}; build and flash it again"
            )
        model_hash, batch = struct.unpack("<xQB", payload)
        return Greeting(f"{model_hash:016x}", batch)

    def stack_bytes(self) -> int:
        """The most stack used since power-up, or 0 where it cannot be measured."""
        return int.from_bytes(self.request(Kind.STATUS), "little")

    def request(self, kind: Kind, payload: bytes = b"") -> bytes:
        """The reply's payload. The device does a repeated request once, so asking again is safe."""
        self._sequence = (self._sequence + 1) % 256
        message = b"\0" + encode(Frame(kind, self._sequence, payload))
        give_up = time.monotonic() + self._patience_s
        while time.monotonic() < give_up:
            self._port.write(message)
            for frame in self._frames_until(time.monotonic() + _RETRY_S):
                if frame.sequence == self._sequence and frame.kind == kind | _REPLY:
                    return frame.payload
                if frame.sequence == self._sequence and frame.kind == _REFUSED:
                    raise DeviceError(f"the device on {self._port.name} refused {kind.name}; did it restart?")
        raise DeviceError(f"no answer from {self._port.name} in {self._patience_s:g} s")

    def _frames_until(self, deadline: float) -> Iterator[Frame]:
        while time.monotonic() < deadline:
            yield from self._decoder.feed(self._port.read(self._port.in_waiting or 1))


@contextmanager
def connect(url: str) -> Iterator[Link]:
    try:
        with serial.serial_for_url(url, BAUD, timeout=_RETRY_S, write_timeout=PATIENCE_S) as port:
            yield Link(port)
    except OSError as error:
        raise DeviceError(f"the connection to {url} failed: {error}") from None
