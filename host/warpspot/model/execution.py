"""Running a model of any kind on the host."""

from collections.abc import Sequence

from warpspot.model.arrays import Counts
from warpspot.model.contract import Stream
from warpspot.model.event import Event
from warpspot.model.kinds import start
from warpspot.model.schema import Model
from warpspot.model.trace import Trace
from warpspot.recordings.recording import Recording


def run(model: Model, counts: Counts) -> Trace:
    return start(model).run_each([counts])[0]


def find_events(model: Model, recordings: Sequence[Recording]) -> list[list[Event]]:
    """For each recording, in its own rows."""
    runner = start(model)
    own = [runner.streams(recording) for recording in recordings]
    traces = iter(runner.run_each([stream.counts for each in own for stream in each]))
    return [[in_rows(event, stream) for stream in each for event in next(traces).events] for each in own]


def in_rows(event: Event, stream: Stream) -> Event:
    start, end, reported = stream.rows[[event.start, event.end, event.reported]].tolist()
    return Event(event.label, start, max(end, start + 1), reported, event.score)
