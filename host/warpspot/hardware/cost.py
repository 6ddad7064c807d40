"""What a model's firmware will take on a board, known before it is built."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from warpspot.errors import FitError
from warpspot.hardware.boards import Board, Family
from warpspot.hardware.sensors import description_size
from warpspot.model.kinds import resource_use
from warpspot.model.schema import Model
from warpspot.model.trace import row_type
from warpspot.recordings.units import AXES, parse_unit

ANSWER_S = 0.1  # that an answer may take after a gesture, during which samples are missed

_FRAME_OVERHEAD = 4  # kind, sequence number and checksum
_REPLY_OVERHEAD = _FRAME_OVERHEAD + 10 + 15  # with the summary and one event


@dataclass(frozen=True)
class Cost:
    flash_bytes: int
    ram_bytes: int  # the stack included
    worst_cycles: int  # of one sample, with the answer that it may bring


@dataclass(frozen=True)
class Buffers:
    """The most samples in one request, and the bytes that the request and its reply can take."""

    batch: int
    request: int
    reply: int


def buffers(model: Model, board: Board) -> Buffers:
    sample, row, room = 2 * len(model.sensor.channels), row_type(model.stages).itemsize, board.family.frame_bytes
    step = model.step if model.cadence == "step" else 255  # a batch ends with its first event
    batch = max(1, min(max(1, (room - _REPLY_OVERHEAD) // (row or 1)) * step, (room - _FRAME_OVERHEAD) // sample, 255))
    reply = _REPLY_OVERHEAD + math.ceil(batch / step) * row
    description = _FRAME_OVERHEAD + description_size(min(len(model.sensor.channels), len(AXES)))
    return Buffers(batch, _FRAME_OVERHEAD + max(batch * sample, 5), max(reply, description))


def text_size(model: Model) -> int:
    """The bytes that hold any label as a C string."""
    return max((len(label.encode()) for label in model.labels), default=0) + 1


def available(model: Model, board: Board) -> Cost:
    answer = int(ANSWER_S * board.clock_hz) if resource_use(model).answer else 0
    return Cost(board.flash_bytes, board.ram_bytes, max(_period(model, board), answer))


def table_bytes(model: Model, pointer_bytes: int) -> int:
    own = resource_use(model)
    return sum(own.tables) + own.pointers * pointer_bytes + len(model.labels) * text_size(model)


def estimate(model: Model, board: Board) -> Cost:
    family, rates, own, frames = board.family, board.family.cost, resource_use(model), buffers(model, board)
    channels = model.sensor.channels
    sensed = len(channels) <= len(AXES) and all(parse_unit(each.unit) for each in channels)  # so it may have a driver
    prices = [rates.parts[part] for part in ["application", *own.parts, *["sensor"] * sensed]]
    state = own.ram + own.stamps * family.stamp_bytes + 2 * len(channels) + text_size(model) * sensed
    return Cost(
        sum(flash for flash, _ in prices) + table_bytes(model, family.pointer_bytes),
        sum(ram for _, ram in prices) + state + frames.request + frames.reply,
        _cycles(own.work + own.answer, family),
    )


def excesses(cost: Cost, model: Model, board: Board) -> list[str]:
    """In words, each way in which the cost is too high."""
    family, room, own = board.family, available(model, board), resource_use(model)
    per_sample = f"cycles per sample at {model.sensor.rate_hz:g} Hz"
    budgets = [
        (cost.flash_bytes, room.flash_bytes, "bytes of flash"),
        (cost.ram_bytes, room.ram_bytes, "bytes of RAM"),
        (cost.worst_cycles, room.worst_cycles, "cycles for an answer" if own.answer else per_sample),
        (max(own.tables, default=0), family.array_bytes, "bytes in one table"),
        (table_bytes(model, family.pointer_bytes), family.table_bytes, "bytes of tables"),
        (own.stamped_steps, family.longest_match, "steps per gesture"),
    ]
    if own.answer:
        budgets.append((_cycles(own.work, family), _period(model, board), per_sample))
    return over_limits(budgets)


def fits(model: Model, board: Board) -> bool:
    return not excesses(estimate(model, board), model, board)


def over_limits(budgets: Iterable[tuple[int, int, str]]) -> list[str]:
    return [f"{own - limit:,} {what} too many ({own:,} of {limit:,})" for own, limit, what in budgets if own > limit]


def check_fit(model: Model, board: Board) -> None:
    if found := excesses(estimate(model, board), model, board):
        raise FitError(
            f"the model does not fit {board.name}: it needs {' and '.join(found)}; "
            "train it for this board, with fewer gestures or channels if need be, or use a larger board"
        )


def _period(model: Model, board: Board) -> int:
    return max(0, int(board.clock_hz / model.sensor.rate_hz) - board.family.cost.sensor_cycles)


def _cycles(work: Counter[str], family: Family) -> int:
    return family.cost.cycles["sample"] + sum(count * family.cost.cycles[name] for name, count in work.items())
