"""The tables of a classifier: how gestures are cut out, their features, and an estimator."""

from itertools import pairwise
from typing import Annotated, Literal, get_args

from msgspec import Meta

from warpspot.model.classifier.forest import Forest
from warpspot.model.schema import MAX_LABELS, Byte, Model, Part, Word, require
from warpspot.model.stages.gate import MOST_SAMPLES, Gate
from warpspot.model.stages.network import Layer, check_layers
from warpspot.model.trace import Stage
from warpspot.recordings.recording import FEWEST_SAMPLES

MAX_FEATURES = 252
BINS = 64

# The paper's order. Its Hilbert mean, which would come before the Hilbert skew, is always 0.
Measure = Literal[
    "mean", "skew", "kurtosis", "correlation", "product", "spectral_energy",
    "hilbert_skew", "hilbert_minimum", "hilbert_maximum", "hilbert_energy",
]  # fmt: skip
MEASURES: tuple[Measure, ...] = get_args(Measure)
TRANSFORMED = MEASURES[6:9]  # these need the whole gesture


class Shape(Part, frozen=True):
    points: Annotated[int, Meta(ge=2, le=32)]  # for each channel
    sensors: tuple[Byte, ...]  # the edges of the groups of channels that share a scale
    floors: tuple[Annotated[int, Meta(ge=0, le=32767)], ...]  # for each group, the size of mere noise

    @property
    def features(self) -> int:
        """The points, then each channel's mean, then the length."""
        return (self.points + 1) * self.sensors[-1] + 1


class Statistic(Part, frozen=True):
    """Its feature is (measure >> shift) - offset, clamped to 16 bits. A negative shift goes left."""

    measure: Measure
    channel: Byte
    shift: Annotated[int, Meta(ge=-8, le=48)]
    offset: Annotated[int, Meta(ge=-(2**31) + 1, lt=2**31)]


class Perceptron(Part, frozen=True, tag="network", tag_field="kind"):
    """It reads the features' high bytes."""

    layers: tuple[Layer, ...]


class Linear(Part, frozen=True, tag="linear", tag_field="kind"):
    """The first label scores 0, and each other bias + weights . high bytes + (weights . low bytes >> 8)."""

    layer: Layer


class Bayes(Part, frozen=True, tag="bayes", tag_field="kind"):
    """A score is bias - sum of min(|feature - mean| * gain >> 16, 2047)^2."""

    means: tuple[tuple[Word, ...], ...]  # by label
    gains: tuple[tuple[Word, ...], ...]
    biases: tuple[Annotated[int, Meta(ge=-(2**30), le=2**30)], ...]


class Classifier(Model, frozen=True, kw_only=True, tag="classifier"):
    task, cadence, has_button = "classify", "event", True

    longest: Annotated[int, Meta(ge=FEWEST_SAMPLES, le=MOST_SAMPLES)]  # later samples of a gesture are ignored
    gate: Gate
    shape: Shape | None
    shifts: tuple[Annotated[int, Meta(ge=0, le=8)], ...]  # by channel; count >> shift is within 4095
    statistics: tuple[Statistic, ...]
    estimator: Perceptron | Linear | Bayes | Forest

    def __post_init__(self) -> None:
        super().__post_init__()
        channels, labels, features = len(self.sensor.channels), self.outputs, self.feature_count
        require(2 <= labels <= MAX_LABELS, f"a classifier has from 2 to {MAX_LABELS} outputs")
        require(len(self.shifts) == channels, "there is not one shift per channel")
        require(0 < features <= MAX_FEATURES, f"a classifier has from 1 to {MAX_FEATURES} features")
        require(all(each.channel < channels for each in self.statistics), "a statistic's channel does not exist")
        if self.shape:
            edges = list(self.shape.sensors)
            require(
                edges == sorted({0, *edges, channels}) and edges[-1] == channels,
                "the shape does not match the channels",
            )
            require(len(self.shape.floors) == len(edges) - 1, "the shape does not have one floor per sensor")
            require(isinstance(self.estimator, Perceptron), "only a network reads a shape")
        match self.estimator:
            case Perceptron(layers):
                check_layers(layers, features, labels)
            case Linear(layer):
                check_layers([layer], features, labels - 1)
            case Bayes(means, gains, biases):
                sizes = len(means), len(gains), len(biases), {*map(len, means + gains)}
                require(
                    sizes == (labels, labels, labels, {features}), "the tables do not match the labels and features"
                )
            case Forest() as forest:
                forest.check(features, labels)

    @property
    def shape_features(self) -> int:
        """They come first."""
        return self.shape.features if self.shape else 0

    @property
    def shape_scratch(self) -> int:
        """The shape's features for its largest sensor."""
        return (
            self.shape.points * max(last - first for first, last in pairwise(self.shape.sensors)) if self.shape else 0
        )

    @property
    def estimator_kind(self) -> str:
        return str(self.estimator.__struct_config__.tag)

    @property
    def feature_count(self) -> int:
        return self.shape_features + len(self.statistics)

    @property
    def keeps_samples(self) -> bool:
        return any(each.measure in TRANSFORMED for each in self.statistics)

    @property
    def description(self) -> str:
        features = [(self.shape_features, "features of the shape"), (len(self.statistics), "statistics")]
        used = " and ".join(f"{count} {what}" for count, what in features if count)
        return f"Classifies by {self.estimator_kind}, from {used}" + ", while the button is held" * self.needs_button

    @property
    def outputs(self) -> int:
        return len(self.labels) + self.gate.rejects

    @property
    def latency(self) -> int:
        return max(0, self.gate.patience - self.gate.linger)

    @property
    def needs_button(self) -> bool:
        return not self.gate.enabled

    @property
    def memory(self) -> int:
        return self.longest + self.gate.patience + (16 << self.gate.smoothing)

    @property
    def stages(self) -> list[Stage]:
        names = [repr(channel.name) for channel in self.sensor.channels]
        points = [
            f"point {point} of {name}" for name in names for point in range(self.shape.points if self.shape else 0)
        ]
        return [
            Stage("shape", "u1", [*points, *(f"pose of {name}" for name in names), "length"] if points else []),
            Stage("statistics", "<u2", [f"{each.measure} of {names[each.channel]}" for each in self.statistics]),
            Stage("scores", "<i4", [f"score of {label!r}" for label in [*self.labels, None][: self.outputs]]),
        ]
