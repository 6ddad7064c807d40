"""What a search over several objectives found, and what a user may choose from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from warpspot.evaluation.metrics import Metrics
from warpspot.results import Result


@dataclass(frozen=True)
class TradeOff:
    number: int
    chosen: bool
    f1: float  # on the data that the search saw
    channels: list[str]
    points: int
    cells: int
    likeness: float
    criterion: float
    entropy: float


@dataclass(frozen=True)
class TradeOffs(Result):
    criterion: str
    gestures: dict[str, list[TradeOff]]  # by falling F1
    unused_channels: list[str]  # by the chosen members


@dataclass(frozen=True)
class Choice:
    members: Mapping[str, int]
    channels: Sequence[str] | None
    most_channels: int | None
    board: str | None


@dataclass(frozen=True)
class Kept:
    channels: float
    reduction: float  # the share of the channels that was dropped
    points: float
    template_symbols: float  # the points that the template uses
    searched_f1: float  # on the data that the search saw


@dataclass(frozen=True)
class Selection:
    gestures: dict[str, Kept]
    mean: Kept
    union_channels: float  # that some gesture uses
    union_reduction: float


@dataclass(frozen=True)
class SearchMetrics(Metrics):
    selection: Selection
    per_sample_fusion: Metrics | None  # with the paper's settings; no device could give these answers in time
