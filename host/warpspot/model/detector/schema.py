"""The tables of a detector."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from warpspot.model.schema import Byte, Gauge, Model, Part, require
from warpspot.model.stages.decimator import Decimator
from warpspot.model.stages.network import Layer, check_layers
from warpspot.model.trace import Stage

PHASES = 3  # of each gesture: its beginning, middle and end
HIGHEST, DEAD = 30_000, -30_000  # a path's score stays between these


class Decoder(Part, frozen=True):
    """Each step adds clamp(phase's output - max(top output - reward, null output), -penalty, reward) to a path."""

    reward: Annotated[int, Meta(ge=1, le=2000)]
    penalty: Annotated[int, Meta(ge=1, le=2000)]
    thresholds: tuple[Annotated[int, Meta(ge=0, le=HIGHEST)], ...]  # by label
    lookahead: Annotated[int, Meta(ge=0, le=100)]  # the network names the step this long ago
    window: Annotated[int, Meta(ge=0, le=100)]  # steps in which a higher score may still come


class Detector(Model, frozen=True, kw_only=True, tag="detector"):
    decimator: Decimator
    # Each channel's memory is a chain of taps, in which each moves 2^-shift of the way to the one before it.
    taps: Annotated[tuple[Annotated[int, Meta(ge=0, le=7)], ...], Meta(min_length=1, max_length=64)]
    calm: Byte  # a level that stays this near is still
    patience: Annotated[int, Meta(ge=1, le=255)]  # still steps after which the network sleeps
    layers: tuple[Layer, ...]  # the outputs are null, and then each label's phases
    decoder: Decoder

    def __post_init__(self) -> None:
        super().__post_init__()
        self.decimator.check(len(self.sensor.channels))
        check_layers(self.layers, len(self.sensor.channels) * len(self.taps), 1 + PHASES * len(self.labels))
        require(len(self.decoder.thresholds) == len(self.labels), "there is not one threshold per label")

    @property
    def description(self) -> str:
        weights, rate_hz = sum(each.inputs * len(each.biases) for each in self.layers), self.sensor.rate_hz / self.step
        return f"Runs a network of {weights:,} weights {rate_hz:.3g} times a second, unless all is still"

    @property
    def step(self) -> int:
        return self.decimator.factor

    @property
    def latency(self) -> int:
        return (self.decoder.lookahead + self.decoder.window) * self.step

    @property
    def memory(self) -> int:
        return 4 * sum(1 << shift for shift in self.taps) * self.step

    @property
    def stages(self) -> list[Stage]:
        return [
            Stage("levels", "u1", [f"level of {each.name!r}" for each in self.sensor.channels]),
            Stage("outputs", "<i2", ["network's null output", "network's top output"]),
            Stage("scores", "<i2", [f"score of {label!r}" for label in self.labels]),
        ]

    @property
    def gauges(self) -> list[Gauge]:
        return [
            Gauge(label, each, 2 * each + 1) for label, each in zip(self.labels, self.decoder.thresholds, strict=True)
        ]

    def stricter(self, factor: float) -> Self:
        thresholds = tuple(min(round(factor * each), HIGHEST) for each in self.decoder.thresholds)
        return replace(self, decoder=replace(self.decoder, thresholds=thresholds))
