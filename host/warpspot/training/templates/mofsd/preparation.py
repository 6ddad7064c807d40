"""From recordings to a search for each gesture."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from warpspot.errors import DataError
from warpspot.evaluation.folds import split
from warpspot.hardware.boards import Board
from warpspot.model.arrays import Bytes
from warpspot.model.schema import Contract, Training
from warpspot.model.stages.decimator import Decimator, step_sums, to_levels
from warpspot.model.templates.schema import Templates
from warpspot.recordings.recording import Gesture, Indices, Recording
from warpspot.training.scaling import fit_scalings, min_max_scalings
from warpspot.training.templates.mofsd.problem import LabelledSteps, SearchJob
from warpspot.training.templates.mofsd.protocol import Protocol
from warpspot.training.templates.sizing import outline
from warpspot.training.templates.training_stream import TrainingStream, join

Labelled = tuple[Bytes, Indices]  # levels, and rows of label, start and end


@dataclass(frozen=True, eq=False)
class PreparedSet:
    """One training set, cut to the board's rate and ready to be searched."""

    blank: Templates
    parts: list[Labelled]  # Z1, Z2 and Z3, or the whole stream
    jobs: list[SearchJob]


def prepare(
    recordings: Sequence[Recording], sensor: Contract, board: Board, seed: int, protocol: Protocol, criterion: str
) -> PreparedSet:
    stream, advice = _without_constant_channels(join(recordings, sensor, np.random.default_rng(seed)), recordings)
    blank = outline(
        stream, board, Training("mofsd", board.name, seed, stream.examples, advice=advice), protocol.demands
    )
    factor = blank.decimator.factor
    sums, gestures = step_sums(stream.counts, factor), stream.in_steps(factor)
    inside = np.concatenate([np.arange(start, end) for _, start, end in gestures])
    scalings = min_max_scalings(sums) if protocol.min_max else fit_scalings(sums[inside], stream.sensor)
    blank = replace(blank, decimator=Decimator(factor, scalings))
    parts = _parts(to_levels(sums, blank.decimator), gestures, protocol.shares)

    jobs = []
    for spotter, label in zip(blank.spotters, stream.labels, strict=True):
        own = tuple(LabelledSteps(levels, rows[rows[:, 0] == spotter.label, 1:]) for levels, rows in parts)
        if len(own[0].spans) < 2 or not all(len(each.spans) for each in own):
            raise DataError(
                f"{label!r} has {stream.examples[spotter.label]} examples, too few to give the paper's three parts "
                "70, 15 and 15 % of them; record at least seven, or leave out `paper`"
            )
        lengths = np.diff(own[0].spans)
        if not ((lengths > 0) & (lengths <= len(spotter.template))).any():
            raise DataError(f"the first examples of {label!r} are all far longer than the last; check its labels")
        jobs.append(SearchJob(repr(label), own, spotter, protocol, criterion, (seed, spotter.label)))
    return PreparedSet(blank, parts, jobs)


def _without_constant_channels(
    stream: TrainingStream, recordings: Sequence[Recording]
) -> tuple[TrainingStream, tuple[str, ...]]:
    varies, channels = np.ptp(stream.counts, axis=0) != 0, stream.sensor.channels
    source = recordings[0].path + " and the other recordings" * (len({each.path for each in recordings}) > 1)
    sensor = stream.sensor.only(np.flatnonzero(varies).tolist())
    advice = tuple(
        f"{channels[index].name!r} is constant in {Path(source).name}, so it was left out"
        for index in np.flatnonzero(~varies)
    )
    return TrainingStream(sensor, stream.labels, stream.counts[:, varies], stream.gestures), advice


def _parts(levels: Bytes, gestures: Indices, shares: Sequence[float]) -> list[Labelled]:
    """Each part gets its share of every gesture's examples, cut midway between gestures."""
    labelled = tuple(Gesture(str(label), start, end) for label, start, end in gestures.tolist())
    parts = []
    for pieces in split([Recording("", (), (), levels.astype(float), None, gestures=labelled)], shares):
        offsets = np.cumsum([0, *map(len, pieces)])
        rows = [
            (int(label), offset + start, offset + end)
            for piece, offset in zip(pieces, offsets, strict=False)
            for label, start, end in piece.gestures
        ]
        steps = np.vstack([levels[:0], *(piece.samples for piece in pieces)])
        parts.append((steps.astype(np.uint8), np.array(rows, np.int64).reshape(-1, 3)))
    return parts
