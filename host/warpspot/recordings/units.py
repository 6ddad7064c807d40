"""What a channel measures, judged by its name and unit."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from warpspot.errors import DataError

Quantity = Literal["acceleration", "rotation"]


class Unit(NamedTuple):
    quantity: Quantity
    size: float  # in g or deg/s


UNITS = {
    "g": Unit("acceleration", 1),
    "mg": Unit("acceleration", 1e-3),
    "m/s2": Unit("acceleration", 1 / 9.80665),
    "deg/s": Unit("rotation", 1),
    "mdeg/s": Unit("rotation", 1e-3),
    "rad/s": Unit("rotation", 180 / math.pi),
}
# The channels of a motion sensor, as firmware and its recordings name them.
AXES: list[tuple[str, Quantity, str]] = [
    *(("a" + axis, "acceleration", "g") for axis in "xyz"),
    *(("g" + axis, "rotation", "deg/s") for axis in "xyz"),
]
# The widest ranges of the usual sensors. An int16 spans these in every model, so that models can share samples.
STANDARD_RANGE = {"acceleration": 16, "rotation": 2048}
SECONDS = {"": 1, "s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60}

_SPELLINGS = {
    "g": r"g-?force|g'?s",
    "mg": r"milli-?g",
    "m/s2": r"m/s/s|m[.·*]?s-2|m/sec2|mps2",
    "deg/s": r"dps|(?:[°o]|deg(?:rees?)?)(?:/s(?:ec(?:ond)?)?|[.·]?s-1)",
    "mdeg/s": r"mdps",
    "rad/s": r"rad(?:ians?)?(?:/s(?:ec(?:ond)?)?|[.·]?s-1)",
    "s": r"sec(?:ond)?s?",
    "ms": r"millis|m(?:illi)?sec(?:ond)?s?",
    "us": r"[µμ]s|micros|(?:[uµμ]|micro)sec(?:ond)?s?",
    "ns": r"nanos|n(?:ano)?sec(?:ond)?s?",
    "min": r"minutes?",
    "ut": r"[µμ]t",
}
_AXIS = re.compile(
    r"(?:.*[_. -])?(?:(?P<rotation>g|gyro?|gyroscope)|a|acc|accel|acceleration|accelerometer)[_. -]?[xyz]|[xyz]"
)


@lru_cache(maxsize=256)
def standard_spelling(unit: str) -> str:
    plain = unit.lower().replace(" ", "").replace("^", "").replace("²", "2")
    return next((name for name, spellings in _SPELLINGS.items() if re.fullmatch(spellings, plain)), plain)


def parse_unit(unit: str) -> Unit | None:
    """A known unit, or a sensor's raw count as a fraction of one, such as `g/16384`."""
    whole, _, divisor = unit.rpartition("/")
    if whole in UNITS and re.fullmatch(r"[1-9]\d{0,8}(\.\d+)?", divisor):
        return UNITS[whole]._replace(size=UNITS[whole].size / float(divisor))
    return UNITS.get(unit)


def quantity_of(channel: str) -> Quantity | None:
    """The quantity that a name like `ax` or `wrist_gyro_z` suggests."""
    if match := _AXIS.fullmatch(channel):
        return "rotation" if match["rotation"] else "acceleration"
    return None


def given_units(channels: Sequence[str], text: str | None) -> tuple[str, ...]:
    """For each channel, the one that suits it among units such as "g,deg/s", or ""."""
    quantities = {}
    for name in map(standard_spelling, text.split(",") if text else []):
        if (unit := parse_unit(name)) is None:
            raise DataError(f"unknown unit {name!r}; use {', '.join(UNITS)}, or for raw counts the likes of g/16384")
        quantities[name] = unit.quantity
    return tuple(
        next((name for name, quantity in quantities.items() if quantity_of(channel) in (None, quantity)), "")
        for channel in channels
    )


def sensor_of(channel: str) -> str:
    """The name that the axes of one sensor share: `hand_a` for `hand_ax`."""
    return re.sub(r"[xyz]$", "", channel)


def conversion(source: str, target: str) -> float | None:
    """The factor between two units: None if they measure different things, and 1 if either is not stated."""
    if source == target or not source or not target:
        return 1
    first, second = parse_unit(source), parse_unit(target)
    return first.size / second.size if first and second and first.quantity == second.quantity else None


def parse_axes(axes: str) -> dict[str, tuple[int, int]]:
    """For each of x, y and z, a sign and the index of the sensor's axis."""
    parts = axes.lower().replace(" ", "").split(",")
    if sorted(re.sub(r"^[-+]", "", part) for part in parts) != list("xyz"):
        raise DataError(f"`axes` takes x, y and z once each, such as -y,x,z; not {axes!r}")
    return {
        letter: (-1 if part[0] == "-" else 1, "xyz".index(part[-1])) for letter, part in zip("xyz", parts, strict=True)
    }
