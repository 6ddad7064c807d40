"""What a person sees during `live` and `record`."""

import queue
import sys
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress

import msgspec
import numpy as np
from rich.console import Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from warpspot.api.live import LiveRun, View
from warpspot.cli import text
from warpspot.model.schema import Model
from warpspot.streaming.feed import Sample
from warpspot.streaming.recorder import Guide

_BLOCKS = "▁▂▃▄▅▆▇█"
_WIDTH = 50


def sparkline(values: Iterable[float], low: float, high: float) -> str:
    heights = (np.array(list(values)) - low) / ((high - low) or 1) * len(_BLOCKS)
    return "".join(_BLOCKS[height] for height in heights.clip(0, len(_BLOCKS) - 1).astype(int))


class LiveScreen:
    """Events go to standard output. On a terminal, a dashboard stays below them."""

    def __init__(self, model: Model, as_json: bool) -> None:
        self._as_json = as_json
        self._dashboard = Dashboard(model) if sys.stdout.isatty() and not as_json else None
        self.on_view = self._dashboard.add if self._dashboard else None

    def follow(self, run: LiveRun) -> None:
        """Until the stream ends, or Ctrl-C, which is the usual way to stop."""
        drawing = Live(self._dashboard, refresh_per_second=10) if self._dashboard else nullcontext()
        with suppress(KeyboardInterrupt), run, drawing:
            for event in run:
                line = f"{event.label}: samples {event.start} to {event.end}, reported at {event.reported}"
                print(msgspec.json.encode(event).decode() if self._as_json else line, flush=True)
        if not self._dashboard:
            print(text.tally(run.tally), file=sys.stderr)


class Dashboard:
    """The signal, and each gesture's score against its threshold. rich draws it from its own thread."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._views: deque[View] = deque(maxlen=_WIDTH)

    def add(self, view: View) -> None:
        self._views.append(view)

    def __rich__(self) -> Group:
        views = list(self._views)
        if not views:
            return Group("Connecting...")
        table = Table.grid(padding=(0, 2))
        for index, channel in enumerate(self._model.sensor.channels):
            trace = sparkline((view.values[index] for view in views), -channel.range, channel.range)
            table.add_row(Text(channel.name), trace, Text(f"{views[-1].values[index]:+8.3g} {channel.unit}"))
        table.add_row()
        for index, (label, threshold, perfect) in enumerate(self._model.gauges):
            score = max(-perfect, *(view.scores[index] for view in views[-4:]))
            filled, mark = (
                int(np.clip((each / perfect + 1) / 2 * _WIDTH, 0, _WIDTH - 1)) for each in (score, threshold)
            )
            bar = ("█" * filled).ljust(_WIDTH, "·")
            style = "green" if score > threshold else "dim"
            drawn = Text.assemble((bar[:mark], style), ("┃", "bold red"), (bar[mark + 1 :], style))
            table.add_row(Text(label), drawn, f"{score:8} / {threshold}")
        return Group(table, f"\n{text.tally(views[-1].tally)}. Ctrl-C stops.")


def terminal_guide(redo: bool) -> Guide:
    """Speaks on standard error. With `redo`, a line "r" on standard input drops the last repetition."""
    requests: queue.SimpleQueue[None] = queue.SimpleQueue()

    def listen() -> None:
        for line in sys.stdin:
            if line.strip().lower() == "r":
                requests.put(None)

    def wants_redo() -> bool:
        return not requests.empty() and requests.get() is None

    def say(line: str) -> None:
        print(line, file=sys.stderr)

    def show(repetition: Sequence[Sample]) -> None:
        values = np.array([sample.values[:3] for sample in repetition], float)
        motion = np.linalg.norm(values - values[0], axis=1)
        peaks = [part.max() for part in np.array_split(motion, min(_WIDTH, len(motion)))]
        say(f"  {sparkline(peaks, 0, motion.max())}  {len(repetition)} samples" + "; r and Enter redoes it" * redo)

    if redo:
        threading.Thread(target=listen, daemon=True).start()
    return Guide(say, show, wants_redo if redo else None)
