"""Helper programs that always stop with their block."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from warpspot.errors import DeviceError


@contextmanager
def running(command: Sequence[str], terminal: int = subprocess.DEVNULL) -> Iterator[subprocess.Popen[bytes]]:
    """Run a program on `terminal`. If it dies, its last words explain a DeviceError."""
    # On Linux the kernel then ends it even if this process is killed outright.
    guard = ["setpriv", "--pdeathsig", "KILL", "--"] if shutil.which("setpriv") else []
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen([*guard, *command], stdin=terminal, stdout=terminal, stderr=log) as process,
    ):
        try:
            yield process
        except DeviceError as error:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(0.2)
                log.seek(0)
                last_words = log.read()[-500:].decode(errors="replace").strip()
                raise DeviceError(f"the program behind the port stopped with status {status}: {last_words}") from error
            raise
        finally:
            process.kill()


@contextmanager
def on_terminal(command: Sequence[str], grace_s: float = 0) -> Iterator[str]:
    """Give the name of a new pseudo-terminal that has a program's standard input and output behind it.

    At the end the terminal closes, and the program has `grace_s` to finish by itself.
    """
    import tty  # Windows has none, and can still use real boards

    program_side, port_side = os.openpty()
    with os.fdopen(port_side, "rb") as port, ExitStack() as stack:
        with os.fdopen(program_side, "rb"):  # closed at once, or the port would outlive the program
            tty.setraw(port_side)
            name = os.ttyname(port_side)
            process = stack.enter_context(running(command, program_side))
        yield name
        port.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(grace_s)
