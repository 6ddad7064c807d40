"""The commands that need a board, an emulator or their tools."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import warpspot
from warpspot.cli import options, text
from warpspot.cli.commands import command_of
from warpspot.cli.output import show
from warpspot.errors import refuse_unused

commands = typer.Typer()
command = command_of(commands)


@command
def demo(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR")] = Path("generated/demo"),
    board: options.Board = None,
    json: options.Json = False,
) -> None:
    """Run the whole path on built-in synthetic motion."""
    show(warpspot.demo(output, board=board), json, text.demonstration)


@command
def doctor(json: options.Json = False) -> None:
    """Show which tools were found, and how to install the others."""
    show(warpspot.doctor(), json, text.diagnosis)


@command
def generate(
    model: options.ModelFile,
    target: options.Target,
    output: options.Folder = None,
    name: options.Name = None,
    library: Annotated[bool, Option("--library", help="Write an Arduino library for any board instead.")] = False,
    json: options.Json = False,
) -> None:
    """Write a model as C, in a PlatformIO project or an Arduino library."""
    show(warpspot.generate(model, output, name=name, library=library, **target), json, text.project)


@command
def build(
    source: Annotated[Path, Argument(metavar="MODEL", help="A model file, or a generated project.")],
    target: options.Target,
    output: options.Folder = None,
    name: options.Name = None,
    json: options.Json = False,
) -> None:
    """Generate and compile the firmware."""
    show(warpspot.build(source, output, name=name, **target), json, text.firmware)


@command
def flash(
    target: options.Target,
    model: Annotated[
        Path | None, Argument(metavar="[MODEL]", help="Without one, the firmware only streams its sensor for `record`.")
    ] = None,
    output: options.Folder = None,
    port: options.Port = None,
    name: options.Name = None,
    gdb: Annotated[str | None, Option(metavar="HOST:PORT", help="Upload through this GDB server.")] = None,
    rate: Annotated[float | None, Option(metavar="HZ", help="The sample rate without a model.  [default: 50]")] = None,
    json: options.Json = False,
) -> None:
    """Build the firmware, put it on a board, and check that it runs."""
    refuse_unused("beside a model, which decides the rate", rate_hz=rate if model else None)
    source = model or warpspot.capture(board=target["board"], sensor=target["sensor"], rate_hz=rate)
    show(warpspot.flash(source, output, port=port, name=name, gdb=gdb, **target), json, text.flashed)


@command
def verify(
    model: options.ModelFile,
    target: options.Target,
    reading: options.Reading,
    data: options.OptionalData = None,
    output: options.Folder = None,
    emulator: options.Emulator = None,
    port: options.Port = None,
    elf: Annotated[Path | None, Option(help="Take this program instead of building one.")] = None,
    save: Annotated[Path | None, Option(metavar="FILE", help="Save a run that passes as a regression file.")] = None,
    regression: Annotated[Path | None, Option(metavar="FILE", help="Replay this instead of DATA.")] = None,
    max_flash: Annotated[int | None, Option(min=1, metavar="BYTES")] = None,
    max_ram: Annotated[int | None, Option(min=1, metavar="BYTES")] = None,
    max_cycles: Annotated[int | None, Option(min=1, metavar="N", help="For the worst sample.")] = None,
    json: options.Json = False,
) -> None:
    """Check that the firmware gives the host's answers, bit for bit."""
    own: options.Keywords = dict(emulator=emulator, port=port, elf=elf, regression=regression, save=save)
    own |= dict(max_flash=max_flash, max_ram=max_ram, max_cycles=max_cycles)
    show(warpspot.verify(model, data or (), output, **own, **reading, **target), json, text.verification)


@command
def record(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Files go into DIR/LABEL/.")],
    source: options.Source,
    label: Annotated[str, Option(help="The gesture's name.")] = "background",
    count: Annotated[int | None, Option(min=1, metavar="N", help="Repetitions.  [default: 10]")] = None,
    seconds: options.Seconds = None,
    json: options.Json = False,
) -> None:
    """Record repetitions of a gesture, or some seconds of background."""
    from warpspot.cli.display import terminal_guide

    guide, quiet = terminal_guide(redo=sys.stdin.isatty() and not seconds), None if seconds else lambda progress: None
    result = warpspot.record(output, label, count=count, seconds=seconds, guide=guide, progress=quiet, **source)
    show(result, json, text.recorded)


@command
def live(
    model: options.ModelFile,
    source: options.Source,
    button: Annotated[bool, Option("--button", help="Hold the emulated button during each labelled gesture.")] = False,
    seconds: options.Seconds = None,
    save: Annotated[Path | None, Option(metavar="FILE", help="Also save the samples as a recording.")] = None,
    json: Annotated[bool, Option("--json", help="Print each event as a line of JSON.")] = False,
) -> None:
    """Show gestures as they happen."""
    from warpspot.cli.display import LiveScreen

    screen = LiveScreen(loaded := warpspot.load_model(model), json)
    run = warpspot.live(loaded, button=button, seconds=seconds, save=save, on_view=screen.on_view, **source)
    screen.follow(run)
    if run.tally.disagreements:
        raise typer.Exit(1)
