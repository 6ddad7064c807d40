"""Finding a board's serial port, and opening it."""

import errno
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import serial
from serial.tools.list_ports import comports

from warpspot.device.link import PATIENCE_S, READ_S, Link
from warpspot.device.process import on_terminal
from warpspot.errors import DeviceError
from warpspot.hardware.boards import Board

BAUD = 115_200
SSH = "ssh://"

_PI_COMMAND = ".local/bin/warpspot-firmware"  # a second copy, which shares the bus with the service
_HINTS = {
    errno.ENOENT: "there is no such port; is the board plugged in?",
    errno.EACCES: "you may not use it; on Linux, run `sudo usermod -aG dialout $USER` and log in again",
    errno.EBUSY: "another program is using it; close any serial monitor",
    errno.EAGAIN: "another program is using it; close any serial monitor",
}


@dataclass(frozen=True)
class Port:
    """A port's name can change when its board restarts, so a USB port is also known by its identity."""

    name: str
    identity: tuple[object, ...] | None = None

    def current_name(self) -> str:
        """Waits for a port that has gone to come back."""
        give_up = time.monotonic() + PATIENCE_S
        while self.identity:
            if names := [name for name, (_, identity) in _usb_ports().items() if identity == self.identity]:
                return self.name if self.name in names else names[0]
            if time.monotonic() > give_up:
                raise DeviceError(f"the board on {self.name} has gone, and did not return within {PATIENCE_S} s")
            time.sleep(0.1)
        return self.name


def find_port(board: Board, name: str | None) -> Port:
    """The named port, or else the only one that looks like this board."""
    ports = _usb_ports()
    if name is None:
        names = sorted(name for name, (usb_id, _) in ports.items() if usb_id in board.usb_ids)
        if len(names) != 1:
            found = f"{' and '.join(names)} each look like" if names else "no USB port looks like"
            raise DeviceError(f"{found} the {board.title}; name it with `port`")
        name = names[0]
    return Port(name, ports[name][1] if name in ports else None)


@contextmanager
def open_port(url: str, baud: int = BAUD) -> Iterator[serial.Serial]:
    """Takes a device's name, any pyserial URL, or ssh://user@host for a Pi."""
    with ExitStack() as stack:
        name = stack.enter_context(on_terminal(["ssh", "--", url, _PI_COMMAND])) if url.startswith(SSH) else url
        try:
            port = serial.serial_for_url(name, baud, timeout=READ_S, write_timeout=PATIENCE_S, exclusive=True)
        except (OSError, ValueError) as error:
            raise DeviceError(f"cannot open {url}: {_HINTS.get(getattr(error, 'errno', 0), error)}") from None
        yield stack.enter_context(port)


@contextmanager
def connect(url: str, boot_seconds: float = 0, baud: int = BAUD) -> Iterator[Link]:
    with open_port(url, baud) as port:
        link = Link(port)
        link.listen(boot_seconds)
        yield link


def _usb_ports() -> dict[str, tuple[str, tuple[object, ...]]]:
    """By name, each port's USB id and identity. Without a serial number, the socket stands in."""
    return {
        port.device: (f"{port.vid:04X}:{port.pid:04X}", (port.vid, port.pid, port.serial_number or port.location))
        for port in comports()
        if port.vid is not None
    }
