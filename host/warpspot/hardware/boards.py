"""Boards, and the processor families that they belong to."""

from typing import Literal

import msgspec

from warpspot.hardware.descriptions import Description, fields, names

DEFAULT_BOARD = "uno"


class Package(Description, frozen=True):
    """One of PlatformIO's own packages."""

    name: str
    version: str
    arguments: tuple[str, ...] = ()  # that its program needs to find its files


class Program(Description, frozen=True):
    """An outside program, and the places that it can come from."""

    command: tuple[str, ...]
    port: Literal["serial", "ssh", "gdb"] | None = None  # what an uploader's {port} is
    debian: tuple[str, ...] = ()
    module: str | None = None  # from PyPI
    platformio: Package | None = None


class CostRates(Description, frozen=True):
    """Upper bounds for all but the model's own tables and state. A kind's resource_use names the parts and the work."""

    sensor_cycles: int  # kept free in each period, to read the sensor
    parts: dict[str, tuple[int, int]]  # bytes of flash, and of RAM with the stack
    cycles: dict[str, int]


class Family(Description, frozen=True, kw_only=True):
    hal: str
    compiler: Program
    flags: tuple[str, ...]
    link_flags: tuple[str, ...] = ()
    objcopy: str | None = None  # where the uploader takes Intel HEX
    machine: str | None = None  # as the ELF header names it
    arm_architectures: tuple[int, ...] = ()  # the values of Tag_CPU_arch that run
    uploaders: dict[str, Program] = msgspec.field(default_factory=dict)  # the usual one first
    emulators: tuple[str, ...]  # the usual one first
    frame_bytes: int
    pointer_bytes: int
    stamp_bytes: int
    array_bytes: int = 2**31
    table_bytes: int = 2**31
    cost: CostRates

    @property
    def longest_match(self) -> int:
        """The most steps that a gesture can span: WARPSPOT_LONGEST."""
        return (1 << 8 * self.stamp_bytes) * 7 // 8


class Board(Description, frozen=True):
    name: str
    title: str
    family: Family
    mcu: str
    clock_hz: int
    flash_bytes: int
    ram_bytes: int
    flags: tuple[str, ...] = ()
    pins: dict[str, str] = msgspec.field(default_factory=dict)  # by role, such as led = "PB5"
    sensor: str = "mpu6050"  # unless the user names another
    usb_ids: tuple[str, ...] = ()  # of its serial port
    upload_arguments: tuple[str, ...] = ()  # for {board} in an uploader's command
    boot_seconds: float = 0  # for which nothing may be sent after its port opens


def board_names() -> list[str]:
    return names("")


def load_board(name: str) -> Board:
    board = fields("board", "", name)
    family = fields("family", "families", str(board["family"]))
    return msgspec.convert({**board, "name": name, "family": family}, Board)
