"""Choosing the rate and the template lengths that fit a board."""

import math
from dataclasses import dataclass

import numpy as np

from warpspot.errors import DataError
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import check_fit, fits
from warpspot.model.schema import Training
from warpspot.model.stages.decimator import MAX_DECIMATION, Decimator, Scaling
from warpspot.model.templates.schema import SCORE_LIMIT, Quantizer, Spotter, Templates
from warpspot.training.templates.training_stream import TrainingStream

SYMBOLS = 24
REWARD = 32
PENALTY = 80
WINDOW_S = 0.4
HOLD_S = 0.4

_FEWEST_CELLS = 4
_MODEST_QUANTIZER = (4, 16)  # channels and points, where each gesture has its own


@dataclass(frozen=True)
class Demands:
    """What a method would like room for."""

    ample_cells: int = 24  # for the shortest gesture; more cost cycles and add little
    allowances: tuple[float, ...] = (1.1, 1.0)  # a template's length, as a multiple of its gesture's median
    windows: tuple[int, int] | None = None  # in steps, where the method sets them
    own_quantizers: bool = False


def outline(stream: TrainingStream, board: Board, training: Training, demands: Demands) -> Templates:
    """The most detailed model that fits, with blank tables of the largest size that they may take."""
    # Each median is the length of a real example, so there is always one to elect.
    medians = [int(np.percentile(stream.lengths(label), 50, method="higher")) for label in range(len(stream.labels))]
    shortest, longest = min(medians), max(medians)
    coarsest = min(int(shortest / _FEWEST_CELLS), MAX_DECIMATION)
    if coarsest < 1:
        raise DataError(
            f"{stream.labels[medians.index(shortest)]!r} lasts about {shortest:g} samples, "
            f"and a gesture needs at least {_FEWEST_CELLS}"
        )
    most_cells = min(SCORE_LIMIT // PENALTY, board.family.longest_match) - 2
    finest = math.ceil(longest / most_cells)
    if finest > coarsest:
        raise DataError(
            f"{stream.labels[medians.index(longest)]!r} lasts about {longest:g} samples, too long beside the "
            f"{shortest:g} of {stream.labels[medians.index(shortest)]!r}; label each repetition on its own"
        )
    for factor in range(min(max(finest, int(shortest / demands.ample_cells)), coarsest), coarsest + 1):
        for allowance in demands.allowances:
            cells = [min(math.ceil(allowance * median / factor), most_cells) for median in medians]
            model = _blank(stream, board, training, demands, factor, cells)
            if fits(model, board):
                return model
    check_fit(model, board)
    return model


def _blank(
    stream: TrainingStream, board: Board, training: Training, demands: Demands, factor: int, cells: list[int]
) -> Templates:
    channels = len(stream.sensor.channels)
    steps_per_second = stream.sensor.rate_hz / factor
    # Quick gestures come in quick succession, so no wait is as long as half of one.
    longest_wait = min(max(min(cells) // 2, 2), 15)
    window = (
        demands.windows[1] if demands.windows else int(np.clip(round(WINDOW_S * steps_per_second), 2, longest_wait))
    )
    width, size = (
        (min(channels, _MODEST_QUANTIZER[0]), _MODEST_QUANTIZER[1]) if demands.own_quantizers else (channels, SYMBOLS)
    )
    quantizer = Quantizer(tuple(range(width)), ((0,) * width,) * size, ((0,) * size,) * size)
    spotters = tuple(
        Spotter(label, 0, (0,) * count, REWARD, PENALTY, 0, window, min(3 * count, board.family.longest_match), base=0)
        for label, count in enumerate(cells)
    )
    return Templates(
        labels=stream.labels,
        sensor=stream.sensor,
        decimator=Decimator(factor, (Scaling(0, 0, 0),) * channels),
        quantizers=(quantizer,) * (len(cells) if demands.own_quantizers else 1),
        spotters=spotters,
        hold=min(round(HOLD_S * steps_per_second), longest_wait),
        training=training,
    )
