"""Sample rates, gaps, and resampling onto an even clock."""

import math

import numpy as np

from warpspot.recordings.recording import Floats, Indices

# Sensor clocks are this inexact anyway, and templates stretch by far more.
RATE_TOLERANCE = 0.02
MIN_RATE_HZ, MAX_RATE_HZ = 1, 20_000
_FILTER_REACH = 11  # outputs on either side: the ten of resample_poly, and one for the interpolation
_MEASURED = 200_000  # samples, which give the rate to more digits than are kept


def gap_ends(times: Floats, rate_hz: float) -> Indices:
    """The index of each sample that follows a gap too long to bridge by interpolation."""
    return np.flatnonzero(np.diff(times) > max(0.5, 5 / rate_hz)) + 1


def measure_rate(times: Floats) -> float | None:
    """Samples per second, not counting gaps and dropped samples."""
    times = times[:_MEASURED]
    steps = np.diff(times)
    if not steps.any():
        return None
    if steps.max() < 1.5 * steps.min():
        return float(f"{len(steps) / (times[-1] - times[0]):.4g}")
    steps = np.delete(steps, gap_ends(times, 1 / float(np.median(steps[steps > 0]))) - 1)
    usual = steps[steps < 1.75 * np.median(steps)]
    period = (usual if len(usual) >= 0.9 * len(steps) and usual.any() else steps).mean()
    return float(f"{1 / period:.4g}")


def resample(samples: Floats, times: Floats, rate_hz: float) -> tuple[Floats, Indices]:
    """Samples at `rate_hz`, and the input row at or before each. Even input passes unchanged."""
    periods = (times - times[0]) * rate_hz
    last = len(times) - 1
    jitter = np.abs(periods - np.linspace(0, periods[-1], len(times))).max()
    if jitter < 0.45 and abs(periods[-1] - last) <= max(0.45, RATE_TOLERANCE * last):
        return samples, np.arange(len(times))

    grid = np.arange(math.floor(periods[-1]) + 1)
    even = _filtered(samples, periods, range(len(grid)), len(times) / len(grid))
    return even, np.searchsorted(periods, grid + 1e-6, side="right") - 1


class Resampler:
    """`resample` for an even stream that arrives in pieces. `stretch` is its samples for each one that comes out."""

    def __init__(self, stretch: float) -> None:
        self._stretch, self._margin = stretch, _FILTER_REACH if stretch > 1 else 0
        self._kept: list[Floats] = []  # the rows that the filter still needs
        self._taken = self.given = 0

    def due(self, waiting: int, finish: bool = False) -> int:
        """How many will have come out in all, after this many more have gone in."""
        reached = math.floor((self._taken + waiting - 1) / self._stretch + 1e-9) + 1
        return max(self.given, reached - self._margin * (not finish))

    def feed(self, samples: Floats, finish: bool) -> Floats:
        start, end, last = self.given, self.due(len(samples), finish), self.due(len(samples), True)
        self._kept, self._taken, self.given = [*self._kept, *samples], self._taken + len(samples), end
        if start == end or self._stretch == 1:
            self._kept = self._kept if self._stretch != 1 else []
            return samples[: end - start]
        first = max(0, start - self._margin)
        self._kept = self._kept[math.floor(first * self._stretch) - self._taken :]
        periods = np.arange(self._taken - len(self._kept), self._taken) / self._stretch
        return _filtered(np.array(self._kept), periods, range(first, last), self._stretch)[start - first : end - first]


def _filtered(samples: Floats, periods: Floats, outputs: range, stretch: float) -> Floats:
    # Interpolate at the input's own density or more, so that the filter sees what would alias.
    oversampling = math.ceil(stretch - RATE_TOLERANCE) or 1
    fine = np.arange(outputs.start * oversampling, outputs.stop * oversampling) / oversampling
    even = np.column_stack([np.interp(fine, periods, channel) for channel in samples.T])
    if oversampling > 1:
        from scipy.signal import resample_poly

        even = resample_poly(even, 1, oversampling, padtype="edge")
    return even
