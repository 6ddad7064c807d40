"""`report`: one HTML file about a model, and about how it does on recordings."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from warpspot.api.summarise import ModelSummary, summarise
from warpspot.errors import OutputError, refuse_unused
from warpspot.evaluation.folds import for_scoring
from warpspot.evaluation.metrics import outcomes
from warpspot.files import PathLike, write_atomically
from warpspot.model.file import ModelSource, load_model
from warpspot.model.gravity import check_gravity
from warpspot.model.kinds import explain
from warpspot.model.schema import Model
from warpspot.progress import OnProgress
from warpspot.recordings.examples import fingerprints
from warpspot.recordings.importing.sources import Data, Rate, Unit, is_empty, read
from warpspot.recordings.labels import spelt_alike
from warpspot.recordings.recording import Recording
from warpspot.report.drawing import render
from warpspot.report.gestures import cards
from warpspot.report.scores import scores
from warpspot.report.stream import rows
from warpspot.results import Result, command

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
    rate_hz: Rate = None,
    unit: Unit = None,
    progress: OnProgress | None = None,
) -> Report:
    """With `measure`, the cost comes from a build and a run on the board's emulator, instead of the estimate."""
    path, loaded = Path(output), load_model(model)
    if path.is_dir() or (path.exists() and path.stat().st_size and b"<title>warpspot: " not in path.read_bytes()[:400]):
        raise OutputError(f"{path} exists and is not a report; choose another name")
    if is_empty(data):
        refuse_unused("without recordings", measure=measure, rate_hz=rate_hz, unit=unit)
    recordings = [] if is_empty(data) else read(data, rate_hz=rate_hz, unit=unit)
    recordings = spelt_alike(for_scoring(recordings), loaded.labels)
    check_gravity(recordings, loaded.sensor, training=False)
    summary, results, marks = summarise(loaded), outcomes(loaded, recordings), fingerprints(recordings)
    scored = scores(loaded, results) if marks else None
    strips, complete = rows(loaded, results) if results else ([], True)
    trained_on, explanation = loaded.training.fingerprints, explain(loaded)
    known = {trained_on[at : at + 4] for at in range(0, len(trained_on), 4)}
    page = render(
        "page.html.j2",
        title="model" if isinstance(model, Model) else Path(model).name,
        model=loaded,
        summary=summary,
        scores=scored,
        examples=len(marks),
        seen=sum(each in known for each in marks),
        curve=[
            (own.false_alarms_per_hour, own.recall, factor == 1, f"thresholds times {factor}")
            for factor, own in (scored.curve if scored else ())
        ],
        cards=cards(loaded, recordings, explanation.learned),
        costs=_costs(loaded, summary, recordings if measure else []),
        fronts=explanation.fronts,
        channel_use=zip(summary.channels, explanation.channel_shares, strict=True),
        rows=strips,
        complete=complete,
    )
    write_atomically(path, page)
    return Report(path, len(page))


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
