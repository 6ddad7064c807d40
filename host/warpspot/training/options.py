"""What a user may ask of training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, cast

from warpspot.errors import WarpspotError, refuse_unknown
from warpspot.files import PathLike
from warpspot.recordings.importing.sources import Data, Rate, Unit, read
from warpspot.recordings.recording import Recording
from warpspot.workers import Workers


@dataclass(frozen=True)
class Wishes:
    """For the default spotter."""

    false_alarms_per_hour: float | None = None  # by default 2
    max_delay_s: float | None = None  # from a gesture's end to its event; at most 0.7 by default
    turns_about: str | None = None  # "x", "y", "z" or "any": the sensor may be held at any angle about this axis

    def __post_init__(self) -> None:
        if not (self.false_alarms_per_hour or 0) >= 0:
            raise WarpspotError("`false_alarms_per_hour` must not be negative")
        if self.max_delay_s is not None and not 0 < self.max_delay_s < 3600:
            raise WarpspotError("`max_delay_s` must be above 0")
        if self.turns_about not in (None, "x", "y", "z", "any"):
            raise WarpspotError(f"`turns_about` takes x, y, z or any; not {self.turns_about!r}")


@dataclass(frozen=True)
class Search:
    """For the `mofsd` method."""

    criterion: str | None = None  # "ur-caim", the default, or "ameva"
    paper: bool = False  # the paper's settings, instead of those that generalised best
    evaluations: int | None = None  # for each gesture
    checkpoint: PathLike | None = None  # a folder; by default beside the model, or else in the user's cache


class TrainingOptions(TypedDict, total=False):
    """The keyword arguments of `train` and `evaluate`. None stands for the default."""

    task: str | None  # "spot" or "classify"
    method: str | Any | None  # a name, or a scikit-learn classifier that was fitted on `GestureFeatures`
    board: str | None
    seed: int | None
    channels: Sequence[str] | None
    background: "Data | None"
    rate_hz: Rate
    unit: Unit
    model_rate_hz: float | None  # at which the device samples; by default that of the recordings
    wishes: Wishes | None
    search: Search | None
    gate: bool | None  # to classify: whether motion cuts gestures out too; by default, if that works on the data
    workers: Workers | None


READING = ("background", "rate_hz", "unit")  # these apply even where nothing is trained


def read_data(data: Data, options: TrainingOptions) -> list[Recording]:
    refuse_unknown(options, TrainingOptions.__annotations__)
    background = () if options.get("background") is None else options["background"]
    return read(data, background=cast(Data, background), rate_hz=options.get("rate_hz"), unit=options.get("unit"))


def flattened(options: TrainingOptions, *names: str) -> dict[str, object]:
    """These options, with the fields of those that belong together in their place."""
    given = {name: own for name, own in options.items() if name in names}
    groups = {name: vars(own) for name, own in given.items() if isinstance(own, Wishes | Search | Workers)}
    given = {name: str(own) if own is False else own for name, own in given.items()}  # on its own, False is a choice
    return {name: own for key, value in given.items() for name, own in groups.get(key, {key: value}).items()}
