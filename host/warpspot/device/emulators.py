"""An emulator is a board on a serial port: here, a pseudo-terminal."""

import os
import subprocess
import tempfile
import tty
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from warpspot.errors import DeviceError, ToolError
from warpspot.files import TEMPLATES
from warpspot.hardware.boards import Board
from warpspot.hardware.tools import Tool, apt_install, find_tool

_SIMAVR_PACKAGES = ("build-essential", "libsimavr-dev", "libelf-dev")


def simavr_library() -> Tool:
    """Found if the C compiler can include it."""
    compiler = find_tool("cc", _SIMAVR_PACKAGES).path
    probe = b"#include <simavr/sim_avr.h>\n"
    found = compiler and subprocess.run([compiler, "-M", "-xc", "-"], input=probe, capture_output=True).stdout
    header = next((word for word in (found or b"").decode().split() if word.endswith("sim_avr.h")), None)
    return Tool("simavr", header, apt_install(_SIMAVR_PACKAGES))


def simavr_command(elf: Path, board: Board, scratch: Path) -> list[str]:
    simavr_library().require()
    harness = scratch / "simavr"
    source = TEMPLATES / "emulators" / "simavr.c"
    result = subprocess.run(["cc", "-O2", "-o", harness, source, "-lsimavr"], capture_output=True, text=True)
    if result.returncode:
        raise ToolError(f"the simavr harness did not compile:\n{result.stderr}")
    return [str(harness), board.mcu, str(board.clock_hz), str(elf)]


_COMMANDS: dict[str, Callable[[Path, Board, Path], list[str]]] = {
    "simavr": simavr_command,
    "direct": lambda elf, board, scratch: [str(elf)],
}


def choose_emulator(board: Board, name: str | None) -> str:
    if name not in (None, *board.family.emulators):
        raise ToolError(f"{board.name} does not run on {name!r}; choose {' or '.join(board.family.emulators)}")
    return name or board.family.emulators[0]


@contextmanager
def emulate(elf: Path, board: Board, emulator: str) -> Iterator[str]:
    """Run the firmware, and give the name of its serial port."""
    with (
        tempfile.TemporaryDirectory(prefix="warpspot-") as scratch,
        on_terminal(_COMMANDS[emulator](elf, board, Path(scratch))) as port,
    ):
        yield port


@contextmanager
def on_terminal(command: Sequence[str]) -> Iterator[str]:
    """Run a program with its standard input and output on a new pseudo-terminal."""
    with ExitStack() as cleanup:
        log = cleanup.enter_context(tempfile.TemporaryFile())
        program_side, port_side = os.openpty()
        with ExitStack() as starting:
            starting.callback(os.close, program_side)  # or the port would outlive the program
            starting.callback(os.close, port_side)
            tty.setraw(port_side)
            name = os.ttyname(port_side)
            process = subprocess.Popen(command, stdin=program_side, stdout=program_side, stderr=log)
            cleanup.callback(_stop, process)
            cleanup.callback(os.close, os.dup(port_side))  # the program ends when no one holds its port
        try:
            yield name
        except DeviceError as error:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(0.2)
                log.seek(0)
                last_words = log.read()[-500:].decode(errors="replace").strip()
                raise DeviceError(f"the emulator stopped with status {status}: {last_words}") from error
            raise


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    finally:
        process.kill()
        process.wait()
