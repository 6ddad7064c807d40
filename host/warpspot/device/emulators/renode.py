"""STM32F4 boards in Renode, with a sensor on the bus."""

import os
import select
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from warpspot.device.emulators.setup import Setup
from warpspot.device.process import on_terminal
from warpspot.errors import DeviceError
from warpspot.files import TEMPLATES
from warpspot.firmware.sources import render
from warpspot.hardware.tools import Tool, find_tool

_START_S = 60
# Renode keeps its files in the scratch folder, and has the terminal as descriptor 3 for Wire.cs.
# --console puts its monitor on an idle pipe; otherwise that would listen on every interface.
_LAUNCH = (
    'cd "$1" && mkfifo idle && XDG_CONFIG_HOME=$1 TMPDIR=$1 '
    'exec "$0" --disable-gui --console --plain board.resc 3<&0 0<>idle >&2'
)


def find() -> Tool:
    return find_tool("renode", "conda install -c conda-forge renode-cli")


@contextmanager
def start(setup: Setup) -> Iterator[str]:
    address = setup.wiring and setup.wiring.sensor.addresses[0]
    context = {"board": setup.board, "address": address, "real_time": setup.real_time}
    (setup.scratch / "board.repl").write_bytes(render("emulators/stm32f4.repl.j2", **context))
    (setup.scratch / "board.resc").write_bytes(render("emulators/board.resc.j2", **context))
    for name in ("Chip.cs", "Wire.cs"):
        shutil.copyfile(TEMPLATES / "emulators" / name, setup.scratch / name)
    shutil.copyfile(setup.program, setup.scratch / "firmware.elf")
    with on_terminal(["sh", "-c", _LAUNCH, find().require(), str(setup.scratch)]) as port:
        with os.fdopen(os.open(port, os.O_RDONLY | os.O_NOCTTY), "rb") as greeting:
            if not select.select([greeting], [], [], _START_S)[0]:
                raise DeviceError(f"the firmware did not start in Renode within {_START_S} s")
        yield port
