"""`verify`: proof that the firmware gives the host's answers, and what it costs."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from warpspot.api.building import build, check_folder
from warpspot.device.comparison import Mismatch, compare
from warpspot.device.emulators.catalogue import choose_emulator
from warpspot.device.link import Kind
from warpspot.device.ports import connect
from warpspot.device.replay import Replay, replay
from warpspot.errors import ToolError
from warpspot.files import PathLike
from warpspot.firmware.image import read_image
from warpspot.hardware.boards import DEFAULT_BOARD, load_board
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
    target: str  # the emulator or the port
    samples: int
    events: int
    mismatches: int
    first_mismatch: Mismatch | None
    elf: Path
    flash_bytes: int
    ram_bytes: int  # the stack included, where it can be measured
    stack_bytes: int | None
    cycles_per_sample: PerSample | None
    instructions_per_sample: PerSample | None  # what emulated ARM boards give instead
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
    port: str | None = None,
    elf: PathLike | None = None,
    rate_hz: float | None = None,
    unit: str | None = None,
) -> Verification:
    """Compare each stage of the firmware's run with the host's, on an emulator or on the board at `port`.

    The firmware is built unless `elf` is given. A board must have been flashed with the model already.
    """
    if port and emulator:
        raise ToolError("give --port or --emulator, not both")
    loaded, target = load_model(model), load_board(board)
    machine = None if port else choose_emulator(target, emulator)
    streams = [
        (recording, stream)
        for recording in read(data, rate_hz=rate_hz, unit=unit)
        for stream in conform(recording, loaded.sensor)
    ]
    image = read_image(Path(elf or build(model, output or check_folder(model, board), board=board).elf), target)

    with ExitStack() as stack:
        url = stack.enter_context(machine.run(image.elf, target)).port if machine else str(port)
        link = stack.enter_context(connect(url, target.boot_seconds if port else 0))
        greeting = link.greet(loaded.hash)
        replays = [replay(link, loaded, stream.counts, greeting.batch) for _, stream in streams]
        stack_bytes = link.status().stack_bytes
        if greeting.has_sensor:
            link.request(Kind.LIVE, b"\0")  # back to its own work

    mismatches, first_mismatch = 0, None
    for (recording, stream), result in zip(streams, replays, strict=True):
        count, first = compare(loaded, run(loaded, stream.counts), result.trace)
        mismatches += count
        if first and not first_mismatch:
            row = stream.rows[min(first.sample, len(stream.counts) - 1)]
            first_mismatch = replace(first, path=recording.path, sample=int(row))

    samples = sum(len(stream.counts) for _, stream in streams)
    ticks_per_instruction = machine.ticks_per_instruction if machine else None
    work = _per_sample(replays, samples, ticks_per_instruction or 1)
    cost = Cost(image.flash_bytes, image.static_ram_bytes + stack_bytes, work.max if work else 0)
    return Verification(
        board=board,
        target=machine.name if machine else url,
        samples=samples,
        events=sum(len(result.trace.events) for result in replays),
        mismatches=mismatches,
        first_mismatch=first_mismatch,
        elf=image.elf,
        flash_bytes=cost.flash_bytes,
        ram_bytes=cost.ram_bytes,
        stack_bytes=stack_bytes or None,
        cycles_per_sample=None if ticks_per_instruction else work,
        instructions_per_sample=work if ticks_per_instruction else None,
        excesses=excesses(cost, loaded, target),
    )


def _per_sample(replays: Sequence[Replay], samples: int, ticks_per_unit: float) -> PerSample | None:
    total, most = sum(each.total_ticks for each in replays), max(each.most_ticks for each in replays)
    return PerSample(total / samples / ticks_per_unit, round(most / ticks_per_unit)) if most else None
