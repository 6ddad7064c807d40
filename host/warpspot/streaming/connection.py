"""One connection owns a port. Whatever records, recognises or shows the stream listens to it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any, Protocol, Self

from warpspot.device.ports import find_port
from warpspot.errors import refuse_unknown, refuse_unused
from warpspot.hardware.boards import DEFAULT_BOARD, load_board
from warpspot.model.event import Event
from warpspot.model.gravity import in_model_units
from warpspot.model.schema import Model
from warpspot.recordings.importing.sources import read
from warpspot.recordings.impossible import without_impossible_values
from warpspot.streaming.feed import Item, Notice, Sample, SourceOptions
from warpspot.streaming.lines import LineFeed
from warpspot.streaming.opening import board_feed, emulator_feed


class Listener(Protocol):
    def take(self, item: Item) -> Iterable[Event | Notice]:
        """What it makes of the item."""


class Connection:
    """To a board, or to an emulator that plays recordings. The port is open inside a `with` block.

    Without a model, any firmware of warpspot's will do. With `button`, an emulator holds that during each gesture.
    """

    def __init__(self, model: Model | None, options: SourceOptions, button: bool = False) -> None:
        refuse_unknown(options, SourceOptions.__annotations__)
        self._model, self._options, self._button, play = model, options, button, options.get("play")
        self._board = load_board(options.get("board") or (model.training.board if model else DEFAULT_BOARD))
        if play is None:
            fast = options.get("real_time") is False
            refuse_unused("without `play`", emulator=options.get("emulator"), button=button, real_time=fast)
        else:
            refuse_unused("beside `play`", **{name: options.get(name) for name in ("port", "baud", "channels")})
        self.played = [] if play is None else read(play, rate_hz=options.get("rate_hz"), unit=options.get("unit"))
        if model and self.played:
            self.played = in_model_units(without_impossible_values(self.played), model.sensor)
        self.listeners: list[Listener] = []  # they may come and go at any time
        self.samples = self.lost = 0

    def __enter__(self) -> Self:
        self._open, board = ExitStack(), self._board
        self._feed = self._open.enter_context(
            emulator_feed(self.played, board, self._model, self._options, self._button)
            if self.played
            else board_feed(find_port(board, self._options.get("port")), board, self._model, self._options)
        )
        self.sample_format, self.prints_numbers = self._feed.sample_format, isinstance(self._feed, LineFeed)
        return self

    def __exit__(self, *failure: Any) -> None:
        self._open.__exit__(*failure)

    def run(self, seconds: float | None = None) -> Iterator[Sample | Event | Notice]:
        """Hand each item to every listener. Gives what they make of it, and the feed's own samples and notices."""
        for name in () if self.prints_numbers or self.played else ("channels", "rate_hz", "unit"):
            if self._options.get(name):
                yield Notice(f"`{name}` has no effect, because warpspot's firmware describes its own samples")
        for item in self._feed:
            if isinstance(item, Sample):
                if seconds and item.number >= seconds * self.sample_format.rate_hz:
                    return
                self.lost, self.samples = item.number - self.samples, self.samples + 1
            for listener in list(self.listeners):
                yield from listener.take(item)
            if isinstance(item, Sample | Notice):
                yield item
