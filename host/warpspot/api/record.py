"""`record`: from a board's stream to a folder that `train` reads."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from warpspot.errors import DataError, refuse_unused
from warpspot.files import PathLike
from warpspot.progress import OnProgress, advance
from warpspot.recordings.labels import is_gesture
from warpspot.results import Result, command, warn, warnings_so_far
from warpspot.streaming.connection import Connection
from warpspot.streaming.feed import Notice, Sample, SourceOptions
from warpspot.streaming.recorder import Guide, Recorder
from warpspot.streaming.writer import RecordingWriter, next_path

DEFAULT_COUNT = 10


@dataclass(frozen=True)
class Recorded(Result):
    files: list[Path]
    rate_hz: float
    samples: int
    lost: int
    passed: bool  # False if the stream ended before all was recorded


@command
def record(
    output: PathLike,
    label: str = "background",
    *,
    count: int | None = None,
    seconds: float | None = None,
    guide: Guide | None = None,
    progress: OnProgress | None = None,
    **source: Unpack[SourceOptions],
) -> Recorded:
    """Record `count` repetitions of a gesture, a file each, or one file of `seconds`, into output/label/."""
    if seconds:
        refuse_unused("beside `seconds`", count=count)
    elif not is_gesture(label):
        raise DataError("give `label` for repetitions of a gesture, or `seconds` for background")
    guide, count, done = guide or Guide(), count or DEFAULT_COUNT, 0.0
    with Connection(None, source) as connection, ExitStack() as stack:
        own = connection.sample_format
        recorder = Recorder(own, Path(output), label, count, guide)
        if seconds:
            writer = RecordingWriter(next_path(Path(output), label), own, label if is_gesture(label) else "")
            recorder.files.append(writer.path)
        connection.listeners.append(stack.enter_context(writer) if seconds else recorder)
        guide.say(f"Recording {seconds:g} s of {label}." if seconds else "Hold still.")
        for item in connection.run():
            if isinstance(item, Notice):
                (guide.say if item.text in warnings_so_far() else warn)(item.text)  # the person must hear it each time
            elif isinstance(item, Sample):
                done = (item.number + 1) / (seconds * own.rate_hz) if seconds else len(recorder.files) / count
                advance("recording", min(done, 1))
                if done >= 1 if seconds else recorder.done:
                    break
    if done < 1:
        warn("the motion ended before everything was recorded")
    return Recorded(recorder.files, own.rate_hz, connection.samples, connection.lost, done >= 1)
