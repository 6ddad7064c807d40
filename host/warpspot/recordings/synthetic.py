"""Synthetic wrist motion for the demo and for tests. It is no substitute for recordings."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import fourier_gaussian
from scipy.spatial.transform import Rotation

from warpspot.recordings.recording import Floats, Gesture, Recording

# A motion gives, for each phase from 0 to 1, the hand's acceleration in g and its turn in degrees.
Motion = Callable[[Floats], tuple[Floats, Floats]]

_X, _Y, _Z = np.eye(3)


def _wave(phase: Floats, cycles: float, axis: Floats, offset: float = 0) -> Floats:
    """A sine along `axis` that fades in and out."""
    return np.outer(np.sin(2 * np.pi * (cycles * phase + offset)) * np.sin(np.pi * phase) ** 0.5, axis)


def _bump(phase: Floats, axis: Floats) -> Floats:
    return np.outer(np.sin(np.pi * phase) ** 2, axis)


GESTURES: dict[str, tuple[float, Motion]] = {  # usual seconds, motion
    "circle": (1.4, lambda p: (_wave(p, 1.5, _Y) + _wave(p, 1.5, _Z, 0.25), _bump(p, 10 * _X))),
    "flip": (1.2, lambda p: (_wave(p, 1, 0.2 * _Z), _bump(p, 160 * _X))),
    "punch": (0.8, lambda p: (_wave(p, 1, 2 * _X), _bump(p, 25 * _X))),
    "shake": (1.2, lambda p: (_wave(p, 3, 1.5 * _Y), _wave(p, 3, 15 * _Z))),
}


def synthetic_motion(
    repetitions: int = 10,
    *,
    labels: Sequence[str] = tuple(GESTURES),
    rate_hz: float = 50,
    speeds: tuple[float, float] = (0.8, 1.25),
    tilt_degrees: float = 5,
    noise_g: float = 0.02,
    gyroscope: bool = False,
    seed: int = 0,
) -> Recording:
    """A labelled stream of each gesture `repetitions` times, shuffled, amid everyday motion."""
    random = np.random.default_rng(seed)
    parts = [_everyday(random, rate_hz)]
    gestures = []
    position = len(parts[0][0])
    for label in random.permutation(list(labels) * repetitions).tolist():
        seconds, motion = GESTURES[label]
        phase = np.linspace(0, 1, round(seconds * rate_hz / random.uniform(*speeds)))
        acceleration, turn = motion(phase ** random.uniform(0.9, 1.1))
        vigour = random.uniform(0.85, 1.15)
        parts += [(vigour * acceleration, vigour * turn), _everyday(random, rate_hz)]
        gestures.append(Gesture(label, position, position + len(phase)))
        position += len(phase) + len(parts[-1][0])

    acceleration, turn = (np.concatenate(series) for series in zip(*parts, strict=True))
    turn += tilt_degrees * _drift(random, position, 3 * rate_hz)
    attitude = Rotation.from_rotvec(turn, degrees=True)
    samples = attitude.apply(acceleration + _Z, inverse=True) + random.normal(0, noise_g, (position, 3))
    channels, units = ["ax", "ay", "az"], ["g"] * 3
    if gyroscope:
        spin = (attitude[:-1].inv() * attitude[1:]).as_rotvec(degrees=True) * rate_hz
        samples = np.hstack([samples, np.vstack([spin, spin[-1]]) + random.normal(0, 1, (position, 3))])
        channels, units = [*channels, "gx", "gy", "gz"], units + ["deg/s"] * 3
    return Recording("synthetic", tuple(channels), tuple(units), samples.round(4), rate_hz, gestures=tuple(gestures))


def _everyday(random: np.random.Generator, rate_hz: float) -> tuple[Floats, Floats]:
    """A few seconds of rest, walking, fidgeting or reaching, which begin and end at rest."""
    seconds = random.uniform(1.5, 4)
    phase = np.linspace(0, 1, round(seconds * rate_hz))
    still = np.zeros((len(phase), 3))
    match random.integers(4):
        case 0:
            steps = seconds * random.uniform(1.6, 2)
            return _wave(phase, steps, 0.3 * _Z), _wave(phase, steps / 2, 15 * _Y)
        case 1:
            return 0.15 * _drift(random, len(phase), 0.1 * rate_hz) * _bump(phase, np.ones(3)), still
        case 2:
            return _wave(phase, 1, random.normal(0, 0.1, 3)), _bump(phase, random.normal(0, 25, 3))
    return still, still


def _drift(random: np.random.Generator, length: int, smoothness: float) -> Floats:
    """Smooth noise on three axes, with a deviation of about 1."""
    spectrum = np.fft.fft(random.normal(size=(length, 3)), axis=0)
    noise = np.fft.ifft(fourier_gaussian(spectrum, (smoothness, 0)), axis=0).real
    return np.asarray(noise * np.sqrt(2 * np.sqrt(np.pi) * smoothness))
