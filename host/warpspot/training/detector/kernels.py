"""Making up motion. A piece has a row for each step, in g or in DEGREES_A_SECOND.

A bare number that scales a normal draw is a standard deviation; inside `exp`, of a logarithm.
"""

from typing import NamedTuple

import numpy as np
from numpy import random

from warpspot.compiled import helper, kernel
from warpspot.model.detector.schema import PHASES
from warpspot.recordings.recording import Floats, Indices

DEGREES_A_SECOND = 250
NO_AXIS, ANY_AXIS = -1, 3

_GESTURE, _TURNED, _HALVES, _STROKES, _EVERYDAY = range(5)
_SHARES = np.cumsum([0.66, 0.15, 0.095, 0.095])  # of the first four, by number
_TILT, _DRIFT, _EVERYDAY_TILT = np.radians([18, 20, 25]).tolist()
_REPEATED = 0.15  # of the gestures come again at once
_ROLLED, _ROLLS = 0.25, (0.5, 0.95)  # this share of the gestures is also rolled about a level axis, by such radians


class Body(NamedTuple):
    axes: Indices  # the first channel of each sensor that has x, y and z
    gyroscopes: Indices  # those of them that measure turning
    steps_hz: float
    free_axis: int  # about which it may be held at any angle: 0 to 2, ANY_AXIS or NO_AXIS


@helper
def _between(low: float, high: float) -> float:
    """Evenly on a logarithmic scale."""
    return float(low * (high / low) ** random.random())


@helper
def _normal(rows: int, columns: int, size: float) -> Floats:
    values = np.empty((rows, columns))
    for row in range(rows):
        for column in range(columns):
            values[row, column] = random.normal(0.0, size)
    return values


@helper
def _smooth(steps: int, cycles: float, columns: int, size: float) -> Floats:
    """Noise of up to so many cycles a step: a cubic B-spline through random knots."""
    pace, offset = min(2.5 * cycles, 1.5), random.random()
    knots, noise = _normal(int(steps * pace) + 5, columns, 0.24 * size), np.empty((steps, columns))
    for step in range(steps):
        at, late = int(offset + step * pace), (offset + step * pace) % 1
        early = 1 - late
        second, third = 4 - 6 * late**2 + 3 * late**3, 4 - 6 * early**2 + 3 * early**3
        for column in range(columns):
            middle = second * knots[at + 1, column] + third * knots[at + 2, column]
            noise[step, column] = early**3 * knots[at, column] + middle + late**3 * knots[at + 3, column]
    return noise


@helper
def _times(rows: Floats, matrix: Floats) -> Floats:
    """These products are too small for BLAS."""
    product = np.zeros((len(rows), matrix.shape[1]))
    for row in range(len(rows)):
        for inner in range(len(matrix)):
            for column in range(matrix.shape[1]):
                product[row, column] += rows[row, inner] * matrix[inner, column]
    return product


@helper
def _mean(piece: Floats) -> Floats:
    return _times(np.full((1, len(piece)), 1 / len(piece)), piece)


@helper
def _size(motion: Floats) -> float:
    """The root mean square of a value."""
    return float(np.sqrt((motion * motion).sum() / motion.size) + 1e-9)


@helper
def _strain(motion: Floats, matrix: Floats, body: Body) -> None:
    for first in body.axes:
        for step in range(len(motion)):
            x, y, z = motion[step, first], motion[step, first + 1], motion[step, first + 2]
            for axis in range(3):
                motion[step, first + axis] = x * matrix[0, axis] + y * matrix[1, axis] + z * matrix[2, axis]


@helper
def _negate_gyroscopes(motion: Floats, body: Body) -> None:
    for first in body.gyroscopes:
        for step in range(len(motion)):
            for axis in range(first, first + 3):
                motion[step, axis] = -motion[step, axis]


@helper
def _turn(piece: Floats, angles: Floats, body: Body) -> None:
    """By one rotation vector, or by one for each step, whose change a gyroscope feels."""
    gibbs = np.empty_like(angles)
    for row in range(len(angles)):
        angle = np.sqrt(angles[row, 0] ** 2 + angles[row, 1] ** 2 + angles[row, 2] ** 2) + 1e-9
        for axis in range(3):
            gibbs[row, axis] = angles[row, axis] * np.tan(min(angle, 3.1) / 2) / angle
    for step in range(len(piece)):
        row = min(step, len(gibbs) - 1)
        a, b, c = gibbs[row, 0], gibbs[row, 1], gibbs[row, 2]
        scale = 2 / (1 + a * a + b * b + c * c)
        for at in body.axes:
            x, y, z = piece[step, at], piece[step, at + 1], piece[step, at + 2]
            u, v, w = b * z - c * y, c * x - a * z, a * y - b * x
            piece[step, at] += scale * (u + b * w - c * v)
            piece[step, at + 1] += scale * (v + c * u - a * w)
            piece[step, at + 2] += scale * (w + a * v - b * u)
        early, late = max(row - 1, 0), min(row + 1, len(gibbs) - 1)
        scale *= np.degrees(body.steps_hz / max(late - early, 1)) / DEGREES_A_SECOND
        u, v, w = gibbs[late, 0] - gibbs[early, 0], gibbs[late, 1] - gibbs[early, 1], gibbs[late, 2] - gibbs[early, 2]
        for at in body.gyroscopes:
            piece[step, at] -= scale * (u + b * w - c * v)
            piece[step, at + 1] -= scale * (v + c * u - a * w)
            piece[step, at + 2] -= scale * (w + a * v - b * u)


