"""`reproduce spotting`: Table 2 of Otis and Vandewynckel (2021), from OPPORTUNITY's drill runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from warpspot.errors import DataError
from warpspot.evaluation.folds import in_folds
from warpspot.files import PathLike
from warpspot.progress import OnProgress
from warpspot.recordings.importing.formats.opportunity import PAPER_CHANNELS
from warpspot.recordings.importing.sources import read
from warpspot.recordings.recording import Recording
from warpspot.results import Result, command
from warpspot.training.methods import trainer_for
from warpspot.training.options import Search, TrainingOptions
from warpspot.training.trade_offs import SearchMetrics
from warpspot.workers import Workers


@dataclass(frozen=True)
class Figures:
    f_w: float
    f_w_no_null: float
    kappa: float
    channels: float  # per gesture
    points: float


_PUBLISHED = {
    "ameva": {
        "S1": Figures(0.84, 0.83, 0.81, 25.60, 5.73),
        "S2": Figures(0.82, 0.81, 0.79, 26.33, 5.99),
        "S3": Figures(0.89, 0.87, 0.85, 24.61, 6.28),
        "S4": Figures(0.85, 0.83, 0.81, 24.99, 5.66),
    },
    "ur-caim": {
        "S1": Figures(0.90, 0.91, 0.88, 10.47, 20.75),
        "S2": Figures(0.89, 0.90, 0.87, 9.73, 23.91),
        "S3": Figures(0.93, 0.93, 0.91, 6.68, 21.14),
        "S4": Figures(0.87, 0.87, 0.84, 9.61, 24.36),
    },
}


@dataclass(frozen=True)
class SubjectRow:
    subject: str
    criterion: str
    measured: Figures
    published: Figures | None


@dataclass(frozen=True)
class SpottingTable(Result):
    rows: list[SubjectRow]


@command
def reproduce_spotting(
    data: Sequence[PathLike],
    *,
    evaluations: int | None = None,
    seed: int = 0,
    workers: Workers = Workers(),
    progress: OnProgress | None = None,
) -> SpottingTable:
    """`data` names drill runs, such as S1-Drill.dat, or folders that hold them."""
    paths = [
        path for each in map(Path, data) for path in (sorted(each.rglob("*-Drill.dat")) if each.is_dir() else [each])
    ]
    if not paths:
        raise DataError(f"{', '.join(map(str, data))} holds no drill run, such as S1-Drill.dat")
    runs = [_filled(recording) for recording in read(paths)]
    options, rows = TrainingOptions(board="native", seed=seed, channels=PAPER_CHANNELS, workers=workers), []
    for criterion, published in _PUBLISHED.items():
        search = Search(criterion, paper=True, evaluations=evaluations)
        trainer = trainer_for(options | {"method": "mofsd", "search": search})
        for run, result in zip(runs, trainer.cross_validate([in_folds([run], 5) for run in runs]), strict=True):
            assert isinstance(result, SearchMetrics)
            assert result.per_sample_fusion
            fused, kept, subject = result.per_sample_fusion, result.selection.mean, run.subject or run.path
            measured = Figures(fused.f_w, fused.f_w_no_null, fused.kappa, kept.channels, kept.points)
            rows.append(SubjectRow(subject, criterion, measured, published.get(subject)))
    return SpottingTable(rows)


def _filled(recording: Recording) -> Recording:
    """A missing value repeats the last one."""
    if not recording.gestures:
        raise DataError(f"{recording.path} has no labelled gesture")
    return replace(recording, samples=pd.DataFrame(recording.samples).ffill().bfill().to_numpy())
