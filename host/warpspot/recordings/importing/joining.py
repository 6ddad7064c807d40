"""Sensors that an app saved in separate files become one recording."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from warpspot.errors import DataError
from warpspot.recordings.recording import Floats, Notes, Recording
from warpspot.recordings.timing import gap_ends
from warpspot.recordings.vocabulary import standard_order


def joined(parts: Sequence[Recording]) -> Recording:
    """On the clock of the fastest, for as long as all of them ran. Without clocks, row by row."""
    if len(parts) == 1:
        return parts[0]
    subject = " and ".join(part.path for part in parts) + " are sensors of one recording"
    clocks = [part.times for part in parts if part.times is not None and part.rate_hz]
    if len(clocks) == len(parts):
        lead = max(parts, key=lambda part: round(np.log(part.rate_hz or 1), 1))
        assert lead.times is not None
        first = int(np.searchsorted(lead.times, max(each[0] for each in clocks) - 1e-6))
        last = int(np.searchsorted(lead.times, min(each[-1] for each in clocks) + 1e-6))
        if last - first < 2:
            raise DataError(f"{subject}, but their times do not overlap")
        blocks = [_interpolated(part, lead.times[first:last]) for part in parts]
        lead = lead.cut(first, last)
    elif not clocks and len(set(map(len, parts))) == 1:
        lead, blocks = parts[0], [part.samples for part in parts]
    else:
        raise DataError(f"{subject}, but cannot be joined without a time column in each")
    names, units = [name for part in parts for name in part.channels], [unit for part in parts for unit in part.units]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise DataError(f"{subject}, but both have the channel {twice!r}")
    order = standard_order(names)
    files = [(part.path.rpartition("/")[2], part.notes.columns) for part in parts]
    columns = {f"{title} in {name}": use for name, own in files for title, use in own.items()}
    notes = Notes(columns, {reason: count for part in parts for reason, count in part.notes.skipped.items()})
    channels, ordered_units = (tuple(each[at] for at in order) for each in (names, units))
    return replace(lead, channels=channels, units=ordered_units, samples=np.hstack(blocks)[:, order], notes=notes)


def _interpolated(part: Recording, times: Floats) -> Floats:
    """With NaN inside the sensor's own gaps."""
    assert part.times is not None
    samples = np.column_stack([np.interp(times, part.times, channel) for channel in part.samples.T])
    in_gap = np.isin(np.searchsorted(part.times, times + 1e-9), gap_ends(part.times, part.rate_hz or 1))
    samples[in_gap & ~np.isin(times, part.times)] = np.nan
    return samples
