"""The paper's features in integers, from sums that a device can keep as the samples arrive."""

import numpy as np

from warpspot.compiled import inner, kernel
from warpspot.model.arrays import Counts
from warpspot.model.classifier.schema import MEASURES
from warpspot.recordings.recording import Indices

LIMIT = 4095  # of a value, so that 4096 fourth powers fit 63 bits
_MEASURE_COUNT = len(MEASURES)


@inner
def _divide(dividend: int, divisor: int) -> int:
    """Towards zero, as in C; 0 for a constant channel."""
    return 0 if divisor == 0 else dividend // divisor if dividend >= 0 else -(-dividend // divisor)


@inner
def _moments(values: Indices) -> tuple[int, int, int]:
    """The deviation in 16ths, and the skew and the excess kurtosis in 256ths."""
    count = len(values)
    centre = _divide(values.sum(), count)
    first = second = third = fourth = 0
    for value in values:
        offset = value - centre
        first, second, third, fourth = first + offset, second + offset**2, third + offset**3, fourth + offset**4
    variance = (second * count - first * first) * 256 // (count * count)
    deviation = int(np.sqrt(variance))
    fourth -= 4 * first * _divide(third, count)  # the centre is up to one count from the mean
    third -= 3 * first * (second // count)
    skew = _divide(_divide(third * 4096, count) * 256, deviation**3)
    kurtosis = _divide(_divide(_divide(fourth, count) * 4096, variance) * 4096, variance) - 768
    return deviation, skew, kurtosis if variance else 0


@inner
def _hilbert(values: Indices, taps: Indices, transformed: Indices) -> None:
    """A circular convolution with (2 / period) * cot(pi * lag / period), at the odd lags."""
    count = len(values)
    period = count << (count & 1)
    for tap in range(period // 4):
        lag = 2 * tap + 1
        share = (lag << 16) // period
        square = share * share >> 15
        series = 26951 + (square * (4433 + (square * (1042 + (square * 342 >> 15)) >> 15)) >> 15)
        taps[tap] = (32768 - (square * series >> 15)) * 20861 // lag >> 15  # x * cot(x), times 2 / (pi * lag)
    for row in range(count):
        total = 0
        for tap in range(period // 4):
            lag = 2 * tap + 1
            total += taps[tap] * (values[row - lag] - values[row + lag - count])
        transformed[row] = min(max((total + 16384) >> 15, -LIMIT), LIMIT)


@kernel
def measures(counts: Counts, spans: Indices, shifts: Indices, transform: bool) -> Indices:
    """By span, measure and channel. Without `transform`, the three that need it are 0."""
    channels, longest = counts.shape[1], (spans[:, 1] - spans[:, 0]).max()
    found = np.zeros((len(spans), _MEASURE_COUNT, channels), np.int64)
    values, scratch = np.empty((channels, longest), np.int64), np.empty((2, longest), np.int64)
    deviations, sums = np.empty(channels, np.int64), np.empty(channels, np.int64)
    for span in range(len(spans)):
        own, count = found[span], spans[span, 1] - spans[span, 0]
        for channel in range(channels):
            total = squares = alternating = 0
            for row in range(count):
                value = min(max(counts[spans[span, 0] + row, channel] >> shifts[channel], -LIMIT), LIMIT)
                values[channel, row] = value
                total, squares, alternating = total + value, squares + value * value, value - alternating
            ends = total * total + (0 if count & 1 else alternating * alternating)  # the spectrum's first and last
            deviations[channel], own[1, channel], own[2, channel] = _moments(values[channel, :count])
            sums[channel], own[0, channel] = total, _divide(total * 256, count)
            own[5, channel], own[9, channel] = (count * squares + ends) // 2, squares - ends // count
            if transform:
                transformed = scratch[1, :count]
                _hilbert(values[channel, :count], scratch[0], transformed)
                own[6, channel] = _moments(transformed)[1]
                own[7, channel], own[8, channel] = transformed.min(), transformed.max()
        for channel in range(channels):
            other = channel - 2 if channel % 3 == 2 else min(channel + 1, channels - 1)
            for row in range(count):
                own[4, channel] += values[channel, row] * values[other, row]
            covariance = _divide((count * own[4, channel] - sums[channel] * sums[other]) * 256, count * count)
            own[3, channel] = _divide(covariance * 4096, deviations[channel] * deviations[other])
    return found
