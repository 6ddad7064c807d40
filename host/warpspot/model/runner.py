"""A model part-way through a stream, which may arrive in pieces of any size."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from warpspot.model.arrays import Counts
from warpspot.model.contract import Stream, conform
from warpspot.model.event import Event
from warpspot.model.schema import Model
from warpspot.model.trace import Trace
from warpspot.progress import tracked
from warpspot.recordings.recording import Recording

OwnModel = TypeVar("OwnModel", bound=Model)


class Runner(Generic[OwnModel]):
    def __init__(self, model: OwnModel) -> None:
        self._model = model

    def feed(self, counts: Counts, finish: bool = False) -> Trace:
        """What the new samples add. With `finish`, the stream ends, and undecided gestures are announced."""
        return Trace.empty(self._model.stages)

    def press(self, held: bool) -> None:
        """The button went down or up."""

    def streams(self, recording: Recording) -> list[Stream]:
        """What `predict` and `verify` give the model of a recording."""
        return conform(recording, self._model.sensor)

    def run_each(self, pieces: list[Counts]) -> list[Trace]:
        """Each is a stream of its own, with the button held throughout."""
        return [type(self)(self._model).feed(counts, finish=True) for counts in tracked(pieces, "running")]

    def warnings(self, recording: Recording, events: list[Event]) -> Iterator[str]:
        """Of the parts of a recording that did not count."""
        yield from ()