@helper
def _stretched(totals: Floats, segment: Indices, factor: int) -> tuple[Floats, int, int, float]:
    """A segment at another speed and cut; where its gesture starts and ends; and the logarithm of its slowness.

    A step is the exact mean of the samples that it covers, taken from their running totals.
    """
    before, start, end, after = segment[0], segment[1], segment[2], segment[3]
    head, tail = min(random.normal(0.04, 0.1), 0.3), min(random.normal(0.04, 0.1), 0.3)
    slowness, length = random.normal(0.0, 0.35), (end - start) * (1 - head - tail)
    steps = max(PHASES, int(length / factor * np.exp(slowness - 0.2) + random.random()))
    paces, usual = np.exp(_smooth(steps, 1.2 / steps, 1, 0.3)), length / steps
    paces *= length / paces.sum()
    lead, trail = int((start - before) / usual * random.random()), int((after - end) / usual * random.random())
    piece, place = np.empty((lead + steps + trail, totals.shape[1])), start + head * (end - start) - lead * usual
    for step in range(len(piece)):
        pace = paces[step - lead, 0] if lead <= step < lead + steps else usual
        middle, reach = place + pace / 2, max(pace, 1.0) / 2
        low, high = min(max(middle - reach, before), after - 1.0), max(min(middle + reach, after), before + 1.0)
        first, last = min(int(low), after - 1), min(int(high), after - 1)
        for at in range(totals.shape[1]):
            upper = totals[last, at] + (high - last) * (totals[last + 1, at] - totals[last, at])
            lower = totals[first, at] + (low - first) * (totals[first + 1, at] - totals[first, at])
            piece[step, at] = (upper - lower) / (high - low)
        place += pace
    return piece, lead, lead + steps, slowness


@helper
def _varied(piece: Floats, start: int, end: int, slowness: float, body: Body) -> Floats:
    """As someone else might do it: sharper or softer, askew, with other vigour, shakily, and held otherwise."""
    (steps, channels), length, pose = piece.shape, end - start, _mean(piece[start:end])
    motion = piece - pose
    slow, share, size = motion.copy(), min(1.0, _between(3.0, 12.0) / body.steps_hz), _size(motion)
    for at in range(channels):
        for step in range(1, steps):
            slow[step, at] = slow[step - 1, at] + share * (slow[step, at] - slow[step - 1, at])
        for step in range(steps - 2, -1, -1):
            slow[step, at] = slow[step + 1, at] + share * (slow[step, at] - slow[step + 1, at])
    motion = slow + (motion - slow) * np.exp(random.normal(0.0, 0.4))
    vigour = size / _size(motion) * np.exp(random.normal(0.0, 0.4) - slowness / 2)
    _strain(motion, np.eye(3) + _normal(3, 3, 0.15), body)
    motion = motion * vigour * np.exp(_smooth(steps, 1.5 / length, 1, 0.25))
    shaking = 0.7 * _size(motion) * random.random()
    varied: Floats = pose + motion + _smooth(steps, _between(1.0, 5.0) / length, channels, shaking)
    _turn(varied, _smooth(steps, 0.7 / max(length, body.steps_hz), 3, _DRIFT * random.random()), body)
    _turn(varied, _normal(1, 3, _TILT), body)
    return varied


@helper
def _unlike(motion: Floats, backwards: bool, body: Body) -> Floats:
    """Mirrored or turned, and negated if that is still much like it."""
    other: Floats = motion[:: -1 if backwards else 1].copy()
    axis = _normal(1, 3, 1.0)
    axis /= _size(axis) * np.sqrt(3)
    mirrored = random.random() < 0.6
    if mirrored:
        _strain(other, np.eye(3) - 2 * _times(axis.reshape(3, 1), axis), body)
    else:
        _turn(other, axis * random.uniform(1.4, 2.8), body)
    if mirrored != backwards:
        _negate_gyroscopes(other, body)
    if (other * motion).sum() > 0.35 * (motion * motion).sum():
        other *= -1.0
    return other


