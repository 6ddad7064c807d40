"""The commands that make and judge models. Each calls the public function of its name."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import warpspot
from warpspot.cli import options, text
from warpspot.cli.commands import command_of
from warpspot.cli.output import show

commands = typer.Typer()
command = command_of(commands)


@command
def inspect(
    *,
    data: options.Data,
    output: Annotated[Path | None, Option("--output", "-o", metavar="DIR", help="Also write native CSV here.")] = None,
    reading: options.Reading,
    json: options.Json = False,
) -> None:
    """Show what recordings hold, and what may hurt training."""
    show(warpspot.inspect(data, output, **reading), json, text.inspection)


@command
def train(data: options.Data, output: options.NewModel, training: options.Training, json: options.Json = False) -> None:
    """Train a model that fits a board."""
    show(warpspot.summarise(warpspot.train(data, output, **training)), json, text.model_summary)


@command
def evaluate(
    *,
    data: options.OptionalData = None,
    model: Annotated[Path | None, Option(help="Score this model instead of cross-validating.")] = None,
    folds: Annotated[int | None, Option(metavar="N", help="[default: 5 to spot, 4 to classify]")] = None,
    mode: Annotated[
        str | None,
        Option(
            metavar="NAME", help="Hold out people, days, files, mixed, user-dependent, user-independent or test-split."
        ),
    ] = None,
    axes: options.Axes = None,
    training: options.Training,
    json: options.Json = False,
) -> None:
    """Cross-validate training, or score a model on held-out data."""
    show(
        warpspot.evaluate(data or (), model=model, folds=folds, mode=mode, axes=axes, **training), json, text.assessment
    )


@command
def predict(
    model: options.ModelFile,
    data: options.Data,
    reading: options.Reading,
    axes: options.Axes = None,
    json: options.Json = False,
) -> None:
    """List the gestures that a model finds in recordings."""
    show(warpspot.predict(model, data, axes=axes, **reading), json, text.prediction)


@command
def report(
    *,
    model: options.ModelFile,
    data: options.OptionalData = None,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE")] = Path("report.html"),
    measure: Annotated[bool, Option("--measure", help="Measure the cost on an emulator, not by estimate.")] = False,
    axes: options.Axes = None,
    reading: options.Reading,
    json: options.Json = False,
) -> None:
    """Write one HTML page about a model, and how it does on recordings."""
    show(warpspot.report(model, data or (), output, measure=measure, axes=axes, **reading), json, text.report)


@command
def adjust(
    model: options.ModelFile,
    output: options.NewModel,
    sensitivity: Annotated[
        list[str] | None,
        Option(metavar="[LABEL=]PERCENT", help="100 is as trained, more fires sooner, and 0 is off; may be repeated."),
    ] = None,
    cool_down: Annotated[float | None, Option(metavar="S", help="No gesture begins this soon after an event.")] = None,
    json: options.Json = False,
) -> None:
    """Make a spotter fire more or less readily, without training again."""
    percents = options.by_name("--sensitivity", sensitivity, float)
    adjusted = warpspot.adjust(model, output, sensitivity=percents, cool_down_s=cool_down)
    show(warpspot.summarise(adjusted), json, text.model_summary)


@command
def front(
    model: options.ModelFile,
    everything: Annotated[bool, Option("--all", help="Not only the best for each number of channels.")] = False,
    json: options.Json = False,
) -> None:
    """List the trade-offs that a mofsd search found."""
    show(warpspot.front(model), json, lambda result: text.trade_offs(result, everything))


@command
def choose(
    model: options.ModelFile,
    output: options.NewModel,
    member: Annotated[list[str] | None, Option(metavar="LABEL=N", help="Take this member; may be repeated.")] = None,
    channels: Annotated[str | None, Option(metavar="A,B,C", help="Keep to these channels.")] = None,
    most_channels: Annotated[int | None, Option(min=1, metavar="N", help="For each gesture.")] = None,
    board: options.Board = None,
    json: options.Json = False,
) -> None:
    """Make a model from other trade-offs of a mofsd search."""
    members, names = options.by_name("--member", member, int), options.listed(channels)
    chosen = warpspot.choose(model, output, members=members, channels=names, most_channels=most_channels, board=board)
    show(warpspot.summarise(chosen), json, text.model_summary)
