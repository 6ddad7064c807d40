"""What the firmware would do with recordings: they pass through its logic as one unbroken stream."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from warpspot.model.contract import LabelledStream, labelled_streams
from warpspot.model.event import Event
from warpspot.model.kinds import start
from warpspot.model.playback import played
from warpspot.model.schema import Model
from warpspot.progress import tracked
from warpspot.recordings.labels import is_gesture
from warpspot.recordings.recording import Gesture, Recording

_CHUNK = 200_000  # samples, between which progress is told


@dataclass(frozen=True)
class Outcome:
    recording: Recording  # in a loose take, its gesture is where the motion was found
    rate_hz: float
    events: list[Event]  # in its rows, which they may go beyond

    @property
    def seconds(self) -> float:
        return len(self.recording) / self.rate_hz


def outcomes(model: Model, recordings: Sequence[Recording]) -> list[Outcome]:
    """An event belongs to the recording that is nearest to its middle."""
    parts = [list(labelled_streams(each, model.sensor)) for each in recordings]
    results = [
        Outcome(_with_found_gestures(each, own, model), each.rate_hz or model.sensor.rate_hz, [])
        for each, own in zip(recordings, parts, strict=True)
    ]
    streams, owners = [each for own in parts for each in own], [at for at, own in enumerate(parts) for _ in own]
    counts, firsts = played(streams, model.sensor.rate_hz)
    borders = (firsts[:-1] + [len(each.counts) for each in streams[:-1]] + firsts[1:]) / 2
    runner, chunks = start(model), range(0, len(counts), _CHUNK)
    events = [each for at in tracked(chunks, "scoring") for each in runner.feed(counts[at : at + _CHUNK]).events]
    # What the end of the data brings out, a device would announce in its own time.
    undecided = runner.feed(counts[:0], finish=True).events
    events += [replace(each, reported=max(each.reported, each.end - 1 + model.latency)) for each in undecided]
    for event in events:
        if is_gesture(event.label) or not model.has_button:  # to answer `idle` is no alarm
            at = int(np.searchsorted(borders, (event.start + event.end) / 2))
            own, times = results[owners[at]], np.array([event.start, event.end, event.reported]) - firsts[at]
            inside = times.clip(0, len(streams[at].counts))
            rows = streams[at].rows[inside] + ((times - inside) * own.rate_hz / model.sensor.rate_hz).astype(int)
            first, end, reported = rows.tolist()
            own.events.append(Event(event.label, first, max(end, first + 1), reported, event.score))
    return results


def _with_found_gestures(recording: Recording, streams: Sequence[LabelledStream], model: Model) -> Recording:
    gestures = list(recording.gestures)
    for stream in streams:
        for index, (label, first, end) in zip(stream.indices, stream.gestures, strict=True):
            given, found = gestures[index], stream.rows[[first, end]].tolist()
            if stream.rows[0] <= given.start and given.end <= stream.rows[-1] and stream.has_takes:
                gestures[index] = Gesture(label, *found)
    return replace(
        recording, gestures=tuple(each for each in gestures if is_gesture(each.label) or not model.has_button)
    )