@helper
def _strokes(steps: int, channels: int) -> Floats:
    """The acceleration of two to five overlapping strokes, nearly in a plane."""
    count, overlap, plane = int(random.uniform(2.0, 6.0)), random.uniform(0.0, 0.5), _normal(3, channels, 1.0)
    lengths, waves, edge = np.exp(_normal(count, 1, 0.3)), np.zeros((steps, count)), 0.0
    for stroke in range(count):
        length = lengths[stroke, 0] / lengths.sum()
        start, end, edge = max(0.0, edge - overlap * length), min(1.0, edge + (1 + overlap) * length), edge + length
        for step in range(steps):
            phase = ((step + 0.5) / steps - start) / (end - start)
            waves[step, stroke] = np.sin(2 * np.pi * phase) if 0 < phase < 1 else 0
    return _times(waves, _times(_normal(count, 3, 1.0) * np.array([[1, 1, 0.3]]), plane))


@helper
def _rows(first: Floats, second: Floats) -> Floats:
    return np.concatenate((first, second))


@helper
def _decoy(kind: int, piece: Floats, second: Floats, alike: bool, body: Body) -> Floats:
    """No gesture, though it is made from one or two."""
    pose = _mean(piece)
    motion, other = piece - pose, second - _mean(second)
    if kind == _TURNED:
        motion = _unlike(motion, random.random() < 0.5, body)
    elif kind == _HALVES:
        other = _unlike(other, kind == _TURNED, body) if alike or random.random() < 0.5 else other
        first, last = (motion, other) if random.random() < 0.5 else (other, motion)
        cut = random.uniform(0.35, 0.65)
        motion = _rows(first[: max(1, int(cut * len(first)))], last[int(cut * len(last)) :])
    else:
        drawn = _strokes(len(motion), motion.shape[1])
        motion = drawn * (_size(motion) / _size(drawn))
    return pose + (_rows(_rows(motion, motion), motion) if random.random() < 0.08 else motion)


@helper
def _everyday(pose: Floats, body: Body) -> Floats:
    """A hand that turns, is jostled and perhaps swings. A gyroscope follows from the turning."""
    hz, channels = body.steps_hz, pose.shape[1]
    steps = max(2, int(hz * (_between(0.5, 2.0) if random.random() < 0.3 else random.uniform(2.0, 8.0))))
    angles = _smooth(steps, _between(0.15, 1.2) / hz, 3, _between(0.05, 0.7))
    bursts = np.exp(_smooth(steps, _between(0.2, 1.0) / hz, 1, random.random()))
    jostling = _smooth(steps, _between(0.7, 7.0) / hz, 3, _between(0.02, 0.9) / _size(bursts))
    push = _times(jostling, _normal(3, channels, 1.0)) * bursts
    if random.random() < 0.5:
        cycles, phase, waves = _between(0.3, 3.5) / hz, random.random(), np.empty((steps, 6))
        paces = _smooth(steps, cycles / 2, 1, _between(0.03, 0.25))
        for step in range(steps):
            phase += cycles * np.exp(paces[step, 0])
            for harmonic in range(1, 4):
                waves[step, 2 * harmonic - 2] = np.sin(2 * np.pi * harmonic * phase) / harmonic
                waves[step, 2 * harmonic - 1] = np.cos(2 * np.pi * harmonic * phase) / harmonic
        swing = _normal(6, channels, _between(0.06, 1.8)) * np.exp(_normal(6, 1, 0.5))
        push = push + _times(waves, swing) * np.exp(_smooth(steps, cycles / 2, 1, 0.2))
        rocking = _normal(2, 3, _between(0.03, 0.5) * min(1.0, 1 / (cycles * hz)))
        angles = angles + _times(waves, _rows(rocking, np.zeros((4, 3))))
    if random.random() < 0.3:  # it stops and starts
        going = 1 / (1 + np.exp(_smooth(steps, _between(0.2, 0.6) / hz, 1, 4.0)))
        push, angles = push * going, angles * going
    piece = pose + push
    for first in body.gyroscopes:
        piece[:, first : first + 3] = 0.0
    _turn(piece, angles, body)
    _turn(piece, _normal(1, 3, _EVERYDAY_TILT), body)
    return piece


@helper
def _holding(axis: int) -> Floats:
    """A rotation vector, evenly among all that the axis allows."""
    vector = _normal(1, 3, 1.0)
    if axis == ANY_AXIS:  # the vector and one more normal draw make a quaternion
        length = _size(vector) * np.sqrt(3)
        vector *= 2 * np.arctan2(length, abs(random.normal(0.0, 1.0))) / length
    else:
        vector *= 0.0
        vector[0, axis] = random.uniform(-np.pi, np.pi)
    return vector


