"""What every emulator is given."""

from dataclasses import dataclass
from pathlib import Path

from warpspot.hardware.boards import Board
from warpspot.hardware.sensors import Wiring


@dataclass(frozen=True)
class Setup:
    program: Path
    board: Board
    scratch: Path
    wiring: Wiring | None = None  # the sensor on the bus
    real_time: bool = False  # otherwise as fast as it can

    @property
    def playback(self) -> Path:
        return self.scratch / "playback"
