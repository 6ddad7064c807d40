"""`verify`: proof that the firmware gives the host's answers, and what it costs."""

from dataclasses import dataclass, replace
from pathlib import Path

from warpspot.api.building import DEFAULT_BOARD, build
from warpspot.device.comparison import Mismatch, compare
from warpspot.device.emulators import choose_emulator, emulate
from warpspot.device.link import connect
from warpspot.device.replay import replay
from warpspot.errors import DeviceError
from warpspot.files import PathLike
from warpspot.firmware.image import read_image
from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import Cost, excesses
from warpspot.model.contract import conform
from warpspot.model.execution import run
from warpspot.model.storage import ModelSource, load_model
from warpspot.recordings.sources import Data, read


@dataclass(frozen=True)
class PerSample:
    mean: float
    max: int


@dataclass(frozen=True)
class Verification:
    board: str
    target: str  # the emulator that ran it
    samples: int
    events: int
    mismatches: int
    first_mismatch: Mismatch | None
    elf: Path
    flash_bytes: int
    ram_bytes: int  # the stack included, where it can be measured
    stack_bytes: int | None
    cycles_per_sample: PerSample | None
    excesses: list[str]  # each way in which the run went past the board's limits

    @property
    def passed(self) -> bool:
        return not self.mismatches and not self.excesses


def verify(
    model: ModelSource,
    data: Data,
    output: PathLike | None = None,
    *,
    board: str = DEFAULT_BOARD,
    emulator: str | None = None,
    elf: PathLike | None = None,
    rate_hz: float | None = None,
    unit: str | None = None,
) -> Verification:
    """Build the firmware, or take `elf`, and compare each stage of its run with the host's."""
    loaded, target = load_model(model), load_board(board)
    emulator = choose_emulator(target, emulator)
    streams = [
        (recording, stream)
        for recording in read(data, rate_hz=rate_hz, unit=unit)
        for stream in conform(recording, loaded.sensor)
    ]
    image = read_image(Path(elf), target) if elf else build(model, output, board=board)

    with emulate(image.elf, target, emulator) as port, connect(port) as link:
        greeting = link.greet()
        if greeting.model_hash != loaded.hash:
            raise DeviceError(f"the firmware holds model {greeting.model_hash}, not {loaded.hash}")
        replays = [replay(link, loaded, stream.counts, greeting.batch) for _, stream in streams]
        stack_bytes = link.stack_bytes()

    mismatches, first_mismatch = 0, None
    for (recording, stream), result in zip(streams, replays, strict=True):
        count, first = compare(loaded, run(loaded, stream.counts), result.trace)
        mismatches += count
        if first and not first_mismatch:
            row = stream.rows[min(first.sample, len(stream.counts) - 1)]
            first_mismatch = replace(first, path=recording.path, sample=int(row))

    samples = sum(len(stream.counts) for _, stream in streams)
    cycles = PerSample(
        sum(result.total_cycles for result in replays) / samples,
        max(result.most_cycles for result in replays),
    )
    cost = Cost(image.flash_bytes, image.static_ram_bytes + stack_bytes, cycles.max)
    return Verification(
        board=board,
        target=emulator,
        samples=samples,
        events=sum(len(result.trace.events) for result in replays),
        mismatches=mismatches,
        first_mismatch=first_mismatch,
        elf=image.elf,
        flash_bytes=cost.flash_bytes,
        ram_bytes=cost.ram_bytes,
        stack_bytes=stack_bytes or None,
        cycles_per_sample=cycles if cycles.max else None,
        excesses=excesses(cost, loaded, target),
    )
