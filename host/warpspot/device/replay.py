"""Sending samples through a device's model, and collecting the output of every stage."""

import struct
from dataclasses import dataclass

import numpy as np

from warpspot.device.link import Kind, Link, RefusedError, unpack_event
from warpspot.model.contract import Counts
from warpspot.model.execution import Trace
from warpspot.model.schema import Model
from warpspot.progress import counter

_SUMMARY = struct.Struct("<BBII")  # samples taken, steps made, total cycles, most cycles
_ATTEMPTS = 3


@dataclass(frozen=True, eq=False)
class Replay:
    trace: Trace
    total_ticks: int  # of the device's stopwatch; 0 where it has none
    most_ticks: int


def replay(link: Link, model: Model, counts: Counts, batch: int, first_sample: int = 0) -> Replay:
    """`first_sample` is where the device's sample counter starts, so that a test can make it wrap."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return _replay_once(link, model, counts, batch, first_sample)
        except RefusedError:  # it restarted, and has forgotten the stream
            link.greet(model.hash)
    return _replay_once(link, model, counts, batch, first_sample)


def _replay_once(link: Link, model: Model, counts: Counts, batch: int, first_sample: int) -> Replay:
    step = np.dtype(
        [
            ("levels", "u1", (len(model.sensor.channels),)),
            ("symbols", "u1", (len(model.quantizers),)),
            ("scores", "<i2", (len(model.spotters),)),
        ]
    )
    link.request(Kind.REPLAY, struct.pack("<I", first_sample))
    samples = counts.astype("<i2")
    steps, events = bytearray(), []
    position = total_ticks = most_ticks = 0
    with counter(len(samples), "replaying") as progress:
        while position < len(samples):
            reply = link.request(Kind.SAMPLES, samples[position : position + batch].tobytes())
            taken, step_count, total, most = _SUMMARY.unpack_from(reply)
            steps_end = _SUMMARY.size + step_count * step.itemsize
            steps += reply[_SUMMARY.size : steps_end]
            events.append(reply[steps_end:])
            position, total_ticks, most_ticks = (
                position + taken,
                total_ticks + total,
                max(most_ticks, most),
            )
            progress.update(taken)
    while reply := link.request(Kind.FINISH):
        events.append(reply)

    stages = np.frombuffer(steps, step)
    spotted = [unpack_event(each, model.labels, first_sample) for each in events if each]
    return Replay(Trace(stages["levels"], stages["symbols"], stages["scores"], spotted), total_ticks, most_ticks)
