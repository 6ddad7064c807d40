"""STM32F4 boards in Renode, with a sensor on the bus."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager

from warpspot.device.emulators.bench import Bench
from warpspot.device.process import running
from warpspot.errors import DeviceError
from warpspot.files import TEMPLATES
from warpspot.firmware.sources import render
from warpspot.hardware.tools import Tool, find_tool

_START_S = 60


def find() -> Tool:
    return find_tool("renode", "conda install -c conda-forge renode-cli")


@contextmanager
def start(bench: Bench) -> Iterator[str]:
    address = bench.wiring and bench.wiring.sensor.addresses[0]
    context = {"board": bench.board, "address": address, "real_time": bench.real_time}
    (bench.scratch / "board.repl").write_bytes(render("emulators/stm32f4.repl.j2", **context))
    (bench.scratch / "board.resc").write_bytes(render("emulators/board.resc.j2", **context))
    shutil.copyfile(TEMPLATES / "emulators" / "Chip.cs", bench.scratch / "Chip.cs")
    shutil.copyfile(bench.program, bench.scratch / "firmware.elf")
    # With --console the monitor is on standard input, and no network port opens.
    command = [find().require(), "--disable-gui", "--console", "--plain", "board.resc"]
    private = dict.fromkeys(["XDG_CONFIG_HOME", "TMPDIR"], str(bench.scratch))
    with running(command, None, bench.scratch, **private) as process:
        port, give_up = bench.scratch / "port", time.monotonic() + _START_S
        while not port.exists():
            if process.poll() is not None or time.monotonic() > give_up:
                raise DeviceError(f"Renode gave no serial port within {_START_S} s")
            time.sleep(0.05)
        yield str(port)
