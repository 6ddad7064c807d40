"""QEMU, for STM32F4 boards and for programs of the Pi Zero."""

from contextlib import AbstractContextManager

from warpspot.device.emulators.setup import Setup
from warpspot.device.process import on_terminal
from warpspot.hardware.tools import Tool, apt_install, find_tool

# With shift=3 an instruction takes 8 ns, and this machine's SysTick runs at 168 MHz.
TICKS_PER_INSTRUCTION = 8e-9 * 168e6


def find_system() -> Tool:
    return find_tool("qemu-system-arm", apt_install(["qemu-system-arm"]))


def find_user() -> Tool:
    return find_tool("qemu-arm", apt_install(["qemu-user"]))


def system_command() -> list[str]:
    """An STM32F405, whose memory and USART2 are where both of our boards have theirs."""
    machine = "-M netduinoplus2 -icount shift=3 -nodefaults -display none -serial null"
    uart = "-chardev stdio,id=uart,signal=off -serial chardev:uart"
    return [find_system().require(), *machine.split(), *uart.split()]


def start_system(setup: Setup) -> AbstractContextManager[str]:
    return on_terminal([*system_command(), "-kernel", str(setup.program)])


def start_user(setup: Setup) -> AbstractContextManager[str]:
    return on_terminal([find_user().require(), "-cpu", setup.board.mcu, *without_i2c(setup)])


def without_i2c(setup: Setup) -> list[str]:
    """A command that keeps a Linux program off this computer's own I2C buses."""
    return [str(setup.program), "--i2c", "/dev/null"]
