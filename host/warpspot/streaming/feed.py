"""What a streaming device gives, whichever way it speaks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypedDict

from warpspot.model.event import Event
from warpspot.recordings.importing.sources import Data
from warpspot.recordings.recording import Floats


class SourceOptions(TypedDict, total=False):
    """The keyword arguments of `record` and `live` that say where samples come from. None stands for the default."""

    port: str | None
    board: str | None
    emulator: str | None
    play: "Data | None"  # recordings for an emulator's sensor
    real_time: bool  # False plays them as fast as the emulator can
    baud: int | None
    channels: Sequence[str] | None  # this and the next two describe a board that only prints numbers
    rate_hz: float | None
    unit: str | None


class Sample(NamedTuple):
    number: int  # counts periods from 0, so lost samples leave a gap
    values: Sequence[float]  # counts; see SampleFormat.scales
    phase: int = 0  # 0 where the board's model is between steps, or between gestures


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Restart:
    """The stream broke off. What follows is a new one, and the board's model has started afresh."""


@dataclass(frozen=True)
class FramesLost:
    """The line lost something that the board had sent."""


@dataclass(frozen=True)
class Button:
    """The button went down or up, ahead of the next sample."""

    held: bool


Item = Sample | Button | Event | Notice | Restart | FramesLost


@dataclass(frozen=True)
class SampleFormat:
    channels: tuple[str, ...]
    units: tuple[str, ...]
    scales: tuple[float, ...]  # units per count
    rate_hz: float
    limits: tuple[float, ...] | None = None  # the sensor's range in units, where it is known
    named: bool = True  # False where the channels' names are only the usual ones for so many columns
    first_samples: Floats | None = None  # of a board that only prints numbers, by which gravity shows their unit


class Feed(Protocol):
    sample_format: SampleFormat

    def __iter__(self) -> Iterator[Item]: ...
