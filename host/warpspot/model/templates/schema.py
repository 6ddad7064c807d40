"""The tables of a template spotter."""

import math
from typing import Annotated, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace
from numpy.typing import NDArray

from warpspot.model.schema import MAX_CHANNELS, Byte, Contract, Gauge, Model, Part, require
from warpspot.model.stages.decimator import Decimator
from warpspot.model.trace import Stage

MAX_SPOTTERS = 64
MAX_PENALTY = 253
MATCH = 254  # in a cost table: the symbol is the template's
SCORE_LIMIT = 32767
MAX_STEPS = 16384  # in one gesture
GAIN_ONE = 256


class Quantizer(Part, frozen=True):
    """A step's symbol is the index of the point nearest to its levels on `channels`."""

    channels: Annotated[tuple[Byte, ...], Meta(min_length=1, max_length=MAX_CHANNELS)]
    points: Annotated[tuple[tuple[Byte, ...], ...], Meta(min_length=1, max_length=255)]
    distances: tuple[tuple[Byte, ...], ...]  # between symbols; 255 is the farthest pair


class Spotter(Part, frozen=True):
    label: Byte
    quantizer: Byte
    template: Annotated[tuple[Byte, ...], Meta(min_length=1, max_length=4096)]
    reward: Annotated[int, Meta(ge=1, le=255)]
    penalty: Annotated[int, Meta(ge=0, le=MAX_PENALTY)]  # for the farthest pair of symbols
    threshold: Annotated[int, Meta(ge=-SCORE_LIMIT, le=SCORE_LIMIT)]
    window: Annotated[int, Meta(ge=0, le=63)]  # steps in which a higher peak may still come
    longest: Annotated[int, Meta(ge=1, le=MAX_STEPS)]  # steps; an earlier start is moved up to this
    # Spots compete by strength: base + (score - threshold) * gain // GAIN_ONE.
    base: Annotated[int, Meta(ge=-SCORE_LIMIT, le=SCORE_LIMIT)]
    gain: Annotated[int, Meta(ge=0, lt=2**16)] = GAIN_ONE

    def costs(self, quantizer: Quantizer) -> NDArray[np.uint8]:
        return cost_table(np.array(quantizer.distances), np.array(self.template), self.penalty)


