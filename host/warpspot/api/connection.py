"""Where `live` and `record` get their samples: a board, or an emulator that plays a recording."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from warpspot.api.building import build, check_folder
from warpspot.bridge.feed import Feed
from warpspot.bridge.opening import LineOptions, board_feed, emulator_feed
from warpspot.device.emulators.catalogue import choose_emulator
from warpspot.device.ports import find_port
from warpspot.errors import ToolError
from warpspot.hardware.boards import load_board
from warpspot.hardware.sensors import load_sensor, wire
from warpspot.model.capture import capture_model
from warpspot.model.contract import conform
from warpspot.model.schema import Model
from warpspot.recordings.sources import Data, read
from warpspot.recordings.units import AXES


@dataclass(frozen=True)
class Connection:
    board: str
    port: str | None
    emulator: str | None
    play: Data | None
    real_time: bool
    options: LineOptions

    def __post_init__(self) -> None:
        if self.port and (self.emulator or self.play):
            raise ToolError("give --port for a board, or --play for an emulator, not both")
        if self.emulator and not self.play:
            raise ToolError("an emulated sensor needs a recording to play; give --play DATA")

    @contextmanager
    def open(self, model: Model | None) -> Iterator[Feed]:
        """Without a model, any firmware of warpspot's will do, and an emulator gets the capture firmware."""
        board = load_board(self.board)
        if not self.play:
            with board_feed(find_port(board, self.port), board, model, self.options) as feed:
                yield feed
            return
        emulator = choose_emulator(board, self.emulator, with_sensor=True)
        recordings = read(self.play, rate_hz=self.options.rate_hz, unit=self.options.unit)
        if model is None:
            played = {quantity for name, quantity, _ in AXES if name in recordings[0].channels} or {AXES[0][1]}
            model = capture_model(played, recordings[0].rate_hz, self.board)
        wiring = wire(load_sensor(board.sensor), model.sensor)
        counts = np.concatenate([stream.counts for each in recordings for stream in conform(each, model.sensor)])
        elf = build(model, check_folder(model, self.board), board=self.board, sensor=board.sensor).elf
        with emulator_feed(emulator, elf, board, model, wiring, counts, self.real_time) as feed:
            yield feed
