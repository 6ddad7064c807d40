"""Varied copies of examples: other speeds, vigour, tilt and cuts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from warpspot.compiled import kernel
from warpspot.model.arrays import Counts
from warpspot.model.schema import Contract
from warpspot.recordings.recording import Floats, Indices
from warpspot.recordings.units import sensor_of


@dataclass(frozen=True)
class Variation:
    """Each is a standard deviation."""

    tilt_degrees: float  # about each axis
    speed: float  # this and the next three are of logarithms or shares
    warp: float  # of the pace within an example
    vigour: float
    skew: float  # of each axis's vigour, and of how much of it leaks into the others
    crop: float  # at each end; what lies beyond the example repeats its edge


class Copies(NamedTuple):
    counts: Counts  # one copy after another
    spans: Indices
    sources: Indices  # for each row, the one that it came from


def triples(contract: Contract) -> Indices:
    """The first channel of each sensor that has x, y and z in a row."""
    names = [channel.name for channel in contract.channels]
    whole = [at for at, name in enumerate(names) if names[at : at + 3] == [sensor_of(name) + axis for axis in "xyz"]]
    return np.array(whole, np.int64)


def rotations(count: int, degrees: float, random: Generator) -> Floats:
    x, y, z = np.radians(degrees) / 2 * random.normal(size=(3, count))
    skew = np.array([[0 * x, -z, y], [z, 0 * x, -x], [-y, x, 0 * x]]).transpose(2, 0, 1)
    return np.asarray(np.eye(3) + 2 / (1 + x * x + y * y + z * z)[:, None, None] * (skew + skew @ skew))  # Cayley's


def varied(counts: Counts, spans: Indices, axes: Indices, variation: Variation, random: Generator) -> Copies:
    """A copy of each span. `axes` is from `triples`."""
    size = len(spans)
    crops = (variation.crop * random.normal(size=(size, 2))).clip(-0.3, 0.3)
    stretch = (1 - crops.sum(axis=1)) * np.exp(variation.speed * random.normal(size=size))
    lengths = np.maximum(np.diff(spans).ravel() * stretch, 2).round().astype(np.int64)
    edges = np.append(0, lengths.cumsum())
    vigour = np.exp(variation.vigour * random.normal(size=size))
    strain = np.eye(3) + variation.skew * random.normal(size=(size, 3, 3))
    warps = (variation.warp * random.normal(size=(size, 3))).clip(-0.45, 0.45)
    copies, sources = _render(
        counts, spans, edges, crops, warps, vigour, rotations(size, variation.tilt_degrees, random), strain, axes
    )
    return Copies(copies, np.column_stack([edges[:-1], edges[1:]]), sources)


@kernel
def _render(
    counts: Counts,
    spans: Indices,
    edges: Indices,
    crops: Floats,
    warps: Floats,
    vigour: Floats,
    turns: Floats,
    strain: Floats,
    axes: Indices,
) -> tuple[Counts, Indices]:
    channels = counts.shape[1]
    copies, sources = np.empty((edges[-1], channels), np.int16), np.empty(edges[-1], np.int64)
    mean, motion, value = np.empty(channels), np.empty(channels), np.empty(channels)
    for copy in range(len(spans)):
        source, length = counts[spans[copy, 0] : spans[copy, 1]], edges[copy + 1] - edges[copy]
        for channel in range(channels):
            mean[channel] = source[:, channel].sum() / len(source)
        for row in range(length):
            phase = row / (length - 1)
            middle = 2 * phase - 1
            phase += phase * (1 - phase) * (warps[copy, 0] + middle * (warps[copy, 1] + warps[copy, 2] * middle))
            place = min(max(crops[copy, 0] + phase * (1 - crops[copy, 0] - crops[copy, 1]), 0.0), 1.0) * (
                len(source) - 1
            )
            before, after = int(place), min(int(place) + 1, len(source) - 1)
            sources[edges[copy] + row] = spans[copy, 0] + int(place + 0.5)
            for channel in range(channels):
                here = source[before, channel] * (1 + before - place) + source[after, channel] * (place - before)
                motion[channel] = vigour[copy] * (here - mean[channel])
                value[channel] = mean[channel] + motion[channel]
            for x in axes:
                for axis in range(3):
                    value[x + axis] = mean[x + axis]
                    for other in range(3):
                        value[x + axis] += strain[copy, axis, other] * motion[x + other]
                first, second, third = value[x], value[x + 1], value[x + 2]
                for axis in range(3):
                    value[x + axis] = (
                        turns[copy, axis, 0] * first + turns[copy, axis, 1] * second + turns[copy, axis, 2] * third
                    )
            for channel in range(channels):
                copies[edges[copy] + row, channel] = min(max(np.rint(value[channel]), -32768), 32767)
    return copies, sources
