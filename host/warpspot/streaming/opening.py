"""Opening a port or an emulator, and finding out how the device speaks."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import numpy as np
from numpy.typing import NDArray

from warpspot.device.emulators.registry import choose_emulator
from warpspot.device.emulators.sensor_playback import sensor_playback
from warpspot.device.link import PATIENCE_S, Link
from warpspot.device.ports import BAUD, Port, connect
from warpspot.errors import DeviceError
from warpspot.firmware.project import build_model, project_folder
from warpspot.hardware.boards import Board
from warpspot.hardware.sensors import load_sensor, wire
from warpspot.hardware.target import Target
from warpspot.model.contract import Stream, conform
from warpspot.model.kinds import capture_model
from warpspot.model.playback import played
from warpspot.model.schema import Model
from warpspot.recordings.recording import Recording
from warpspot.recordings.units import AXES
from warpspot.streaming.feed import Feed, SourceOptions
from warpspot.streaming.framed import FramedFeed
from warpspot.streaming.lines import Line, LineFeed, LineReader, sample_lines


@contextmanager
def board_feed(port: Port, board: Board, model: Model | None, options: SourceOptions) -> Iterator[Feed]:
    """With a model, warpspot's firmware must hold that one."""
    with ExitStack() as connection:

        def open_link() -> Link:
            connection.close()
            return connection.enter_context(
                connect(port.current_name(), board.boot_seconds, options.get("baud") or BAUD)
            )

        def reopen() -> Link:
            give_up = time.monotonic() + PATIENCE_S
            while True:
                try:
                    return open_link()
                except DeviceError:
                    if time.monotonic() > give_up:
                        raise
                    time.sleep(0.1)

        def greeted(link: Link) -> Link:
            if not link.greet(model.hash if model else None).has_sensor:
                raise DeviceError(f"the firmware on {port.name} was built without a sensor; flash it with `sensor`")
            return link

        link, reader = open_link(), LineReader()
        if lines := _lines_of_numbers(link, reader):
            yield LineFeed(link, reader, lines, reopen, options)
            return
        feed = FramedFeed(greeted(link), model.labels if model else (), lambda: greeted(reopen()))
        try:
            yield feed
        finally:
            with suppress(DeviceError):
                feed.stop()


def _lines_of_numbers(link: Link, reader: LineReader) -> list[Line]:
    """The lines so far if the device prints numbers, or none if it answers as warpspot's firmware."""
    lines: list[Line] = []

    def prints_numbers(chunk: bytes) -> bool:
        lines.extend(reader.feed(chunk))
        return bool(sample_lines(lines))

    return [] if link.answers(unless=prints_numbers) else lines


@contextmanager
def emulator_feed(
    recordings: Sequence[Recording], board: Board, model: Model | None, options: SourceOptions, button: bool
) -> Iterator[Feed]:
    """The firmware's sensor plays the recordings, and the feed ends with them. Without a model, it only captures."""
    emulator = choose_emulator(board, options.get("emulator"), with_sensor=True)
    if model is None:
        quantities = {quantity for name, quantity, _ in AXES if name in recordings[0].channels} or {AXES[0][1]}
        model = capture_model(quantities, recordings[0].rate_hz, board.name)
    wiring = wire(load_sensor(board.sensor), model.sensor)
    streams = [(each, stream) for each in recordings for stream in conform(each, model.sensor)]
    counts, firsts = played([stream for _, stream in streams], model.sensor.rate_hz)
    held = np.zeros(len(counts), bool)
    for (recording, stream), first in zip(streams, firsts, strict=True) if button else ():
        held[first : first + len(stream.counts)] = _inside_gestures(recording, stream)
    playback = sensor_playback(wiring, counts, held=held)
    folder = project_folder(model.c_name, board, for_checks=True)
    elf = build_model(model, model.c_name, Target(board, wiring, "system"), folder).elf
    with emulator.run(elf, board, wiring, options.get("real_time", True)) as emulated, connect(emulated.port) as link:
        link.greet(model.hash)
        yield FramedFeed(link, model.labels, None, lambda: emulated.play(playback))


def _inside_gestures(recording: Recording, stream: Stream) -> NDArray[np.bool_]:
    """A gesture's last sample is left out where another gesture may follow at once, so that the button rises."""
    inside = np.zeros(len(stream.counts), bool)
    spans = np.searchsorted(stream.rows[:-1], [each[1:] for each in recording.gestures]).reshape(-1, 2)
    for start, end in spans:
        inside[start : end - (end == len(inside) or end in spans[:, 0])] = True
    return inside
