"""Sensors, and how one is set up and read so that it meets a model's contract."""

import struct
from dataclasses import dataclass

import msgspec

from warpspot.errors import SensorError
from warpspot.hardware.descriptions import Description, fields
from warpspot.model.schema import Channel, Contract
from warpspot.recordings.units import AXES, Quantity, parse_axes, parse_unit
from warpspot.recordings.vocabulary import LINEAR

NO_SENSOR = "none"
GAIN_ONE = 4096  # as in sensor.c

_RATE, _CHANNEL = struct.Struct("<f"), struct.Struct("<Bff")
_RANGE_SLACK = 1.03  # a contract's 2,048 deg/s is a sensor's 2,000


class Rate(Description, frozen=True):
    up_to_hz: float
    value: int


class Range(Description, frozen=True):
    limit: float  # in g or deg/s
    value: int
    counts_per_unit: float


class Triple(Description, frozen=True):
    """Three int16 values in a row: x, y and z."""

    offset: int  # from the data register
    range_register: int
    ranges: tuple[Range, ...]


class Sensor(Description, frozen=True):
    name: str
    title: str
    addresses: tuple[int, ...]
    identity_register: int
    identities: tuple[int, ...]
    data_register: int
    big_endian: bool
    start: tuple[tuple[int, int], ...]
    rate_register: int
    rates: tuple[Rate, ...]
    quantities: dict[Quantity, Triple]


@dataclass(frozen=True)
class Axis:
    channel: str
    high: int  # where its two bytes are in a burst
    low: int
    gain: int  # model counts per GAIN_ONE sensor counts


@dataclass(frozen=True)
class Wiring:
    sensor: Sensor
    settings: tuple[tuple[int, int], ...]  # register and value
    axes: tuple[Axis, ...]  # in the model's order
    description: bytes  # what the firmware tells a host of its samples

    @property
    def burst_size(self) -> int:
        return max(6, *(max(axis.high, axis.low) + 1 for axis in self.axes))


def load_sensor(name: str) -> Sensor:
    return msgspec.convert({**fields("sensor", "sensors", name), "name": name}, Sensor)


def wire(sensor: Sensor, contract: Contract, axes: str = "x,y,z") -> Wiring:
    """`axes` gives the sensor's axis for the recordings' x, y and z, such as "-y,x,z"."""
    turned = parse_axes(axes)
    if contract.gravity == 0 or any(each.name.startswith((LINEAR, "gravity_")) for each in contract.channels):
        raise SensorError(f"the model needs acceleration with gravity removed, and the {sensor.title} gives it raw")
    rate = next((each for each in sensor.rates if contract.rate_hz <= each.up_to_hz), None)
    if rate is None:
        raise SensorError(f"the {sensor.title} is slower than the model's {contract.rate_hz:g} Hz")
    meanings = [_meaning(sensor, channel) for channel in contract.channels]
    if len({(quantity, letter) for quantity, letter, _ in meanings}) < len(meanings):
        names = ", ".join(channel.name for channel in contract.channels)
        raise SensorError(f"one {sensor.title} cannot give all of {names}")

    extents: dict[Quantity, float] = {}
    for channel, (quantity, _, size) in zip(contract.channels, meanings, strict=True):
        extents[quantity] = max(extents.get(quantity, 0), channel.range * size)
    ranges = {quantity: _range(sensor, quantity, extent) for quantity, extent in extents.items()}

    wired, description = [], _RATE.pack(contract.rate_hz)
    for channel, (quantity, letter, size) in zip(contract.channels, meanings, strict=True):
        sign, index = turned[letter]
        first = sensor.quantities[quantity].offset + 2 * index
        high, low = (first, first + 1) if sensor.big_endian else (first + 1, first)
        gain = round(GAIN_ONE / (ranges[quantity].counts_per_unit * channel.scale * size))
        if not 0 < gain < 2**16:
            raise SensorError(f"the scale of {channel.name!r} is too far from the {sensor.title}'s")
        wired.append(Axis(channel.name, high, low, sign * gain))
        code = next(code for code, axis in enumerate(AXES) if (axis[1], axis[0][-1]) == (quantity, letter))
        description += _CHANNEL.pack(code, channel.scale * size, ranges[quantity].limit)
    settings = [(sensor.quantities[quantity].range_register, each.value) for quantity, each in ranges.items()]
    return Wiring(sensor, (*sensor.start, (sensor.rate_register, rate.value), *settings), tuple(wired), description)


def description_size(channels: int) -> int:
    return _RATE.size + channels * _CHANNEL.size


def unpack_description(description: bytes) -> tuple[float, list[tuple[str, str, float, float]]]:
    """The rate, and each channel's name, unit, units per count, and range."""
    channels = _CHANNEL.iter_unpack(description[_RATE.size :])
    rate_hz = float(f"{_RATE.unpack_from(description)[0]:.6g}")
    return rate_hz, [(AXES[code][0], AXES[code][2], scale, limit) for code, scale, limit in channels]


def _meaning(sensor: Sensor, channel: Channel) -> tuple[Quantity, str, float]:
    """A channel's quantity, its axis, and its unit in g or deg/s."""
    unit = parse_unit(channel.unit)
    if unit is None:
        raise SensorError(f"{channel.name!r} has no known unit, so train again with `unit` to use a sensor")
    if unit.quantity not in sensor.quantities:
        raise SensorError(f"the {sensor.title} does not measure {unit.quantity}, which {channel.name!r} needs")
    if channel.name[-1] not in "xyz":
        raise SensorError(f"{channel.name!r} does not end in x, y or z, so its axis is unknown")
    return unit.quantity, channel.name[-1], unit.size


def _range(sensor: Sensor, quantity: Quantity, extent: float) -> Range:
    ranges = sensor.quantities[quantity].ranges
    if extent > _RANGE_SLACK * ranges[-1].limit:
        raise SensorError(
            f"the model needs {quantity} up to {extent:g}, and the {sensor.title} ends at {ranges[-1].limit:g}"
        )
    return next((each for each in ranges if extent <= each.limit * 1.000001), ranges[-1])
