"""`live`: gestures as they happen."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Self, Unpack

import numpy as np

from warpspot.errors import OutputError, refuse_unused
from warpspot.files import PathLike
from warpspot.model.event import Event
from warpspot.model.execution import run
from warpspot.model.file import ModelSource, load_model
from warpspot.model.schema import Model
from warpspot.recordings.recording import FEWEST_SAMPLES
from warpspot.results import command, held_back, warn, warnings_so_far
from warpspot.streaming.connection import Connection
from warpspot.streaming.feed import Notice, Sample, SampleFormat, SourceOptions
from warpspot.streaming.health import Health
from warpspot.streaming.host_run import HostRun
from warpspot.streaming.recognition import CheckedRecognition, Disagreement, HostRecognition
from warpspot.streaming.writer import RecordingWriter

_VIEWS_PER_SECOND = 20


@dataclass
class Tally:
    samples: int = 0
    lost: int = 0
    events: int = 0
    disagreements: int = 0
    warnings: list[str] = field(default_factory=list)  # the latest hundred


@dataclass(frozen=True)
class View:
    """A moment of the stream, for a display."""

    values: list[float]  # in the model's channels and units
    scores: list[int]  # each spotter's highest of late
    tally: Tally


class LiveRun(Iterator[Event]):
    """The events, as they come. It holds the port from the first `next` until it ends or is closed."""

    def __init__(self, events: Generator[Event, None, None], tally: Tally) -> None:
        self._events, self.tally = events, tally

    def __next__(self) -> Event:
        return next(self._events)

    def close(self) -> None:
        self._events.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


@command
def live(
    model: ModelSource,
    *,
    button: bool = False,
    seconds: float | None = None,
    save: PathLike | None = None,
    on_warning: Callable[[str], None] = warn,
    on_view: Callable[[View], None] | None = None,
    **source: Unpack[SourceOptions],
) -> LiveRun:
    """Spot gestures on a board, or on an emulator, which with `button` holds that during each labelled gesture.

    For a board that only prints numbers, the host does the spotting.
    """
    model = load_model(model)
    if save and Path(save).exists():
        raise OutputError(f"{save} exists, and a recording is never overwritten")
    refuse_unused("on a model that has no button", button=button and not model.has_button)
    connection, tally = Connection(model, source, button), Tally(warnings=warnings_so_far())
    run(model, np.zeros((FEWEST_SAMPLES * model.step, len(model.sensor.channels)), np.int16))  # before samples flow

    def events() -> Generator[Event, None, None]:
        with connection, closing(_listen(model, connection, seconds, save)) as items:
            view_interval = max(1, round(connection.sample_format.rate_hz / _VIEWS_PER_SECOND))
            for item, host in items:
                tally.samples, tally.lost = connection.samples, connection.lost
                if isinstance(item, Event):
                    tally.events += 1
                    yield item
                elif isinstance(item, Notice):
                    tally.disagreements += isinstance(item, Disagreement)
                    tally.warnings[:] = [*tally.warnings[-99:], item.text]
                    on_warning(item.text)
                elif on_view and tally.samples % view_interval == 0:
                    on_view(View(host.in_units([item])[0].tolist(), host.scores.tolist(), tally))

    return LiveRun(events(), tally)


def _listen(
    model: Model, connection: Connection, seconds: float | None, save: PathLike | None
) -> Generator[tuple[Sample | Event | Notice, HostRun], None, None]:
    sent, wanted = connection.sample_format, model.sensor
    recognition: HostRecognition | CheckedRecognition = CheckedRecognition(model)
    if connection.prints_numbers:
        with held_back() as warnings:  # they belong in the stream
            recognition = HostRecognition(HostRun.for_numbers(model, sent))
        yield from ((Notice(text), recognition.host) for text in warnings)
    host = recognition.host
    if host.resamples:
        yield Notice(f"the board sends {sent.rate_hz:g} Hz, which is resampled to the model's {wanted.rate_hz:g}"), host
    with ExitStack() as stack:
        if save:
            connection.listeners.append(stack.enter_context(RecordingWriter(Path(save), _as_saved(model, connection))))
        connection.listeners += [
            Health(wanted, sent, host.in_units, timed=not connection.played and not connection.prints_numbers),
            recognition,
        ]
        yield from ((item, host) for item in chain(connection.run(seconds), recognition.finish()))


def _as_saved(model: Model, connection: Connection) -> SampleFormat:
    """As the model names it, so that the saved recording goes straight back into `predict` and `train`."""
    sent = connection.sample_format
    names, units, scales = zip(*((each.name, each.unit, each.scale) for each in model.sensor.channels), strict=True)
    if not connection.prints_numbers:
        return SampleFormat(names, units, scales, sent.rate_hz)
    return sent if set(names) <= set(sent.channels) else replace(sent, channels=names)
