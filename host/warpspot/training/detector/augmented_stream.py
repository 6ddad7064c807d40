"""A long synthetic stream to learn from: varied examples, varied background, and decoys that are no gesture."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from warpspot.model.arrays import Counts
from warpspot.model.contract import to_counts
from warpspot.recordings.recording import Floats, Indices
from warpspot.training.detector.segments import Segments
from warpspot.training.network.augmenting import Variation, triples, varied

_Piece = tuple[Counts, Indices | None]  # with its targets, if any is a gesture

_EXAMPLES = Variation(tilt_degrees=12, speed=0.25, warp=0.3, vigour=0.3, skew=0.12, crop=0.07)
_BACKGROUND = Variation(tilt_degrees=9, speed=0.3, warp=0.3, vigour=0.4, skew=0.2, crop=0)
_TURNED = replace(_BACKGROUND, tilt_degrees=60, vigour=0.6)
# Shares of the samples. What lies between a stream's gestures makes better decoys than any that are made up.
_GESTURE_SHARES, _DECOY_SHARES, _BACKGROUND_SHARE, _TURNED_SHARE = (0.55, 0.35), (0.08, 0.35), 0.2, 0.05
_REPEATED = 0.15  # of the gestures come twice in a row, with no pause
_MIRRORED = 0.6  # of the examples that become decoys
_LEAST_TURN = 1.0  # radians, for the others
_NOISE = 0.1  # the most between pieces, as a share of the gestures' deviation


def augmented_stream(segments: Segments, samples: int, random: Generator) -> tuple[Counts, Indices]:
    """About this many samples and the ramps that join them, with a target for each."""
    gestures, decoys = (
        float(np.interp(segments.cut_out, (0, 1), each)) * samples for each in (_GESTURE_SHARES, _DECOY_SHARES)
    )
    # Every label comes equally often, however many examples it has.
    chances = 1 / np.bincount(segments.classes)[segments.classes]
    pieces = _copies(
        segments, segments.contexts, gestures * (1 - _REPEATED), _EXAMPLES, random, chances / chances.sum()
    )
    for counts, targets in _copies(segments, segments.gestures, gestures * _REPEATED / 2, _EXAMPLES, random):
        pieces.append((np.tile(counts, (2, 1)), np.tile(targets, 2) if targets is not None else None))
    pieces += everyday(segments, samples, random)
    pieces += [
        (_decoy(each, segments, random), None)
        for each, _ in _copies(segments, segments.gestures, decoys, _EXAMPLES, random)
    ]
    return joined(pieces, segments, random)


def everyday(segments: Segments, samples: int, random: Generator) -> list[_Piece]:
    """The background, also in other poses. Without any, smooth noise and stillness stand in for it."""
    usual, turned = _BACKGROUND_SHARE * samples, _TURNED_SHARE * samples
    real = min(1, len(segments.background) / 30)  # a minute of it is enough to stand alone
    pieces = _copies(segments, segments.background, real * usual, _BACKGROUND, random)
    pieces += _copies(segments, segments.background, real * turned, _TURNED, random)
    for share, variation in [((1 - real) * usual, _BACKGROUND), ((2 - real) * turned, _TURNED)]:
        made_up = _copies(segments, segments.gestures, share, variation, random)
        pieces += [(_noise(each, segments, random.uniform(0, 1.2) ** 2, random), None) for each, _ in made_up]
    return [(counts, None) for counts, _ in pieces]


def joined(pieces: list[_Piece], segments: Segments, random: Generator) -> tuple[Counts, Indices]:
    """In a random order, with noisy ramps between: from none at all to a few seconds."""
    order, rate_hz = random.permutation(len(pieces)), segments.sensor.rate_hz
    brief = random.random(len(order)) < 0.5
    seconds = np.where(brief, random.uniform(0, 0.6, len(order)), random.uniform(0.5, 2.5, len(order)))
    ramps = (rate_hz * seconds).astype(int)
    sizes = np.array([len(pieces[index][0]) for index in order])
    ends = np.cumsum(ramps + sizes)
    counts, targets = np.empty((ends[-1], segments.counts.shape[1]), np.int16), np.zeros(ends[-1], np.int64)
    deviation = np.median([segments.counts[start:end].std(axis=0) for start, end in segments.gestures[:200]], axis=0)
    noise = random.normal(size=(4 * ramps.max() + 1, len(deviation))) * deviation * _NOISE
    last = pieces[order[0]][0][0].astype(float)
    for index, ramp, start, end, draw in zip(order, ramps, ends - sizes, ends, random.random(len(order)), strict=True):
        own, own_targets = pieces[index]
        line = last + (own[0] - last) * (np.arange(ramp) / max(ramp, 1))[:, None]
        counts[start - ramp : start] = to_counts(line + draw * noise[start % (len(noise) - ramp) :][:ramp])
        counts[start:end], targets[start:end] = own, 0 if own_targets is None else own_targets
        last = own[-1].astype(float)
    return counts, targets


def _copies(
    segments: Segments,
    spans: Indices,
    samples: float,
    variation: Variation,
    random: Generator,
    chances: Floats | None = None,
) -> list[_Piece]:
    if not len(spans) or samples < 1:
        return []
    chosen = spans[random.choice(len(spans), int(samples / np.diff(spans).mean()) + 1, p=chances)]
    counts, places, sources = varied(segments.counts, chosen, triples(segments.sensor), variation, random)
    targets = segments.targets[sources]
    return [(counts[start:end], targets[start:end]) for start, end in places.tolist()]


def _decoy(example: Counts, segments: Segments, random: Generator) -> Counts:
    """The example's motion turned or mirrored, perhaps backwards; or noise of its size."""
    axes = triples(segments.sensor)
    if not len(axes) or random.random() > 0.4 + 0.3 * segments.cut_out:
        return _noise(example, segments, random.uniform(0.3, 1.8), random)
    direction, mean = random.normal(size=3), example.mean(axis=0)
    direction /= np.linalg.norm(direction)
    if random.random() < _MIRRORED:
        change = np.eye(3) - 2 * np.outer(direction, direction)
    else:
        change = Rotation.from_rotvec(direction * random.uniform(_LEAST_TURN, np.pi)).as_matrix()
    motion = example - mean
    for first in axes:
        motion[:, first : first + 3] = motion[:, first : first + 3] @ change
    return to_counts((mean + motion)[:: random.choice([1, -1])])


def _noise(example: Counts, segments: Segments, size: float, random: Generator) -> Counts:
    """Smooth noise about the example's mean pose, `size` times as strong."""
    width = random.uniform(0.03, 0.25) * segments.sensor.rate_hz
    noise = gaussian_filter1d(random.normal(size=example.shape), width, axis=0, mode="wrap") * random.random(
        example.shape[1]
    )
    strength = size * example.std(axis=0).mean() / (noise.std(axis=0).mean() + 1e-9)
    return to_counts(
        example.mean(axis=0) + strength * noise * np.sin(np.linspace(0, 3.14, len(example)))[:, None] ** 0.5
    )
