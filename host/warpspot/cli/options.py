"""The options that commands share. One that is not given stays None, so that the API knows and has the default."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, BadParameter, Option

import warpspot

Value = TypeVar("Value")
Keywords = dict[str, Any]

_BOARDS = "uno, mega2560, nucleo_f401re, disco_f407vg, pi_zero or native."
_UNITS = "For columns that state none: g, mg, m/s2, deg/s or rad/s, or 'g,deg/s'"
_METHODS = (
    "auto; to spot also wlcss or mofsd; to classify also extra-trees, random-forest, gradient-boosting, bagging, "
    "decision-tree, naive-bayes or ridge.  [default: auto]"
)

Data = Annotated[list[Path], Argument(metavar="DATA...", help="Files, folders or zips of recordings.")]
OptionalData = Annotated[list[Path] | None, Argument(metavar="[DATA...]", help="Files, folders or zips of recordings.")]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file from `train`.")]
NewModel = Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")]
Axes = Annotated[str | None, Option(help="The data's axes for the model's x, y and z, such as -y,x,z.")]
Board = Annotated[str | None, Option(metavar="NAME", help=f"{_BOARDS}  [default: the model's own, or else uno]")]
Emulator = Annotated[str | None, Option(metavar="NAME", help="simavr, qemu or renode.  [default: the board's first]")]
Evaluations = Annotated[int | None, Option(metavar="N", help="For mofsd: candidates to try for each gesture.")]
Folder = Annotated[Path | None, Option("--output", "-o", metavar="DIR", help="[default: a folder in generated/]")]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Name = Annotated[str | None, Option(help="The prefix of the model's C names.  [default: the model file's name]")]
Port = Annotated[str | None, Option(help="A serial port, a pyserial URL, or ssh://user@host for a Pi.")]
Seconds = Annotated[float | None, Option(min=0.001, metavar="S", help="Stop after this long.")]
Seed = Annotated[
    int | None, Option(min=0, max=2**32 - 1, help="On one computer, the same data and seed give the same model.")
]


def _reading(
    rate: Annotated[
        list[str] | None, Option(metavar="[PATH=]HZ", help="The rate of data that does not state it; may be repeated.")
    ] = None,
    unit: Annotated[list[str] | None, Option(metavar="[PATH=]UNIT", help=f"{_UNITS}; may be repeated.")] = None,
) -> Keywords:
    return {"rate_hz": by_name("--rate", rate, float), "unit": by_name("--unit", unit, str)}


def _workers(
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Processes.  [default: one for each core]")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster instead.")] = None,
) -> Keywords:
    return {"workers": warpspot.Workers(jobs, scheduler)}


Reading = Annotated[Keywords, _reading]
Workers = Annotated[Keywords, _workers]


def _training(
    *,
    task: Annotated[
        str | None, Option(metavar="NAME", help="spot gestures in a stream, or classify cut-out ones.  [default: spot]")
    ] = None,
    method: Annotated[str | None, Option(metavar="NAME", help=_METHODS)] = None,
    board: Board = None,
    seed: Seed = None,
    channels: Annotated[str | None, Option(metavar="A,B,C", help="The columns to use; * stands for any text.")] = None,
    background: Annotated[
        list[Path] | None, Option(metavar="DATA", help="Motion with no gesture; may be repeated.")
    ] = None,
    reading: Reading,
    model_rate: Annotated[
        float | None, Option(metavar="HZ", help="The rate at which the device samples.  [default: from the data]")
    ] = None,
    false_alarms: Annotated[
        float | None, Option(metavar="N", help="For auto spotting: how many an hour to aim at.  [default: 2]")
    ] = None,
    max_delay: Annotated[
        float | None, Option(metavar="S", help="For auto spotting: from a gesture's end to its event.  [default: 0.7]")
    ] = None,
    turns_about: Annotated[
        str | None, Option(metavar="AXIS", help="For auto spotting: x, y, z or any, if it is held at any angle.")
    ] = None,
    criterion: Annotated[str | None, Option(metavar="NAME", help="For mofsd: ur-caim, the default, or ameva.")] = None,
    paper: Annotated[bool, Option("--paper", help="For mofsd: the paper's settings.")] = False,
    evaluations: Evaluations = None,
    checkpoint: Annotated[Path | None, Option(metavar="DIR", help="For mofsd: keeps an unfinished search.")] = None,
    gate: Annotated[
        bool | None,
        Option("--gate/--no-gate", help="To classify: cut gestures out by motion too.  [default: if it works]"),
    ] = None,
    workers: Workers,
) -> Keywords:
    wishes, search = (
        warpspot.Wishes(false_alarms, max_delay, turns_about),
        warpspot.Search(criterion, paper, evaluations, checkpoint),
    )
    own = dict(task=task, method=method, board=board, seed=seed, channels=listed(channels), background=background)
    return dict(own, model_rate_hz=model_rate, wishes=wishes, search=search, gate=gate, **reading, **workers)


def _target(
    board: Board = None,
    sensor: Annotated[
        str | None, Option(metavar="NAME", help="mpu6050, adxl345, or none for replay only.  [default: mpu6050]")
    ] = None,
    axes: Annotated[
        str | None, Option(help="The sensor's axes for the recordings' x, y and z, such as -y,x,z.")
    ] = None,
    toolchain: Annotated[
        str | None, Option(help="system, the default, takes compilers from PATH; platformio downloads them.")
    ] = None,
) -> Keywords:
    return dict(board=board, sensor=sensor, axes=axes, toolchain=toolchain)


def _source(
    port: Port = None,
    board: Board = None,
    emulator: Emulator = None,
    play: Annotated[list[Path] | None, Option(metavar="DATA", help="Use an emulator, whose sensor plays this.")] = None,
    fast: Annotated[bool, Option("--fast", help="Play as fast as the emulator can, not in real time.")] = False,
    baud: Annotated[int | None, Option(min=1, help="For a board that only prints numbers.  [default: 115200]")] = None,
    channels: Annotated[str | None, Option(metavar="A,B,C", help="Names for a board's columns of numbers.")] = None,
    rate: Annotated[float | None, Option(metavar="HZ", help="The sample rate of data that does not state it.")] = None,
    unit: Annotated[str | None, Option(help=f"{_UNITS}.")] = None,
) -> Keywords:
    own = dict(port=port, board=board, emulator=emulator, play=play, real_time=not fast, baud=baud)
    return dict(own, channels=listed(channels), rate_hz=rate, unit=unit)


Training = Annotated[Keywords, _training]
Target = Annotated[Keywords, _target]
Source = Annotated[Keywords, _source]


def listed(names: str | None) -> list[str] | None:
    return names.split(",") if names else None


def by_name(flag: str, settings: list[str] | None, convert: Callable[[str], Value]) -> dict[str, Value] | None:
    """Each is NAME=VALUE, or a bare value for the name ""."""
    try:
        values = {name: convert(value) for name, _, value in (each.rpartition("=") for each in settings or [])}
    except ValueError:
        raise BadParameter(f"{flag} takes a number, or a name and a number, as in wave=12") from None
    if len(values) < len(settings or []):
        raise BadParameter(f"{flag} was given twice for the same thing")
    return values or None
