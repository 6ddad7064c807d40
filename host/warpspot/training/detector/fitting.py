"""Sizing a detector for its board, and fitting it."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from warpspot.errors import DataError
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import check_fit, fits
from warpspot.model.detector import kernels
from warpspot.model.detector.schema import HIGHEST, PHASES, Decoder, Detector
from warpspot.model.execution import run
from warpspot.model.schema import Contract, Training
from warpspot.model.stages.decimator import MAX_DECIMATION, Decimator, Scaling, step_sums, to_levels
from warpspot.recordings.recording import Recording
from warpspot.training.detector.augmented_stream import augmented_stream, everyday, joined
from warpspot.training.detector.segments import Segments, gather
from warpspot.training.network.fitting import fit_weights
from warpspot.training.network.rounding import blank_layers, rounded
from warpspot.training.options import Wishes
from warpspot.training.scaling import fit_scalings

_STEPS_PER_GESTURE, _STEP_RATES_HZ = 12, (8, 25)  # for the shortest gesture, within these rates
_LOOKAHEAD, _WINDOW = 6, 2  # steps
_USUAL_DELAY_S = 1.0
_MEMORIES = ((0,) * 10 + (1,) * 6 + (2,) * 3, (0,) * 7 + (1,) * 4 + (2,) * 2, (0, 0, 0, 1, 1, 1, 2, 2))
_HIDDEN = (56, 48)
_SHRINKING = (1, 0.85, 0.7, 0.55, 0.4, 0.25)
_MOST_INPUTS = 320
_CALM, _PATIENCE = 3, 24
_AUGMENTED_STEPS, _MOST_VALUES, _UPDATES = 200_000, 40_000_000, 20_000
# In natural logarithms of odds. A gesture's first phases are often still unclear, so they get a head start.
_REWARD, _PENALTY, _HEAD_START = 3, 4, 1.5
_USUAL_SHARE, _SHARES = 0.5, np.linspace(0.2, 0.9, 15)  # of a perfect score, for a threshold
_LONGEST_PERFECT = 40  # steps; a longer gesture need not last longer to be sure
_EVERYDAY_HOURS = 2
_ENOUGH_BACKGROUND_S = 60


def fit_detector(
    recordings: Sequence[Recording], sensor: Contract, board: Board, seed: int, wishes: Wishes
) -> Detector:
    random, segments = np.random.default_rng(seed), gather(recordings, sensor)
    examples = tuple(np.bincount(segments.classes).tolist())
    blank = _outline(segments, board, Training("auto", board.name, seed, examples, _advice(segments)), wishes)
    factor, lookahead = blank.step, blank.decoder.lookahead

    counts, targets = augmented_stream(
        segments, min(_AUGMENTED_STEPS * factor, _MOST_VALUES // len(sensor.channels)), random
    )
    sums = step_sums(counts, factor)
    targets = targets[factor // 2 :: factor][: len(sums)]
    decimator = Decimator(factor, fit_scalings(sums[targets > 0][::5], sensor))
    levels = to_levels(sums, decimator)
    inputs, _ = kernels.update_taps(
        levels, kernels.memory_state(levels[0], len(blank.taps), 1), np.array(blank.taps), 0, 1
    )
    inputs, targets = inputs[lookahead:], targets[: len(targets) - lookahead]

    weights = fit_weights(inputs, targets, [len(layer.biases) for layer in blank.layers], _UPDATES, random)
    weights[-1][1][np.arange(len(weights[-1][1])) % PHASES != 0] += _HEAD_START
    layers, unit = rounded(weights, inputs)
    decoder = replace(blank.decoder, reward=_within(_REWARD * unit), penalty=_within(_PENALTY * unit))
    model = replace(blank, decimator=decimator, layers=layers, decoder=decoder)
    return _with_thresholds(model, segments, wishes, random).checked()


def _advice(segments: Segments) -> tuple[str, ...]:
    idle = (segments.targets == 0).sum() / segments.sensor.rate_hz
    advice = (
        f"there {'is no' if idle < 1 else f'are only {idle:.0f} s of'} motion without gestures, "
        "so synthetic motion stood in for it; "
        "a few minutes of real everyday motion as `background` are better at preventing false alarms"
    )
    return (advice,) if idle < _ENOUGH_BACKGROUND_S else ()


def _within(value: float) -> int:
    return min(max(round(value), 1), HIGHEST // _LONGEST_PERFECT)


def _outline(segments: Segments, board: Board, training: Training, wishes: Wishes) -> Detector:
    """The largest that fits, with blank tables."""
    rate_hz, channels, labels = segments.sensor.rate_hz, len(segments.sensor.channels), len(segments.labels)
    lengths = segments.median_lengths()
    if min(lengths) < PHASES + 1:
        shortest = segments.labels[int(np.argmin(lengths))]
        raise DataError(f"{shortest!r} lasts about {min(lengths):g} samples, and a gesture needs at least {PHASES + 1}")
    delay_s = wishes.max_delay_s or _USUAL_DELAY_S
    step_rate = max(np.clip(_STEPS_PER_GESTURE * rate_hz / min(lengths), *_STEP_RATES_HZ), min(4 / delay_s, 50))
    factor = min(max(round(rate_hz / step_rate), 1), MAX_DECIMATION, int(min(lengths) // (PHASES + 1)))
    steps = math.floor(delay_s * rate_hz / factor - 0.5)  # the end of a gesture is itself uncertain
    window = min(_WINDOW, max(1, steps // 2))
    if steps < 1:
        raise DataError(f"at {rate_hz:g} Hz, `max_delay_s` must be at least {1.5 * factor / rate_hz:.2g} s")
    decoder = Decoder(1, 1, (0,) * labels, min(_LOOKAHEAD, steps - window), window)
    memories = [each for each in _MEMORIES if len(each) * channels <= _MOST_INPUTS] or _MEMORIES[-1:]
    for index, shrinking in enumerate(_SHRINKING):
        for taps in memories[: 1 + index]:
            model = Detector(
                labels=segments.labels,
                sensor=segments.sensor,
                training=training,
                decimator=Decimator(factor, (Scaling(0, 0, 0),) * channels),
                taps=taps,
                calm=_CALM,
                patience=_PATIENCE,
                layers=blank_layers(
                    len(taps) * channels, [*(4 * round(each * shrinking / 4) for each in _HIDDEN), 1 + PHASES * labels]
                ),
                decoder=decoder,
            )
            if fits(model, board):
                return model
    check_fit(model, board)
    return model


def _with_thresholds(model: Detector, segments: Segments, wishes: Wishes, random: Generator) -> Detector:
    """For a wished rate, the lowest that keep to it on fresh copies of the background."""
    perfect = model.decoder.reward * np.minimum(np.array(segments.median_lengths()) / model.step, _LONGEST_PERFECT)

    def at(share: float) -> Detector:
        return replace(model, decoder=replace(model.decoder, thresholds=tuple((share * perfect).astype(int).tolist())))

    if wishes.false_alarms_per_hour is None:
        return at(_USUAL_SHARE)
    rate_hz = segments.sensor.rate_hz
    samples = min(int(_EVERYDAY_HOURS * 3600 * rate_hz), _MOST_VALUES // len(segments.sensor.channels))
    counts, _ = joined(everyday(segments, 3 * samples, random), segments, random)
    events = run(at(_SHARES[0]), counts).events
    alarms = np.array([(model.labels.index(each.label), each.score) for each in events], int).reshape(-1, 2)
    allowed = wishes.false_alarms_per_hour * len(counts) / rate_hz / 3600
    share = next((each for each in _SHARES if (alarms[:, 1] > each * perfect[alarms[:, 0]]).sum() <= allowed), None)
    if share is None:
        advice = f"no threshold keeps to {wishes.false_alarms_per_hour:g} false alarms an hour, so the highest is used"
        return replace(at(_SHARES[-1]), training=replace(model.training, advice=(*model.training.advice, advice)))
    return at(share)
