"""A front, and one member per gesture, become a model."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from msgspec.structs import replace

from warpspot.hardware.boards import Board
from warpspot.hardware.cost import available, check_fit, estimate, excesses
from warpspot.model.templates.schema import Front, Member, Quantizer, Templates
from warpspot.training.templates.quantizing import quantizer_of

_PRICES = (0, *np.geomspace(0.01, 1000, 50))  # in F1, of a whole board


def member_quantizer(member: Member, squared: bool) -> Quantizer:
    points = np.frombuffer(member.points, np.uint8).reshape(-1, len(member.channels))
    return quantizer_of(member.channels, points.copy(), squared)


def assemble(model: Templates, front: Front, chosen: Sequence[int]) -> Templates:
    """`model` with these members, reading only the channels that they use."""
    members = [each[index] for each, index in zip(front.members, chosen, strict=True)]
    used = sorted({channel for member in members for channel in member.channels})
    return replace(
        model,
        sensor=front.sensor.only(used),
        decimator=replace(front.decimator, scalings=tuple(front.decimator.scalings[index] for index in used)),
        quantizers=tuple(
            replace(member_quantizer(member, front.squared), channels=tuple(map(used.index, member.channels)))
            for member in members
        ),
        spotters=tuple(replace(member.spotter, quantizer=index) for index, member in enumerate(members)),
        front=replace(front, chosen=tuple(chosen)),
    )


def choose(model: Templates, front: Front, allowed: Sequence[Sequence[int]], board: Board) -> Templates:
    """The best of the allowed members of each gesture. Cost counts against them as much as the board demands."""
    room = np.array(astuple(available(model, board))) + 1
    options = [
        [(index, _merit(members[index], front), _load(model, front, members[index], board) / room) for index in indices]
        for members, indices in zip(front.members, allowed, strict=True)
    ]
    scarce = np.zeros(len(room))
    for price in _PRICES:
        chosen = [max(each, key=lambda option: option[1] - price * scarce @ option[2])[0] for each in options]
        result = assemble(model, front, chosen)
        if not excesses(cost := estimate(result, board), result, board):
            break
        scarce = np.maximum(scarce, np.where(np.array(astuple(cost)) >= room, 1, 0.1))
    check_fit(result, board)
    return replace(result, training=replace(result.training, board=board.name)).checked()


def _merit(member: Member, front: Front) -> float:
    """F1, less a price for channels. Ties go to the fewest channels, and then to the fewest points."""
    price = (front.channel_price + 1e-6) * len(member.channels) / len(front.sensor.channels)
    return member.f1 - price - 1e-11 * member.size


def _load(model: Templates, front: Front, member: Member, board: Board) -> np.typing.NDArray[np.int64]:
    """The cost of a model with this member alone. What all such models share does not sway the choice."""
    blank = Quantizer(
        member.channels, ((0,) * len(member.channels),) * member.size, ((0,) * member.size,) * member.size
    )
    spotter = replace(member.spotter, quantizer=0)
    alone = replace(
        model, sensor=front.sensor, decimator=front.decimator, quantizers=(blank,), spotters=(spotter,), front=None
    )
    return np.array(astuple(estimate(alone, board)))