def cost_table(distances: NDArray[np.int64], template: NDArray[np.integer], penalty: int) -> NDArray[np.uint8]:
    """For each symbol and template position, the penalty or MATCH."""
    penalties = ((distances * penalty + 127) // 255).astype(np.uint8)
    penalties.flat[:: len(penalties) + 1] = MATCH
    return penalties.take(template, axis=1)


class Member(Part, frozen=True):
    """One trade-off for a gesture. Its figures are from the data that the search saw."""

    f1: float
    likeness: float  # of the template to the other examples
    criterion: float
    entropy: float  # of the template's symbols
    channels: Annotated[tuple[Byte, ...], Meta(min_length=1)]
    points: bytes  # their levels, point by point
    spotter: Spotter

    @property
    def size(self) -> int:
        return len(self.points) // len(self.channels)


class Front(Part, frozen=True):
    """Every trade-off that a search found, so that another can be chosen later."""

    sensor: Contract  # with all channels that were searched
    decimator: Decimator
    criterion: str
    squared: bool  # distances between points
    channel_price: float  # in F1, for all channels
    members: tuple[Annotated[tuple[Member, ...], Meta(min_length=1)], ...]  # per label
    chosen: tuple[int, ...] = ()


class Templates(Model, frozen=True, kw_only=True, tag="templates"):
    unhashed = (*Model.unhashed, "front")

    decimator: Decimator
    quantizers: Annotated[tuple[Quantizer, ...], Meta(min_length=1, max_length=MAX_SPOTTERS)]
    spotters: Annotated[tuple[Spotter, ...], Meta(min_length=1, max_length=MAX_SPOTTERS)]
    hold: Byte  # steps for which a spot waits for a stronger rival
    front: Front | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.decimator.check(len(self.sensor.channels))
        require(not self.decimator.baseline, "templates take no baseline")
        for quantizer in self.quantizers:
            _check_quantizer(quantizer, len(self.sensor.channels))
        for spotter in self.spotters:
            _check_spotter(spotter, self)
        if self.front:
            _check_front(self.front, len(self.labels))

    @property
    def cells(self) -> int:
        return sum(len(spotter.template) for spotter in self.spotters)

    @property
    def history(self) -> int:
        """How many symbols a replay may need, rounded up to a power of two."""
        return 1 << math.ceil(math.log2(max(spotter.window for spotter in self.spotters) + 1))

    @property
    def description(self) -> str:
        return f"Matches {self.cells} template cells {self.sensor.rate_hz / self.step:.3g} times a second"

    @property
    def step(self) -> int:
        return self.decimator.factor

    @property
    def latency(self) -> int:
        return (max(each.window for each in self.spotters) + 1 + self.hold) * self.step

    @property
    def memory(self) -> int:
        return (max(2 * each.longest + each.window for each in self.spotters) + self.hold) * self.step

    @property
    def stages(self) -> list[Stage]:
        return [
            Stage("levels", "u1", [f"level of {each.name!r}" for each in self.sensor.channels]),
            Stage("symbols", "u1", [f"symbol of quantizer {each}" for each in range(len(self.quantizers))]),
            Stage("scores", "<i2", [f"score of {self.labels[each.label]!r}" for each in self.spotters]),
        ]

    @property
    def gauges(self) -> list[Gauge]:
        return [
            Gauge(self.labels[each.label], each.threshold, each.reward * len(each.template)) for each in self.spotters
        ]

    def stricter(self, factor: float) -> Self:
        def raised(own: Spotter) -> Spotter:
            shift = round((factor - 1) * max(0, min(own.threshold, own.reward * len(own.template) - own.threshold)))
            return replace(own, threshold=own.threshold + shift, base=own.base + shift * own.gain // GAIN_ONE)

        return replace(self, spotters=tuple(map(raised, self.spotters)))


def _check_quantizer(quantizer: Quantizer, channels: int) -> None:
    size = len(quantizer.points)
    require(max(quantizer.channels) < channels, "a quantizer reads a channel that does not exist")
    require(
        all(len(point) == len(quantizer.channels) for point in quantizer.points),
        "a quantizer's points do not match its channels",
    )
    require(
        [len(row) for row in quantizer.distances] == [size] * size,
        "a quantizer's distances do not match its points",
    )


def _check_spotter(spotter: Spotter, model: Templates) -> None:
    require(spotter.label < len(model.labels), "a spotter's label does not exist")
    name = f"the spotter of {model.labels[spotter.label]!r}"
    require(spotter.quantizer < len(model.quantizers), f"{name} has a quantizer that does not exist")
    symbols = len(model.quantizers[spotter.quantizer].points)
    require(max(spotter.template) < symbols, f"{name} has a symbol that does not exist")
    # On any stream, -cells * penalty <= score <= cells * reward.
    reach = len(spotter.template) * max(spotter.reward, spotter.penalty)
    require(reach <= SCORE_LIMIT, f"{name} could overflow: its scores reach {reach}, above {SCORE_LIMIT}")
    strongest = spotter.base + (len(spotter.template) * spotter.reward - spotter.threshold) * spotter.gain // GAIN_ONE
    require(strongest <= SCORE_LIMIT, f"{name} could overflow: its strength reaches {strongest}, above {SCORE_LIMIT}")


def _check_front(front: Front, labels: int) -> None:
    require(len(front.members) == len(front.chosen) == labels, "the front does not match the labels")
    front.decimator.check(len(front.sensor.channels))
    for members, chosen in zip(front.members, front.chosen, strict=True):
        require(0 <= chosen < len(members), "the front's chosen member does not exist")
        for member in members:
            require(max(member.channels) < len(front.sensor.channels), "a member reads a channel that does not exist")
            require(0 < member.size * len(member.channels) == len(member.points), "a member's points are cut short")
