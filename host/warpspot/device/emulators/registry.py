"""The emulators by name."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from warpspot.device.emulators import qemu, renode, simavr
from warpspot.device.emulators.setup import Setup
from warpspot.device.process import on_terminal
from warpspot.errors import ToolError
from warpspot.files import write_atomically
from warpspot.hardware.boards import Board
from warpspot.hardware.sensors import Wiring
from warpspot.hardware.tools import Tool


@dataclass(frozen=True)
class Emulated:
    port: str
    _playback: Path

    def play(self, playback: bytes) -> None:
        """The sensor appears on the bus, gives these samples, and vanishes again."""
        write_atomically(self._playback, playback)


@dataclass(frozen=True)
class Emulator:
    name: str
    find: Callable[[], Tool] | None
    start: Callable[[Setup], AbstractContextManager[str]]
    has_sensor: bool = False
    ticks_per_instruction: float | None = None  # of the firmware's stopwatch, where they are not cycles

    @contextmanager
    def run(
        self, program: Path, board: Board, wiring: Wiring | None = None, real_time: bool = False
    ) -> Iterator[Emulated]:
        with tempfile.TemporaryDirectory(prefix="warpspot-") as scratch:
            setup = Setup(program.resolve(), board, Path(scratch), wiring, real_time)
            with self.start(setup) as port:
                yield Emulated(port, setup.playback)


EMULATORS = {
    "simavr": Emulator("simavr", simavr.find, simavr.start, has_sensor=True),
    "qemu": Emulator("qemu", qemu.find_system, qemu.start_system, ticks_per_instruction=qemu.TICKS_PER_INSTRUCTION),
    "renode": Emulator("renode", renode.find, renode.start, has_sensor=True, ticks_per_instruction=1),
    "qemu-user": Emulator("qemu", qemu.find_user, qemu.start_user),
    "direct": Emulator("direct", None, lambda setup: on_terminal(qemu.without_i2c(setup))),
}


def choose_emulator(board: Board, name: str | None = None, with_sensor: bool = False) -> Emulator:
    suitable = [EMULATORS[key] for key in board.family.emulators if EMULATORS[key].has_sensor or not with_sensor]
    if not suitable:
        raise ToolError(f"no emulator of {board.name} has a sensor; choose another `board`")
    emulator = next((each for each in suitable if name in (None, each.name)), None)
    if emulator is None:
        job = " with a sensor" * with_sensor
        raise ToolError(
            f"{board.name} does not run{job} on {name!r}; choose {' or '.join(each.name for each in suitable)}"
        )
    if emulator.find:
        emulator.find().require()
    return emulator
