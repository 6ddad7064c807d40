"""`report`: one HTML file about a model, and about how it does on recordings."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpspot.api.summarise import ModelSummary, summarise
from warpspot.errors import OutputError, refuse_unused
from warpspot.evaluation.folds import for_scoring
from warpspot.evaluation.outcomes import outcomes
from warpspot.evaluation.suiting import seen_in_training, suited, with_known_labels
from warpspot.files import PathLike, check_writable, write_atomically
from warpspot.model.file import ModelSource, load_model
from warpspot.model.kinds import explain
from warpspot.model.schema import Model
from warpspot.progress import OnProgress
from warpspot.recordings.importing.sources import Data, Rate, Unit, is_empty, read
from warpspot.recordings.recording import Recording
from warpspot.report.drawing import render
from warpspot.report.gestures import cards
from warpspot.report.scores import scores
from warpspot.report.stream import rows
from warpspot.results import Result, command, warn

_MEASURED_SAMPLES = 3000


@dataclass(frozen=True)
class Report(Result):
    path: Path
    bytes: int


@command
def report(
    model: ModelSource,
    data: Data = (),
    output: PathLike = "report.html",
    *,
    measure: bool = False,
    axes: str | None = None,
    rate_hz: Rate = None,
    unit: Unit = None,
    progress: OnProgress | None = None,
) -> Report:
    """With `measure`, the cost comes from a build and a run on the board's emulator, instead of the estimate."""
    path, loaded = Path(output), load_model(model)
    check_writable(path)
    if path.exists() and path.stat().st_size and not _is_report(path):
        raise OutputError(f"{path} exists and is not a report; choose another name")
    if is_empty(data):
        refuse_unused("without recordings", measure=measure, axes=axes, rate_hz=rate_hz, unit=unit)
    given = [] if is_empty(data) else for_scoring(read(data, rate_hz=rate_hz, unit=unit))
    recordings, unlabelled = with_known_labels(suited(given, loaded, axes), loaded)
    warn(*(f"{each.path} has no label that the model knows, so it is not scored" for each in unlabelled[:5]))
    results, unscored = (outcomes(loaded, each) if each else [] for each in (recordings, unlabelled))
    scored = scores(loaded, recordings, results) if any(each.gestures for each in recordings) else None
    strips, complete = rows(loaded, results, unscored) if given else ([], True)
    summary, explanation = summarise(loaded), explain(loaded)
    page = render(
        "page.html.j2",
        title="model" if isinstance(model, Model) else Path(model).name,
        model=loaded,
        summary=summary,
        scores=scored,
        examples=sum(len(each.gestures) for each in recordings),
        seen=seen_in_training(given, loaded),
        curve=[
            (own.false_alarms_per_hour, own.recall, factor == 1, f"thresholds times {factor}")
            for factor, own in (scored.curve if scored else ())
        ],
        cards=cards(loaded, recordings, explanation.learned),
        costs=_costs(loaded, summary, [*recordings, *unlabelled] if measure else []),
        fronts=explanation.fronts,
        channel_use=zip(summary.channels, explanation.channel_shares, strict=True),
        rows=strips,
        complete=complete,
    )
    write_atomically(path, page)
    return Report(path, len(page))


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(
            re.match(rb"\s*<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n(<meta .*\n)+<title>warpspot: ", file.read(400))
        )


def _costs(model: Model, summary: ModelSummary, recordings: Sequence[Recording]) -> list[tuple[str, int, int, str]]:
    measured: list[int | None] = [None] * 3
    if recordings:
        from warpspot.api.verify import verify

        with tempfile.TemporaryDirectory(prefix="warpspot-") as folder:
            run = verify(
                model, [each.cut(0, _MEASURED_SAMPLES) for each in recordings[:: len(recordings) // 10 + 1]], folder
            )
        measured = [run.flash_bytes, run.ram_bytes, run.cycles_per_sample.max if run.cycles_per_sample else None]
    names = ("flash, bytes", "RAM, bytes", "worst sample, cycles")
    return [
        (name, own or estimated, limit, "measured on an emulator" if own else "estimated")
        for name, own, estimated, limit in zip(
            names, measured, vars(summary.estimated).values(), vars(summary.available).values(), strict=True
        )
    ]
