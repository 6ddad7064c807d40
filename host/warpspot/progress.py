"""How far long work has come. The listener can cancel the work by raising an exception."""

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Progress(NamedTuple):
    stage: str
    done: float  # from 0 to 1


OnProgress = Callable[[Progress], object]
_listener: ContextVar[OnProgress] = ContextVar("listener", default=lambda progress: None)


def report_to(listener: OnProgress | None) -> None:
    """For the rest of the current command."""
    _listener.set(listener or _listener.get())


def advance(stage: str, done: float) -> None:
    _listener.get()(Progress(stage, done))


def tracked(items: Collection[Item], stage: str) -> Iterator[Item]:
    """What is reported during an item counts towards that item's share of the stage."""
    outer = _listener.get()

    def during(index: int, inner: Progress) -> None:
        outer(Progress(stage, (index + inner.done) / len(items)))

    for index, item in enumerate(items):
        _listener.set(partial(during, index))
        advance(stage, 0)
        yield item
    _listener.set(outer)
