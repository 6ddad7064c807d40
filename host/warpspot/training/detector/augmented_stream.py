"""A long synthetic stream to learn from: varied examples, decoys that are no gesture, and everyday motion."""

import numpy as np
from numpy.random import Generator

from warpspot.model.schema import Channel, Contract
from warpspot.recordings.recording import Indices
from warpspot.recordings.units import parse_unit, quantity_of
from warpspot.training.detector import kernels
from warpspot.training.detector.segments import Segments
from warpspot.training.network.augmenting import triples

_FREE_AXES = {None: kernels.NO_AXIS, "x": 0, "y": 1, "z": 2, "any": kernels.ANY_AXIS}
_USUAL_G = 0.4  # the deviation of a gesture, by which a channel of no known unit is likened to an accelerometer


def augmented_stream(
    segments: Segments, factor: int, steps: int, everyday: float, random: Generator
) -> tuple[Indices, Indices, Indices]:
    """Each step's sums of counts, and its phase and end as `kernels.stream` has them. `everyday` is a share."""
    sensor, axes = segments.sensor, triples(segments.sensor)
    sizes = np.array([_size(each, sensor) for each in sensor.channels])
    sizes = np.where(sizes > 0, sizes, segments.deviations() / _USUAL_G)
    totals = segments.totals(sizes)
    units = [parse_unit(sensor.channels[first].unit) for first in axes]
    gyroscopes = axes[np.array([bool(each and each.quantity == "rotation") for each in units], bool)]
    body = kernels.Body(axes, gyroscopes, sensor.rate_hz / factor, _FREE_AXES[segments.turns_about])
    seed = int(random.integers(2**32))
    stream, phases, ends = kernels.stream(
        totals, segments.gestures(), segments.classes, segments.background(), factor, body, steps, everyday, seed
    )
    stream *= sizes * factor
    return stream.clip(-32768 * factor, 32767 * factor, out=stream).astype(np.int64), phases, ends


def _size(channel: Channel, sensor: Contract) -> float:
    """The counts that the kernels take for 1, or 0 if that is not known."""
    if unit := parse_unit(channel.unit):
        return (kernels.DEGREES_A_SECOND if unit.quantity == "rotation" else 1) / unit.size / channel.scale
    return (sensor.gravity or 0) / channel.scale if quantity_of(channel.name) == "acceleration" else 0
