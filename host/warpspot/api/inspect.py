"""`inspect`: what was read, and what may hurt training."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from warpspot.errors import DataError
from warpspot.evaluation.doubts import clipped_channels, doubts, gaps
from warpspot.files import PathLike
from warpspot.model.contract import chosen_channels
from warpspot.model.gravity import check_gravity, check_stated_units, measure_gravity
from warpspot.model.schema import Channel, Contract
from warpspot.progress import OnProgress
from warpspot.recordings.importing.sources import Data, Rate, Unit, read
from warpspot.recordings.impossible import without_impossible_values
from warpspot.recordings.native import write_native
from warpspot.recordings.recording import Recording
from warpspot.results import Result, command, warn


@dataclass(frozen=True)
class RecordingSummary:
    path: str
    samples: int
    rate_hz: float | None
    channels: list[str]
    units: list[str]
    label: str | None
    subject: str | None
    gestures: int
    gaps: int
    missing_values: int
    impossible_values: int  # among those
    clipped_channels: list[str]
    held_out: bool  # in an export's own test split
    labels_from: str
    columns: Mapping[str, str]  # what each was taken for
    skipped: Mapping[str, int]  # lines of its file, by the reason


@dataclass(frozen=True)
class Inspection(Result):
    recordings: list[RecordingSummary]
    classes: dict[str, int]  # examples of each gesture


@command
def inspect(
    data: Data,
    output: PathLike | None = None,
    *,
    rate_hz: Rate = None,
    unit: Unit = None,
    progress: OnProgress | None = None,
) -> Inspection:
    """Read recordings and say what they hold. With `output`, also write them into that folder as native CSV."""
    recordings = read(data, rate_hz=rate_hz, unit=unit)
    if output is not None:
        write_native(recordings, Path(output))
    cleaned = without_impossible_values(recordings)
    warn(*doubts(cleaned, chosen_channels(cleaned, None), were_chosen=False), *_refusals(cleaned))
    classes = Counter(gesture.label for recording in recordings for gesture in recording.gestures)
    return Inspection(list(map(_summary, recordings, cleaned)), dict(sorted(classes.items())))


def _summary(recording: Recording, cleaned: Recording) -> RecordingSummary:
    missing, unusable = (int(np.isnan(each.samples).sum()) for each in (recording, cleaned))
    return RecordingSummary(
        recording.path,
        len(recording),
        recording.rate_hz,
        list(recording.channels),
        list(recording.units),
        recording.label,
        recording.subject,
        len(recording.gestures),
        gaps(recording),
        unusable,
        unusable - missing,
        clipped_channels(cleaned),
        recording.held_out,
        recording.notes.labels,
        recording.notes.columns,
        recording.notes.skipped,
    )


def _refusals(recordings: Sequence[Recording]) -> Iterator[str]:
    """What training would refuse, and what no sensor could give."""
    first = recordings[0]
    channels = tuple(Channel(name, unit, 1, 1, 0) for name, unit in zip(first.channels, first.units, strict=True))
    contract = Contract(1, channels, measure_gravity(recordings, channels))
    try:
        check_stated_units(recordings, channels)
        if contract.gravity == 0:
            yield "gravity was removed from the acceleration, so a model from it does not suit a raw sensor"
        check_gravity(recordings, contract, training=True)
    except DataError as error:
        yield str(error)
