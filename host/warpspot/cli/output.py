"""Printing a result, and before it warnings and progress."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

import typer

from warpspot.cli.commands import with_flags
from warpspot.progress import Progress
from warpspot.results import Result

Shown = TypeVar("Shown", bound=Result)


class Terminal(logging.Handler):
    """Standard error has the warnings and, on a terminal, a bar for work that takes over a second."""

    _bar: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        self.clear()
        typer.echo(f"warning: {with_flags(record.getMessage())}", err=True)

    def draw(self, progress: Progress) -> None:
        if self._bar is None or self._bar.desc != progress.stage:
            from tqdm import tqdm

            self.clear()
            self._bar = tqdm(desc=progress.stage, total=1, bar_format="{l_bar}{bar}| {elapsed}", delay=1, leave=False)
        self._bar.update(progress.done - self._bar.n)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar = self._bar.close()


TERMINAL = Terminal()


def show(result: Shown, as_json: bool, describe: Callable[[Shown], Iterable[str]]) -> None:
    import msgspec

    TERMINAL.clear()
    result = replace(result, warnings=list(map(with_flags, result.warnings)))
    typer.echo(msgspec.json.encode(result, enc_hook=str) if as_json else "\n".join(describe(result)))
    if not getattr(result, "passed", True):
        raise typer.Exit(1)
