"""AVR boards, in a small harness around libsimavr."""

import subprocess
from contextlib import AbstractContextManager

from warpspot.device.emulators.setup import Setup
from warpspot.device.process import on_terminal
from warpspot.errors import ToolError
from warpspot.files import TEMPLATES
from warpspot.hardware.tools import Tool, apt_install, find_tool

_INSTALL = apt_install(["build-essential", "libsimavr-dev", "libelf-dev"])


def find() -> Tool:
    """The library is there if the C compiler can include it."""
    compiler = find_tool("cc", _INSTALL).path
    probe = b"#include <simavr/sim_avr.h>\n"
    found = compiler and subprocess.run([compiler, "-M", "-xc", "-"], input=probe, capture_output=True).stdout
    header = next((word for word in (found or b"").decode().split() if word.endswith("sim_avr.h")), None)
    return Tool("simavr", header, _INSTALL)


def command(setup: Setup, *options: str) -> list[str]:
    find().require()
    harness, source = setup.scratch / "simavr", TEMPLATES / "emulators" / "simavr.c"
    result = subprocess.run(["cc", "-O2", "-o", harness, source, "-lsimavr"], capture_output=True, text=True)
    if result.returncode:
        raise ToolError(f"the simavr harness did not compile:\n{result.stderr}")
    options += ("-t", str(setup.playback), "-b", setup.board.pins["button"], *(["-r"] if setup.real_time else []))
    return [str(harness), *options, setup.board.mcu, str(setup.board.clock_hz), str(setup.program)]


def start(setup: Setup) -> AbstractContextManager[str]:
    return on_terminal(command(setup))