@helper
def _piece(
    kind: int,
    example: int,
    totals: Floats,
    gestures: Indices,
    classes: Indices,
    background: Indices,
    factor: int,
    body: Body,
) -> tuple[Floats, int, int]:
    # The user's background makes up 30 % of everyday motion from a minute of it, and 80 % from half an hour.
    share = 0.3 * min(1, len(background) / 30) + 0.5 * min(1, len(background) / 900)
    own = kind == _EVERYDAY and random.random() < share
    segment = background[int(random.random() * len(background))] if own else gestures[example]
    piece, start, end, slowness = _stretched(totals, segment, factor)
    if kind == _EVERYDAY and not own:
        return _everyday(_mean(piece[start:end]), body), start, end
    if _GESTURE < kind < _EVERYDAY:
        other = int(random.random() * len(gestures))
        second, first, last, _ = _stretched(totals, gestures[other], factor)
        piece = _decoy(kind, piece[start:end], second[first:last], classes[other] == classes[example], body)
        start, end = 0, len(piece)
    if kind == _GESTURE and len(body.axes) and random.random() < _ROLLED:
        up, axis = _mean(piece)[:, body.axes[0] : body.axes[0] + 3].copy(), _normal(1, 3, 1.0)
        axis = axis - up * ((axis * up).sum() / (3 * _size(up) ** 2))
        _turn(piece, axis * (random.uniform(*_ROLLS) / _size(axis) / np.sqrt(3)), body)
    return _varied(piece, start, end, slowness, body), start, end


@kernel
def stream(
    totals: Floats,
    gestures: Indices,
    classes: Indices,
    background: Indices,
    factor: int,
    body: Body,
    steps: int,
    everyday_share: float,
    seed: int,
) -> tuple[Floats, Indices, Indices]:
    """Pieces with pauses; each step's phase, 0 or 1 + label * PHASES + phase; and its end, 0 or 1 + label or -1.

    An end of -1 lies too near a gesture's end to be called either. Every label comes equally often.
    """
    random.seed(seed)  # numba's own generator, which compiles far sooner than one that is passed around
    motion, phases, ends = np.zeros((steps, totals.shape[1])), np.zeros(steps, np.int64), np.zeros(steps, np.int64)
    at, idle, again, kind, example, counts = 1, 0, False, _GESTURE, 0, np.bincount(classes)
    held = np.zeros((1, 3))
    while True:
        previous, draw = kind, random.random()
        if not again:
            is_due = random.normal(idle, 100.0) < everyday_share * (at + 1000)
            kind = _EVERYDAY if is_due else int((random.random() > _SHARES).sum())
            example = int(random.random() * len(classes))
            while random.random() * counts[classes[example]] > counts.min():
                example = int(random.random() * len(classes))
        piece, start, end = _piece(kind, example, totals, gestures, classes, background, factor, body)
        repeats = kind == _GESTURE and random.random() < _REPEATED
        if again:  # nothing lies between two in a row
            piece, start, end = piece[start:], 0, end - start
        piece = piece[:end] if repeats else piece
        if body.free_axis != NO_AXIS:
            held = _holding(body.free_axis) if not again and random.random() < 0.3 else held
            _turn(piece, held, body)
        seconds = 0.0 if again or draw < 0.05 else random.uniform(0.0, 0.6) if draw < 0.55 else random.uniform(0.5, 2.5)
        pause = int(body.steps_hz * (0.8 * draw if kind == previous == _EVERYDAY else seconds))
        if at + pause + len(piece) + 4 > steps:
            return motion[1:at], phases[1:at], ends[1:at]
        noise = _normal(pause, piece.shape[1], _between(0.003, 0.05))
        for channel in range(piece.shape[1]):
            last, slope = motion[at - 1, channel], (piece[0, channel] - motion[at - 1, channel]) / (pause + 1)
            for step in range(pause):
                motion[at + step, channel] = last + slope * (step + 1) + noise[step, channel]
            for step in range(len(piece)):
                motion[at + pause + step, channel] = piece[step, channel]
        at += pause
        if kind == _GESTURE:
            for step in range(end - start):
                phases[at + start + step] = 1 + classes[example] * PHASES + step * PHASES // (end - start)
            for step in range(max(at + end - 5, 0), at + end + 4):
                ends[step] = 1 + classes[example] if abs(step + 1 - at - end) <= 1 else ends[step] or -1
        at, idle = at + len(piece), idle + len(piece) * (kind == _EVERYDAY)
        again = repeats
