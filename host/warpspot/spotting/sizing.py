"""Choosing the rate and the template lengths that fit a board."""

import math

import numpy as np

from warpspot.errors import DataError
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import check_fit, estimate, excesses
from warpspot.model.schema import (
    MAX_DECIMATION,
    SCORE_LIMIT,
    Decimator,
    Model,
    Quantizer,
    Scaling,
    Spotter,
    Training,
)
from warpspot.spotting.course import Course

SYMBOLS = 24
REWARD = 32
PENALTY = 80
WINDOW_S = 0.4
HOLD_S = 0.4

_AMPLE_CELLS = 24  # for the shortest gesture; more cost cycles and add little
_FEWEST_CELLS = 4
_ALLOWANCES = (1.1, 1.0)  # a template's length, as a multiple of its gesture's median


def outline(course: Course, board: Board, training: Training) -> Model:
    """The most detailed model that fits, with blank tables of the largest size that they may take."""
    # Each median is the length of a real example, so there is always one to elect.
    medians = [int(np.percentile(course.lengths(label), 50, method="higher")) for label in range(len(course.labels))]
    shortest, longest = min(medians), max(medians)
    coarsest = min(int(shortest / _FEWEST_CELLS), MAX_DECIMATION)
    if coarsest < 1:
        raise DataError(
            f"{course.labels[medians.index(shortest)]!r} lasts about {shortest:g} samples, "
            f"and a gesture needs at least {_FEWEST_CELLS}"
        )
    most_cells = min(SCORE_LIMIT // PENALTY, board.family.longest_match) - 2
    finest = math.ceil(max(_ALLOWANCES) * longest / most_cells)
    if finest > coarsest:
        raise DataError(
            f"{course.labels[medians.index(longest)]!r} lasts about {longest:g} samples, too long beside the "
            f"{shortest:g} of {course.labels[medians.index(shortest)]!r}; label each repetition on its own"
        )
    for factor in range(min(max(finest, int(shortest / _AMPLE_CELLS)), coarsest), coarsest + 1):
        for allowance in _ALLOWANCES:
            cells = [math.ceil(allowance * median / factor) for median in medians]
            model = _blank(course, board, training, factor, cells)
            if not excesses(estimate(model, board), model, board):
                return model
    check_fit(estimate(model, board), model, board)
    return model


def _blank(course: Course, board: Board, training: Training, factor: int, cells: list[int]) -> Model:
    channels = len(course.sensor.channels)
    steps_per_second = course.sensor.rate_hz / factor
    # Quick gestures come in quick succession, so no wait is as long as half of one.
    longest_wait = min(max(min(cells) // 2, 2), 15)
    spotters = tuple(
        Spotter(
            label=label,
            quantizer=0,
            template=(0,) * count,
            reward=REWARD,
            penalty=PENALTY,
            threshold=0,
            window=int(np.clip(round(WINDOW_S * steps_per_second), 2, longest_wait)),
            longest=min(3 * count, board.family.longest_match),
        )
        for label, count in enumerate(cells)
    )
    return Model(
        labels=course.labels,
        sensor=course.sensor,
        decimator=Decimator(factor, (Scaling(0, 0, 0),) * channels),
        quantizers=(Quantizer(tuple(range(channels)), ((0,) * channels,) * SYMBOLS, ((0,) * SYMBOLS,) * SYMBOLS),),
        spotters=spotters,
        hold=min(round(HOLD_S * steps_per_second), longest_wait),
        training=training,
    )
