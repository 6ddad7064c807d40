"""The commands under `reproduce`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import warpspot
from warpspot.cli import options, text
from warpspot.cli.commands import command_of
from warpspot.cli.output import show

commands = typer.Typer()
command = command_of(commands)


@command
def spotting(
    data: Annotated[list[Path], Argument(metavar="DATA...", help="OPPORTUNITY's drill runs, or their folder.")],
    workers: options.Workers,
    evaluations: options.Evaluations = None,
    seed: options.Seed = None,
    json: options.Json = False,
) -> None:
    """Table 2 of Otis and Vandewynckel (2021)."""
    show(
        warpspot.reproduce_spotting(data, evaluations=evaluations, seed=seed or 0, **workers), json, text.spotting_table
    )


@command
def classifiers(
    workers: options.Workers,
    data: Annotated[list[Path] | None, Argument(metavar="[DATA...]", help="A set each.  [default: uwave sony]")] = None,
    method: Annotated[list[str] | None, Option(metavar="NAME", help="May be repeated.  [default: all seven]")] = None,
    seed: options.Seed = None,
    json: options.Json = False,
) -> None:
    """Table V of Krishna et al. (2018)."""
    table = warpspot.reproduce_classifiers(data or (), methods=method or (), seed=seed or 0, **workers)
    show(table, json, text.classifier_table)
