"""The tables of a detector."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import astuple, replace

from warpspot.model.schema import Byte, Gauge, Model, Part, require
from warpspot.model.stages.decimator import Decimator
from warpspot.model.stages.network import Layer, check_layers
from warpspot.model.trace import Stage

PHASES = 3  # of each gesture: its beginning, middle and end
HIGHEST, DEAD = 30_000, -30_000  # a path's score stays between these


Steps = Annotated[int, Meta(ge=0, le=20_000)]


class Ending(Part, frozen=True):
    """How a gesture's path becomes its score: the path * weight >> 8, and the lead of the output "it ends here"."""

    weight: Annotated[int, Meta(ge=1, le=1024)]
    shortest: Steps
    longest: Annotated[int, Meta(ge=1, le=20_000)]


ANY_ENDING = Ending(256, 0, 2**16 - 1)  # the path as it is


class Decoder(Part, frozen=True, omit_defaults=True):
    """Each step adds clamp(phase's output - max(top output - reward, null output), -penalty, reward) to a path."""

    reward: Annotated[int, Meta(ge=1, le=2000)]
    penalty: Annotated[int, Meta(ge=1, le=2000)]
    thresholds: tuple[Annotated[int, Meta(ge=0, le=HIGHEST)], ...]  # by label, at a sensitivity of 100 %
    lookahead: Annotated[int, Meta(ge=0, le=100)]  # the network names the step this long ago
    window: Annotated[int, Meta(ge=0, le=100)]  # steps in which a higher score may still come
    endings: tuple[Ending, ...] = ()  # by label, where the network has outputs for ends
    lead: Annotated[int, Meta(ge=0, le=2000)] = 0  # the most by which such an output counts as ahead of the others
    sensitivities: tuple[Annotated[int, Meta(ge=0, le=1000)], ...] = ()  # by label, in percent; 0 is off
    cool_down: Steps = 0  # after an event, in which no gesture begins

    @property
    def percents(self) -> tuple[int, ...]:
        """Each label's sensitivity, also where none was chosen."""
        return self.sensitivities or (100,) * len(self.thresholds)

    @property
    def set_thresholds(self) -> list[int]:
        """At the sensitivities that were chosen."""
        pairs = zip(self.thresholds, self.percents, strict=True)
        return [min(each * 100 // percent, HIGHEST) if percent else HIGHEST for each, percent in pairs]

    @property
    def rules(self) -> list[tuple[int, ...]]:
        """For each label, its threshold and its ending."""
        endings = self.endings or (ANY_ENDING,) * len(self.thresholds)
        return [(own, *astuple(ending)) for own, ending in zip(self.set_thresholds, endings, strict=True)]

    @property
    def outputs(self) -> int:
        """Null and each label's phases. Then, with endings, null and each label's end."""
        return 1 + PHASES * len(self.thresholds) + (1 + len(self.endings) if self.endings else 0)


class Detector(Model, frozen=True, kw_only=True, tag="detector"):
    decimator: Decimator
    # Each channel's memory is a chain of taps, in which each moves 2^-shift of the way to the one before it.
    taps: Annotated[tuple[Annotated[int, Meta(ge=0, le=7)], ...], Meta(min_length=1, max_length=64)]
    calm: Byte  # a level that stays this near is still
    patience: Annotated[int, Meta(ge=1, le=255)]  # still steps after which the network sleeps
    layers: tuple[Layer, ...]
    decoder: Decoder

    def __post_init__(self) -> None:
        super().__post_init__()
        self.decimator.check(len(self.sensor.channels))
        decoder, labels = self.decoder, len(self.labels)
        require(len(decoder.thresholds) == labels, "there is not one threshold per label")
        require({len(decoder.endings), len(decoder.sensitivities)} <= {0, labels}, "a table does not match the labels")
        require(bool(decoder.endings) == bool(decoder.lead), "endings and their lead come together")
        check_layers(self.layers, len(self.sensor.channels) * len(self.taps), decoder.outputs, in_time=True)
        require(self.history < 2**15, "the network remembers too much")

    @property
    def weights(self) -> int:
        return sum(each.inputs * len(each.biases) for each in self.layers)

    @property
    def history(self) -> int:
        """The bytes that hold the hidden units, for as long as the next layer reads them."""
        return sum(len(each.biases) * (after.reach + 1) for each, after in pairwise(self.layers))

    @property
    def description(self) -> str:
        rate_hz = self.sensor.rate_hz / self.step
        percents = zip(self.labels, self.decoder.percents, strict=True)
        settings = [f"the sensitivity of {label!r} is {each} %" for label, each in percents if each != 100]
        settings += [f"it cools down for {self.decoder.cool_down / rate_hz:.2g} s"] * bool(self.decoder.cool_down)
        return "; ".join(
            [f"Runs a network of {self.weights:,} weights {rate_hz:.3g} times a second, unless all is still", *settings]
        )

    @property
    def step(self) -> int:
        return self.decimator.factor

    @property
    def latency(self) -> int:
        return (self.decoder.lookahead + self.decoder.window) * self.step

    @property
    def memory(self) -> int:
        fading = sum(1 << shift for shift in [*self.taps, self.decimator.baseline])
        return (4 * fading + sum(each.reach for each in self.layers)) * self.step

    @property
    def stages(self) -> list[Stage]:
        return [
            Stage("levels", "u1", [f"level of {each.name!r}" for each in self.sensor.channels]),
            Stage("outputs", "<i2", ["network's null output", "network's top output"]),
            Stage("scores", "<i2", [f"score of {label!r}" for label in self.labels]),
        ]

    @property
    def gauges(self) -> list[Gauge]:
        thresholds = zip(self.labels, self.decoder.set_thresholds, strict=True)
        return [Gauge(label, each, 2 * each + 1) for label, each in thresholds]

    def stricter(self, factor: float) -> Self:
        thresholds = tuple(min(round(factor * each), HIGHEST) for each in self.decoder.thresholds)
        return replace(self, decoder=replace(self.decoder, thresholds=thresholds))

    def adjusted(self, sensitivities: Mapping[str, int], cool_down_s: float | None) -> Self:
        """The estimate from training goes, as it was of other settings."""
        own = self.decoder.percents
        percents = tuple(sensitivities.get(label, each) for label, each in zip(self.labels, own, strict=True))
        steps = self.decoder.cool_down if cool_down_s is None else round(cool_down_s * self.sensor.rate_hz / self.step)
        decoder = replace(self.decoder, sensitivities=percents if {*percents} != {100} else (), cool_down=steps)
        return replace(self, decoder=decoder, training=replace(self.training, held_out=None))
