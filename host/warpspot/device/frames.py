"""Frames on the wire: COBS(kind, sequence, payload, CRC-16), then a zero byte."""

from binascii import crc_hqx
from typing import NamedTuple

from cobs import cobs

_LONGEST_FRAME = 4096


class Frame(NamedTuple):
    kind: int
    sequence: int
    payload: bytes


def encode(frame: Frame) -> bytes:
    body = bytes((frame.kind, frame.sequence)) + frame.payload
    return bytes(cobs.encode(body + _checksum(body))) + b"\0"


class FrameReader:
    """Takes bytes in any chunks and gives the sound frames among them."""

    def __init__(self) -> None:
        self.damaged = 0
        self._unfinished = b""

    def feed(self, chunk: bytes) -> list[Frame]:
        *pieces, unfinished = (self._unfinished + chunk).split(b"\0")
        self._unfinished = unfinished[:_LONGEST_FRAME]
        frames = [_decode(piece) for piece in pieces if piece]
        self.damaged += frames.count(None)
        return [frame for frame in frames if frame]


def _decode(piece: bytes) -> Frame | None:
    try:
        raw = cobs.decode(piece)
    except cobs.DecodeError:
        return None
    if len(raw) < 4 or raw[-2:] != _checksum(raw[:-2]):
        return None
    return Frame(raw[0], raw[1], raw[2:-2])


def _checksum(body: bytes) -> bytes:
    return crc_hqx(body, 0xFFFF).to_bytes(2, "little")
