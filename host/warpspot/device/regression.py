"""Regression files: a run's inputs, its answers at every stage, and what it may cost."""

import math
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from warpspot.errors import DataError
from warpspot.files import MAX_BYTES, check_replaceable, read_versioned, write_atomically
from warpspot.model.arrays import Counts
from warpspot.model.event import Event
from warpspot.model.schema import Contract, Part
from warpspot.model.trace import Stage, Trace
from warpspot.recordings.recording import Recording

FORMAT, FORMAT_VERSION = "warpspot-regression", 1
MAX_VALUES = 2**29
_HEADROOM = 1.05  # of the limits over the saved run


class Limits(Part, frozen=True):
    flash_bytes: int | None = None
    ram_bytes: int | None = None
    cycles: int | None = None  # of the worst sample
    instructions: int | None = None

    def with_headroom(self) -> "Limits":
        return Limits(*(each and math.ceil(_HEADROOM * each) for each in msgspec.structs.astuple(self)))


class Packed(Part, frozen=True):
    """A table of little-endian integers, deflated; JSON holds it as base64."""

    type: Literal["uint8", "uint16", "int16", "int32"]
    rows: int
    columns: int
    data: bytes

    @classmethod
    def of(cls, table: NDArray[np.integer]) -> "Packed":
        content = zlib.compress(table.astype(table.dtype.newbyteorder("<")).tobytes())
        return cls(table.dtype.name, len(table), table.shape[1], content)  # type: ignore[arg-type]

    def unpacked(self) -> NDArray[np.integer]:
        stored = np.dtype(self.type).newbyteorder("<")
        if min(self.rows, self.columns) < 0 or not self.rows * self.columns <= MAX_VALUES:
            raise ValueError(f"a table has more than {MAX_VALUES} values")
        content = zlib.decompressobj().decompress(self.data, self.rows * self.columns * stored.itemsize + 1)
        return np.frombuffer(content, stored).reshape(self.rows, self.columns)


class SavedRun(Part, frozen=True):
    name: str
    events: list[Event]
    counts: Packed
    stages: dict[str, Packed]

    @classmethod
    def of(cls, name: str, counts: Counts, trace: Trace) -> "SavedRun":
        return cls(
            name, trace.events, Packed.of(counts), {stage: Packed.of(rows) for stage, rows in trace.stages.items()}
        )

    def trace(self) -> Trace:
        return Trace({stage: rows.unpacked() for stage, rows in self.stages.items()}, self.events)

    def recording(self, sensor: Contract) -> Recording:
        names, units, scales = zip(*((each.name, each.unit, each.scale) for each in sensor.channels), strict=True)
        return Recording(self.name, names, units, self.counts.unpacked() * np.array(scales), sensor.rate_hz)


class Regression(Part, frozen=True, kw_only=True):
    format: Literal["warpspot-regression"] = "warpspot-regression"
    version: int = FORMAT_VERSION
    model_hash: str
    board: str
    measured: Limits
    limits: Limits  # they hold on `board` only
    sensor: Contract
    runs: Annotated[list[SavedRun], msgspec.Meta(min_length=1)]

    @property
    def chosen_limits(self) -> dict[str, int | None]:
        """Those that the user set or edited."""
        usual = msgspec.structs.asdict(self.measured.with_headroom())
        return {name: own for name, own in msgspec.structs.asdict(self.limits).items() if own != usual[name]}

    def check_stages(self, stages: Sequence[Stage], path: Path) -> None:
        """For the model that it was saved with."""
        wanted = {each.name: len(each.columns) for each in stages}
        for run in self.runs:
            widths = {name: table.columns for name, table in run.stages.items()}
            if widths != wanted or len({table.rows for table in run.stages.values()}) > 1:
                raise DataError(f"{path} is damaged: the tables of {run.name!r} do not match the model's stages")


def load_regression(path: Path) -> Regression:
    regression = read_versioned(path, Regression, FORMAT, FORMAT_VERSION, MAX_BYTES, DataError)
    try:
        for run in regression.runs:
            if not run.counts.rows or run.counts.columns != len(regression.sensor.channels):
                raise ValueError(f"the counts of {run.name!r} do not match the sensor's channels")
            run.trace(), run.recording(regression.sensor)
    except (ValueError, zlib.error) as error:
        raise DataError(f"{path} is damaged: {error}") from None
    return regression


def save_regression(regression: Regression, path: Path) -> None:
    check_replaceable(path, FORMAT, FORMAT_VERSION)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(regression), indent=1) + b"\n")
