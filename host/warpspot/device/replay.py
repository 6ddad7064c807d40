"""Sending samples through a device's model, and collecting the output of every stage."""

import struct
from dataclasses import dataclass

import numpy as np

from warpspot.device.link import Kind, Link, RefusedError, unpack_event
from warpspot.model.arrays import Counts
from warpspot.model.schema import Model
from warpspot.model.trace import Trace, row_type
from warpspot.progress import advance

_SUMMARY = struct.Struct("<BBII")  # samples taken, rows of the trace, total cycles, most cycles
_ATTEMPTS = 3


@dataclass(frozen=True, eq=False)
class Replay:
    trace: Trace
    total_ticks: int  # of the device's stopwatch; 0 where it has none
    most_ticks: int


def replay(link: Link, model: Model, counts: Counts, batch: int, first_sample: int = 0, held: bool = True) -> Replay:
    """`first_sample` is where the device's sample counter starts, so that a test can make it wrap.

    The button, where there is one, is `held` throughout, or else its gate cuts the gestures out.
    """
    start = struct.pack("<I?", first_sample, held)
    for _ in range(_ATTEMPTS - 1):
        try:
            return _replay_once(link, model, counts, batch, start)
        except RefusedError:  # it restarted, and has forgotten the stream
            link.greet(model.hash)
    return _replay_once(link, model, counts, batch, start)


def _replay_once(link: Link, model: Model, counts: Counts, batch: int, start: bytes) -> Replay:
    row, samples = row_type(model.stages), counts.astype("<i2")
    link.request(Kind.REPLAY, start)
    rows, events = bytearray(), []
    position = total_ticks = most_ticks = 0
    while True:
        advance("replaying", position / max(len(samples), 1))
        piece = samples[position : position + batch]
        reply = link.request(Kind.SAMPLES if len(piece) else Kind.FINISH, piece.tobytes())
        taken, row_count, total, most = _SUMMARY.unpack_from(reply)
        rows_end = _SUMMARY.size + row_count * row.itemsize
        rows += reply[_SUMMARY.size : rows_end]
        events += [reply[rows_end:]] * (len(reply) > rows_end)
        if len(piece) or model.has_button:  # the end of a stream is only real work where it lifts a button
            position, total_ticks, most_ticks = position + taken, total_ticks + total, max(most_ticks, most)
        if not len(piece) and len(reply) == rows_end:
            break

    table = np.frombuffer(rows, row) if rows else np.empty(0, row)
    spotted = [unpack_event(each, model.labels, int.from_bytes(start[:4], "little")) for each in events]
    return Replay(Trace({each.name: table[each.name] for each in model.stages}, spotted), total_ticks, most_ticks)
