"""Where a table parts the repetitions of a gesture: by blank lines, or by jumps at even intervals."""

from collections import Counter

import numpy as np

from warpspot.recordings.recording import Floats

_FEWEST_ROWS = 8
_PERIODS = range(16, 2001)


def blank_line_breaks(breaks: list[int], rows: int, fewest_pieces: int) -> list[int]:
    """Those of the blank lines that part repetitions, and are not just loose typing."""
    if not breaks:
        return []
    lengths = np.diff([0, *breaks, rows])
    usual, count = Counter(lengths.tolist()).most_common(1)[0]
    on_grid = [row for row in breaks if row % usual == 0]
    if count > 1 and usual >= _FEWEST_ROWS and len(on_grid) == (rows - 1) // usual:
        breaks = on_grid
    elif np.median(lengths) < _FEWEST_ROWS:
        return []
    else:  # a scrap belongs to the repetition after it
        least = np.median(lengths) / 3
        breaks = [row for row, length in zip(breaks, lengths, strict=False) if min(length, rows - row) > least]
    return breaks if len(breaks) + 1 >= fewest_pieces else []


def fixed_length_breaks(samples: Floats) -> list[int]:
    """Where the signal jumps at even intervals, as when a sketch prints a fixed number of rows after each trigger."""
    if len(samples) < 3 * _PERIODS.start or not (spread := np.nan_to_num(samples).std(axis=0)).all():
        return []
    jumps = np.append(0, np.abs(np.diff(samples, axis=0)) @ (1 / spread))
    sudden = jumps > np.maximum(2 * np.roll(jumps, 1), np.sort(jumps)[int(0.9 * len(jumps))])
    for period in np.flatnonzero(sudden[: _PERIODS.stop]).tolist():
        marks = sudden[period::period]
        # Chance could line up a few jumps, but hardly with a whole number of repetitions as well.
        enough = len(marks) >= 8 or (len(marks) >= 2 and len(samples) % period == 0 and _stand_out(jumps, period))
        if period in _PERIODS and enough and marks.mean() >= 0.75:
            return list(range(period, len(samples), period))
    return []


def _stand_out(jumps: Floats, period: int) -> bool:
    return bool(np.median(jumps[period::period]) > np.percentile(jumps, 97))
