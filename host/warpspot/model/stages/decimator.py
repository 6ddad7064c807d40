"""The first stage of every spotter: a few samples become a step, with a level from 0 to 255 per channel."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes, Counts
from warpspot.model.schema import Part, require
from warpspot.recordings.recording import Indices

MAX_DECIMATION = 255
LEVEL_SHIFT = 24

Sum = Annotated[int, Meta(ge=-(2**23), le=2**23)]


class Scaling(Part, frozen=True):
    """A sum of counts becomes the level (clamp(sum, low, high) - low) * gain >> LEVEL_SHIFT."""

    low: Sum
    high: Sum
    gain: Annotated[int, Meta(ge=0, lt=2**32)]


class Decimator(Part, frozen=True, omit_defaults=True):
    """With a baseline, a sum first loses its running mean, and the level is 128 and a signed square root."""

    factor: Annotated[int, Meta(ge=1, le=MAX_DECIMATION)]  # samples in a step
    scalings: tuple[Scaling, ...]
    baseline: Annotated[int, Meta(ge=0, le=15)] = 0  # each step moves the mean 2^-baseline of the way; 0 for no mean

    def check(self, channels: int) -> None:
        require(len(self.scalings) == channels, "the decimator does not have one scaling per channel")
        for scaling in self.scalings:
            require(scaling.low <= scaling.high, "a scaling's low is above its high")
            require((scaling.high - scaling.low) * scaling.gain < 2**32, "a scaling could overflow 32 bits")


def step_sums(counts: Counts, factor: int) -> Indices:
    """The sum of each `factor` samples; an unfinished step is left out."""
    steps = len(counts) // factor
    blocks = counts[: steps * factor].reshape(steps, factor, counts.shape[1])
    return np.asarray(np.einsum("sfc->sc", blocks, dtype=np.int64))


def to_levels(sums: Indices, decimator: Decimator) -> Bytes:
    low, high, gain = np.array([(each.low, each.high, each.gain) for each in decimator.scalings]).T
    return np.asarray((sums.clip(low, high) - low) * gain >> LEVEL_SHIFT, dtype=np.uint8)


@kernel
def _roots(sums: Indices, means: Indices, baseline: int, scalings: Indices) -> Bytes:
    """`means` is state, in sixteenths."""
    levels = np.empty(sums.shape, np.uint8)
    for step in range(len(sums)):
        for channel in range(len(means)):
            low, high, gain = scalings[channel, 0], scalings[channel, 1], scalings[channel, 2]
            means[channel] += (16 * sums[step, channel] - means[channel]) >> baseline
            change = ((min(max(sums[step, channel] - (means[channel] >> 4), low), high) - low) * gain >> 16) - 32768
            root = int(np.sqrt((abs(change) >> 1) + 0.5))
            levels[step, channel] = 128 + root if change > 0 else 128 - root
    return levels


class Stepper:
    """A decimator part-way through a stream."""

    def __init__(self, decimator: Decimator) -> None:
        self._decimator, self.samples = decimator, 0
        self._unused = np.empty((0, len(decimator.scalings)), np.int16)
        self._means: Indices | None = None

    def feed(self, counts: Counts) -> Bytes:
        self.samples += len(counts)
        counts = np.concatenate([self._unused, counts])
        levels = self.levels(step_sums(counts, self._decimator.factor))
        self._unused = counts[len(levels) * self._decimator.factor :]
        return levels

    def levels(self, sums: Indices) -> Bytes:
        if not self._decimator.baseline or not len(sums):
            return to_levels(sums, self._decimator)
        self._means = 16 * sums[0] if self._means is None else self._means
        scalings = np.array([(each.low, each.high, each.gain) for each in self._decimator.scalings])
        return _roots(sums, self._means, self._decimator.baseline, scalings)
