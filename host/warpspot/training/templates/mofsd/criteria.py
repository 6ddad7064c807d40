"""How well symbols part a gesture from all else. A table counts steps: a row per class, a column per symbol."""

import math

import numpy as np

from warpspot.compiled import kernel
from warpspot.model.arrays import Bytes
from warpspot.recordings.recording import Indices


@kernel
def count_table(symbols: Bytes, spans: Indices, size: int) -> Indices:
    """Row 0 counts the steps inside the spans, and row 1 the others."""
    tallies = np.zeros((4, 256), np.int64)  # symbols come in runs, and one tally would wait for itself
    for step in range(len(symbols)):
        tallies[step & 3, symbols[step]] += 1
    table = np.zeros((2, size), np.int64)
    for span in range(len(spans)):
        for symbol in symbols[spans[span, 0] : spans[span, 1]]:
            table[0, symbol] += 1
    for symbol in range(size):
        table[1, symbol] = tallies[:, symbol].sum() - table[0, symbol]
    return table


@kernel
def ameva(table: Indices) -> float:
    ratios = 0.0
    for counts in table:
        row_sum = counts.sum()
        for symbol in range(len(counts)):
            if counts[symbol]:
                ratios += counts[symbol] ** 2 / (row_sum * table[:, symbol].sum())
    return float(table.sum() * (ratios - 1) / (table.shape[1] * (len(table) - 1)))


@kernel
def ur_caim(table: Indices) -> float:
    total = table.sum()
    caim = entropy = redundancy = uncertainty = 0.0
    for counts in table:
        row_share = counts.sum() / total
        for symbol in range(len(counts)):
            if counts[symbol]:
                share, column_share = counts[symbol] / total, table[:, symbol].sum() / total
                entropy -= share * math.log(share)
                redundancy += (1 - row_share) * share * math.log(share / (row_share * column_share))
                uncertainty += share * math.log(column_share / share)
    for counts in table.T:
        caim += counts.max() ** 2 / max(counts.sum(), 1) / (table.shape[1] * total)
    return caim * redundancy / entropy * (1 - uncertainty / entropy) if entropy else 0.0


@kernel
def variety(template: Bytes) -> tuple[int, float]:
    """The number of distinct symbols, and their entropy as a share of the most that so many can have."""
    counts = np.zeros(256, np.int64)
    for symbol in template:
        counts[symbol] += 1
    distinct, entropy = 0, 0.0
    for count in counts:
        if count:
            distinct += 1
            entropy -= count / len(template) * math.log(count / len(template))
    return distinct, entropy / math.log(distinct) if distinct > 1 else 0.0


CRITERIA = {"ur-caim": ur_caim, "ameva": ameva}
