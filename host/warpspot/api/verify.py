"""`verify`: proof that the firmware gives the expected answers, and what it costs."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from msgspec import structs

from warpspot.device.comparison import Mismatch, compare, compare_events
from warpspot.device.emulators.registry import choose_emulator
from warpspot.device.link import Kind
from warpspot.device.ports import connect
from warpspot.device.regression import (
    FORMAT,
    FORMAT_VERSION,
    Limits,
    Regression,
    SavedRun,
    load_regression,
    save_regression,
)
from warpspot.device.replay import Replay, replay
from warpspot.errors import DataError, OutputError, refuse_unused
from warpspot.files import PathLike, check_replaceable
from warpspot.firmware.image import read_image
from warpspot.firmware.project import build_model, project_folder, with_remembered
from warpspot.firmware.sources import c_name
from warpspot.hardware.cost import Cost, excesses, over_limits
from warpspot.hardware.target import TargetOptions, target_of
from warpspot.model.contract import Stream, conform
from warpspot.model.execution import in_rows
from warpspot.model.file import ModelSource, load_model
from warpspot.model.kinds import start
from warpspot.model.schema import Model
from warpspot.model.trace import Trace
from warpspot.progress import OnProgress, tracked
from warpspot.recordings.importing.sources import Data, Rate, Unit, is_empty, read
from warpspot.results import Result, command


@dataclass(frozen=True)
class PerSample:
    mean: float
    max: int


@dataclass(frozen=True)
class Verification(Result):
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
    excesses: list[str]  # each way in which the run went past a limit

    @property
    def passed(self) -> bool:
        return not self.mismatches and not self.excesses


@dataclass(frozen=True)
class _Case:
    path: str
    stream: Stream
    saved: SavedRun | None = None


@command
def verify(
    model: ModelSource,
    data: Data = (),
    output: PathLike | None = None,
    *,
    emulator: str | None = None,
    port: str | None = None,
    elf: PathLike | None = None,
    regression: PathLike | None = None,
    save: PathLike | None = None,
    max_flash: int | None = None,
    max_ram: int | None = None,
    max_cycles: int | None = None,
    rate_hz: Rate = None,
    unit: Unit = None,
    progress: OnProgress | None = None,
    **options: Unpack[TargetOptions],
) -> Verification:
    """Compare each stage of the firmware's run with the host's, on an emulator or on the board at `port`.

    The firmware is built unless `elf` is given; a board must have been flashed already. A run that passes
    can be saved, and given later as `regression` in place of `data`.
    """
    if port:
        refuse_unused("beside `port`", emulator=emulator)
    if elf:
        refuse_unused("beside `elf`", output=output, **{key: own for key, own in options.items() if key != "board"})
    if regression:
        refuse_unused("beside `regression`", rate_hz=rate_hz, unit=unit)
    if is_empty(data) != bool(regression):
        raise DataError("give either recordings or `regression`")
    loaded, name = load_model(model), c_name(None, model)
    target = target_of(loaded, replay_only=True, **(with_remembered(Path(output), options) if output else options))
    board = target.board
    machine = None if port else choose_emulator(board, emulator)
    earlier = load_regression(Path(regression)) if regression else None
    if earlier and earlier.model_hash == loaded.hash:
        earlier.check_stages(loaded.stages, Path(regression or ""))
    kept = _limits_to_keep(Path(save), board.name) if save else {}
    cases = _saved_cases(loaded, earlier) if earlier else _cases(loaded, data, rate_hz, unit)
    folder = Path(output or project_folder(name, board, for_checks=True))
    image = read_image(Path(elf), board) if elf else build_model(loaded, name, target, folder)

    with ExitStack() as stack:
        url = stack.enter_context(machine.run(image.elf, board)).port if machine else str(port)
        link = stack.enter_context(connect(url, board.boot_seconds if port else 0))
        greeting = link.greet(loaded.hash)
        replays = [replay(link, loaded, case.stream.counts, greeting.batch) for case in tracked(cases, "replaying")]
        stack_bytes = link.status().stack_bytes
        if greeting.has_sensor:
            link.request(Kind.LIVE, b"\0")  # back to its own work

    same_model = earlier is not None and earlier.model_hash == loaded.hash
    expected = start(loaded).run_each([case.stream.counts for case in cases])
    differences = [
        _compare(loaded, case, host, each.trace, same_model)
        for case, host, each in zip(cases, expected, replays, strict=True)
    ]
    samples = sum(len(case.stream.counts) for case in cases)
    ticks_per_instruction = machine.ticks_per_instruction if machine else None
    work = _per_sample(replays, samples, ticks_per_instruction or 1)
    cycles, instructions = (None, work) if ticks_per_instruction else (work, None)
    cost = Cost(image.flash_bytes, image.static_ram_bytes + stack_bytes, work.max if work else 0)
    measured = Limits(
        cost.flash_bytes, cost.ram_bytes, cycles.max if cycles else None, instructions.max if instructions else None
    )
    # An instruction takes a cycle at least, so a limit on cycles binds instructions too.
    given = Limits(max_flash, max_ram, max_cycles, max_cycles)
    replayed = earlier.limits if earlier and earlier.board == board.name else Limits()
    limits = _merged(given, structs.replace(replayed, **kept))
    result = Verification(
        board=board.name,
        target=machine.name if machine else url,
        samples=samples,
        events=sum(len(each.trace.events) for each in replays),
        mismatches=sum(count for count, _ in differences),
        first_mismatch=next((first for _, first in differences if first), None),
        elf=image.elf,
        flash_bytes=cost.flash_bytes,
        ram_bytes=cost.ram_bytes,
        stack_bytes=stack_bytes or None,
        cycles_per_sample=cycles,
        instructions_per_sample=instructions,
        excesses=excesses(cost, loaded, board) + _past(measured, limits),
    )
    if save and result.passed:
        runs = [
            SavedRun.of(Path(case.path).name, case.stream.counts, each.trace)
            for case, each in zip(cases, replays, strict=True)
        ]
        chosen = (earlier.chosen_limits if earlier and earlier.board == board.name else {}) | kept
        saved = Regression(
            model_hash=loaded.hash,
            board=board.name,
            measured=measured,
            limits=_merged(given, structs.replace(measured.with_headroom(), **chosen)),
            sensor=loaded.sensor,
            runs=runs,
        )
        save_regression(saved, Path(save))
    return result


def _limits_to_keep(path: Path, board: str) -> dict[str, int | None]:
    """Those that the user chose in the file that is to be replaced."""
    check_replaceable(path, FORMAT, FORMAT_VERSION)
    if not path.exists() or not path.stat().st_size:
        return {}
    if (earlier := load_regression(path)).chosen_limits and earlier.board != board:
        raise OutputError(f"{path} holds limits that were chosen for {earlier.board}; save this run under another name")
    return earlier.chosen_limits


def _cases(model: Model, data: Data, rate_hz: Rate, unit: Unit) -> list[_Case]:
    recordings, runner = read(data, rate_hz=rate_hz, unit=unit), start(model)
    if not (cases := [_Case(each.path, stream) for each in recordings for stream in runner.streams(each)]):
        raise DataError("every recording is too short to be a gesture")
    return cases


def _saved_cases(model: Model, earlier: Regression) -> list[_Case]:
    return [_Case(each.name, conform(each.recording(earlier.sensor), model.sensor)[0], each) for each in earlier.runs]


def _compare(model: Model, case: _Case, host: Trace, device: Trace, same_model: bool) -> tuple[int, Mismatch | None]:
    stream, saved = case.stream, case.saved
    count, first = compare(model, saved.trace() if saved and same_model else host, device)
    if first:
        return count, replace(first, path=case.path, sample=int(stream.rows[min(first.sample, len(stream.counts) - 1)]))
    if saved and not same_model:  # another model has other stages and scores, so only its events must agree
        found = [replace(in_rows(event, stream), score=0) for event in device.events]
        count, first = compare_events([replace(event, score=0) for event in saved.events], found)
    return count, first and replace(first, path=case.path)


def _per_sample(replays: Sequence[Replay], samples: int, ticks_per_unit: float) -> PerSample | None:
    total, most = sum(each.total_ticks for each in replays), max(each.most_ticks for each in replays)
    return PerSample(total / samples / ticks_per_unit, round(most / ticks_per_unit)) if most else None


def _merged(first: Limits, second: Limits) -> Limits:
    return Limits(*(mine or other for mine, other in zip(structs.astuple(first), structs.astuple(second), strict=True)))


def _past(measured: Limits, limits: Limits) -> list[str]:
    names = ("bytes of flash", "bytes of RAM", "cycles in one sample", "instructions in one sample")
    budgets = zip(structs.astuple(measured), structs.astuple(limits), names, strict=True)
    return over_limits((needed, limit, name) for needed, limit, name in budgets if needed and limit)
