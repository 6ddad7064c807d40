"""What every model has. One that exists has been checked: no input can overflow it."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

import msgspec
from msgspec import Meta, Struct

from warpspot.errors import ModelError
from warpspot.model.trace import Stage

FORMAT_VERSION = 2  # which only adds fields that have defaults, so that version 1 reads as it is
MAX_CHANNELS = 96
MAX_LABELS = 64

Byte = Annotated[int, Meta(ge=0, le=255)]
Word = Annotated[int, Meta(ge=0, lt=2**16)]
Text = Annotated[str, Meta(min_length=1, max_length=200)]
Positive = Annotated[float, Meta(ge=1e-30, le=1e30)]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """A piece of the model file."""


class Channel(Part, frozen=True):
    name: Text
    unit: str  # "" where the recordings did not say
    scale: Positive  # units per count
    range: Positive  # the sensor must measure from -range to +range units
    rest: Annotated[
        float, Meta(ge=-1e30, le=1e30)
    ]  # the usual value as a gesture begins, which shows where gravity points


class Contract(Part, frozen=True, omit_defaults=True):
    """What the model expects of a sensor: one int16 count per channel, `rate_hz` times a second."""

    rate_hz: Annotated[float, Meta(ge=1, le=20_000)]
    channels: Annotated[tuple[Channel, ...], Meta(min_length=1, max_length=MAX_CHANNELS)]
    gravity: Annotated[float, Meta(ge=0, le=1e30)] | None = (
        None  # as the first accelerometer reads it; 0 if it was removed
    )

    def only(self, indices: Sequence[int]) -> "Contract":
        """With these channels. Gravity was measured on certain axes, so its size goes unless all stay."""
        known = len(indices) == len(self.channels) or not self.gravity
        return Contract(self.rate_hz, tuple(self.channels[index] for index in indices), self.gravity if known else None)


class Estimate(Part, frozen=True, omit_defaults=True):
    """The score on a part of the data that a trial run of its training did not see."""

    examples: int
    seconds: float
    recall: float
    false_alarms_per_hour: float
    median_delay_s: float | None
    basis: str = ""  # what was held out, and from how many people
    button_accuracy: float | None = None


class Option(Part, frozen=True):
    """A design that was tried, with its accuracy in validation and its estimated cost."""

    name: str
    accuracy: float
    flash_bytes: int
    ram_bytes: int
    cycles: int
    chosen: bool


class Training(Part, frozen=True, omit_defaults=True):
    """How the model was made. Nothing here changes its answers."""

    method: str
    board: str
    seed: int
    examples: tuple[int, ...]  # per label
    advice: tuple[str, ...] = ()
    held_out: Estimate | None = None
    options: tuple[Option, ...] = ()
    fingerprints: bytes = b""  # four for each example, so that a report can say what is held-out


class Gauge(NamedTuple):
    """How to show one of a model's scores."""

    label: str
    threshold: int
    perfect: int


class Model(Part, frozen=True, kw_only=True, tag_field="kind"):
    """Each kind adds its tables, and what follows from them. kinds.py finds the rest."""

    task: ClassVar[str] = "spot"
    cadence: ClassVar[Literal["step", "event"]] = "step"  # what a trace has a row for
    has_button: ClassVar[bool] = False  # which can cut gestures out
    c_name: ClassVar[str] = "gestures"  # the prefix of its C, where no file names it
    unhashed: ClassVar[tuple[str, ...]] = ("version", "training")  # the fields that change no answer

    format: Literal["warpspot-model"] = "warpspot-model"
    version: int = FORMAT_VERSION
    labels: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=MAX_LABELS)]
    sensor: Contract
    training: Training

    def __post_init__(self) -> None:
        require(len(set(self.labels)) == len(self.labels), "two labels are the same")

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def description(self) -> str:
        raise NotImplementedError

    @property
    def step(self) -> int:
        """The samples that it takes at a time."""
        return 1

    @property
    def latency(self) -> int:
        """The samples from an event's end until it is announced, where the stream goes on."""
        return 0

    @property
    def needs_button(self) -> bool:
        """Whether it has no events without one."""
        return False

    @property
    def memory(self) -> int:
        """About how many samples it takes to forget the past."""
        return 0

    @property
    def stages(self) -> list[Stage]:
        return []

    @property
    def gauges(self) -> list[Gauge]:
        """One for each column of the stage `scores`, where they have thresholds."""
        return []

    def stricter(self, factor: float) -> Self:
        """With the thresholds of its gauges raised by about this factor."""
        return self

    def adjusted(self, sensitivities: Mapping[str, int], cool_down_s: float | None) -> Self:
        raise ModelError('only a spotter from `method="auto"` has sensitivities and a cool-down')

    @property
    def hash(self) -> str:
        """Sixteen hexadecimal digits that identify the model's behaviour."""
        parts = [getattr(self, name) for name in self.__struct_fields__ if name not in self.unhashed]
        return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]

    def checked(self) -> Self:
        """The model with each field's range checked too, as loading it would."""
        try:
            return msgspec.json.decode(msgspec.json.encode(self), type=type(self))
        except msgspec.ValidationError as error:
            raise ModelError(f"the model is out of range: {error}") from None


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise ModelError(fault)
