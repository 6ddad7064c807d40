"""Who recognises the gestures in a live stream, and how the host checks a board that does."""

from collections.abc import Iterator
from dataclasses import dataclass

from warpspot.model.event import Event
from warpspot.model.schema import Model
from warpspot.streaming.feed import Button, FramesLost, Item, Notice, Restart, Sample
from warpspot.streaming.host_run import HostRun

_BATCH_S = 0.05


@dataclass(frozen=True)
class Disagreement(Notice):
    """The board and the host had the same samples, and gave different events."""


class HostRecognition:
    """For a board that only prints numbers."""

    def __init__(self, host: HostRun) -> None:
        self.host, self._is_first = host, True

    def take(self, item: Item) -> Iterator[Event | Notice]:
        if isinstance(item, Sample) and not self.host.is_possible(item):
            yield from [
                Notice(f"sample {item.number} has an impossible value; such samples are skipped")
            ] * self._is_first
            self._is_first = False
        elif isinstance(item, Sample):
            yield from self.host.add(item)
            if self.host.has_step:
                yield from self.host.run()
        elif isinstance(item, Restart):
            yield from self.finish()

    def finish(self) -> Iterator[Event | Notice]:
        yield from self.host.run(finish=True)


class CheckedRecognition:
    """The board's events, each compared with the host's.

    When the line loses samples, the host starts again at the board's next step. The two then need time
    to forget their different pasts, so comparing pauses, and later differences are only suspicions.
    """

    def __init__(self, model: Model) -> None:
        channels = len(model.sensor.channels)
        self.host = HostRun(model, range(channels), [1] * channels, 1)
        self._batch = max(1, round(_BATCH_S * model.sensor.rate_hz))
        self._memory = model.memory
        self._expected: list[Event] = []  # the host's events that the board has yet to give
        self._unexplained: list[Event] = []  # the board's, which may yet prove to be undecided gestures at its end
        self._due = 0  # the next sample's number
        self._frames_lost = self._out_of_step = False
        self._trusted_from: int | None = None  # None while the host has had every sample

    def take(self, item: Item) -> Iterator[Event | Notice]:
        if isinstance(item, Sample):
            yield from self._take_sample(item)
        elif isinstance(item, Event):
            yield item
            self._expected += self.host.run()
            if item in self._expected:
                self._expected.remove(item)
            elif not self._frames_lost:  # or it may stem from a sample that the host never had
                self._unexplained.append(item)
        elif isinstance(item, Button):
            self._expected += self.host.run()
            self.host.press(item.held)
        elif isinstance(item, FramesLost):
            self._frames_lost = True
        elif isinstance(item, Restart):
            yield from self.finish()

    def finish(self) -> Iterator[Event | Notice]:
        """A board whose sensor fails announces its undecided gestures; one that restarts cannot."""
        undecided = self.host.run(finish=True)
        self._unexplained = [event for event in self._unexplained if event not in undecided]
        yield from self._differences()
        self._frames_lost = self._out_of_step = False
        self._trusted_from = None
        self._due = -1
        self.host.forget_button()

    def _take_sample(self, sample: Sample) -> Iterator[Event | Notice]:
        if self._frames_lost or self.host.waiting >= self._batch or self._unexplained:
            # An event follows its sample at once, so by now the board has given all that it will.
            self._expected += self.host.run()
            if self._frames_lost and self._expected and self._expected[-1].reported == self._due - 1:
                yield self._expected.pop()  # the board's own was due in the frame that was lost
            yield from self._differences()
        if self._frames_lost and sample.number != self._due:
            self.host.run(finish=True)
            self._out_of_step, self._trusted_from = True, sample.number + self._memory
        self._frames_lost, self._due = False, sample.number + 1
        self._out_of_step &= sample.phase != 0
        if not self._out_of_step:
            self._expected += self.host.add(sample)

    def _differences(self) -> Iterator[Notice]:
        for events, side, other in [(self._unexplained, "board", "host"), (self._expected, "host", "board")]:
            for event in events:
                text = (
                    f"the {side} spotted {event.label!r} at samples {event.start}-{event.end}, but the {other} did not"
                )
                if self._trusted_from is None:
                    yield Disagreement(text)
                elif event.reported > self._trusted_from:
                    yield Notice(f"{text}; samples that were lost earlier may be the cause")
            events.clear()
