"""The largest detector that suits a board, with blank tables."""

import math

import numpy as np

from warpspot.errors import DataError
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import check_fit, fits
from warpspot.model.detector.schema import PHASES, Decoder, Detector, Ending
from warpspot.model.schema import Training
from warpspot.model.stages.decimator import MAX_DECIMATION, Decimator, Scaling
from warpspot.recordings.recording import Floats
from warpspot.training.detector.segments import Segments
from warpspot.training.network.rounding import UNIT, blank_layer
from warpspot.training.options import Wishes

_STEPS_PER_GESTURE, _STEP_RATES_HZ = 12, (8, 25)  # for the shortest gesture, within these rates
_ANSWER_S, _WINDOW = 0.7, 2  # the look ahead with the window; and the window alone, in steps
_BASELINE_S, _FULL_SCALE = 0.4, 16  # of the running mean; and of a level, in deviations of the gestures
_LINEAR_SCALE = 4  # likewise, for levels that are no square roots
_CALM, _LINEAR_CALM, _PATIENCE = 16, 3, 36
_REWARD, _PENALTY, _LEAD = 3, 4, 8  # in natural logarithms of odds
_PATH_STEPS, _LONGEST_SURE = 6, 40  # a whole path counts as this many steps; a longer gesture is no surer
_SHORTEST, _LONGEST = 0.3, 2.5  # an event, in its gesture's median lengths
_OVERRUN_S = 2.5  # the most by which an event outlasts its gesture's longest example
_TAPS, _MOST_INPUTS = 6, 150
_HIDDEN, _SPACINGS = (32, 24, 20, 60), (2, 4, 6)  # the later layers read three copies; the spacings must be even
_WIDTHS = [2 * 0.933**each for each in range(30)]
_FLASH_SHARE = 0.3  # for the weights, so that most of a board is left to the user


def outline(segments: Segments, board: Board, training: Training, wishes: Wishes) -> Detector:
    decimator, channels = _decimator(segments, wishes), len(segments.sensor.channels)
    decoder, taps = _decoder(segments, decimator.factor, wishes), min(_TAPS, max(2, _MOST_INPUTS // channels))
    for width in _WIDTHS:
        units = [4 * round(each * width / 4) for each in _HIDDEN]
        model = Detector(
            labels=segments.labels,
            sensor=segments.sensor,
            training=training,
            decimator=decimator,
            taps=(0,) * taps,
            calm=_CALM if decimator.baseline else _LINEAR_CALM,
            patience=_PATIENCE,
            layers=(
                blank_layer(taps * channels, units[0]),
                *(blank_layer(units[at], units[at + 1], 3, spacing) for at, spacing in enumerate(_SPACINGS)),
                blank_layer(units[-1], decoder.outputs),
            ),
            decoder=decoder,
        )
        if model.weights <= _FLASH_SHARE * board.flash_bytes and fits(model, board):
            return model
    check_fit(model, board)
    return model


def _decimator(segments: Segments, wishes: Wishes) -> Decimator:
    rate_hz, lengths = segments.sensor.rate_hz, segments.lengths(np.median)
    if min(lengths) < PHASES + 1:
        shortest = segments.labels[int(np.argmin(lengths))]
        raise DataError(f"{shortest!r} lasts about {min(lengths):g} samples, and a gesture needs at least {PHASES + 1}")
    steps_hz = np.clip(_STEPS_PER_GESTURE * rate_hz / min(lengths), *_STEP_RATES_HZ)
    steps_hz = max(steps_hz, min(4 / (wishes.max_delay_s or 1), 50))
    factor = min(max(round(rate_hz / steps_hz), 1), MAX_DECIMATION, int(min(lengths) // (PHASES + 1)))
    if segments.turns_about:  # then only gravity tells which way is up, so it stays in the levels
        return Decimator(factor, _scalings(factor * (segments.poses() + _LINEAR_SCALE * segments.deviations())))
    baseline = max(1, round(math.log2(_BASELINE_S * rate_hz / factor + 0.5)))
    return Decimator(factor, _scalings(_FULL_SCALE * factor * segments.deviations()), baseline)


def _scalings(limits: Floats) -> tuple[Scaling, ...]:
    return tuple(Scaling(-each, each, (2**32 - 1) // (2 * each)) for each in limits.clip(1, 2**23).astype(int).tolist())


def _decoder(segments: Segments, factor: int, wishes: Wishes) -> Decoder:
    rate_hz, lengths = segments.sensor.rate_hz, (segments.lengths(np.median) / factor).clip(max=5000)
    steps = min(max(round(_ANSWER_S * rate_hz / factor), _WINDOW), 20)
    if wishes.max_delay_s:
        steps = min(steps, math.floor(wishes.max_delay_s * rate_hz / factor - 1))  # a gesture's end is uncertain too
    if steps < 1:
        raise DataError(f"at {rate_hz:g} Hz, `max_delay_s` must be at least {2 * factor / rate_hz:.2g} s")
    weights = 256 * _PATH_STEPS / np.minimum(lengths, _LONGEST_SURE)
    longest = np.minimum(_LONGEST * lengths, (segments.lengths(np.max) + _OVERRUN_S * rate_hz) / factor)
    endings = tuple(
        Ending(*each) for each in np.column_stack([weights, _SHORTEST * lengths, longest]).round().astype(int).tolist()
    )
    window = min(_WINDOW, max(1, steps // 2))
    return Decoder(_REWARD * UNIT, _PENALTY * UNIT, (0,) * len(lengths), steps - window, window, endings, _LEAD * UNIT)
