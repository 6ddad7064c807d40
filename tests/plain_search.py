"""The evaluation of a MOFSD candidate, transcribed plainly: scalar loops, the O(nm) table, one run per threshold.

numba compiles it so that it is also the baseline of tools/benchmark_search.py.
"""

import numba
import numpy as np


@numba.njit(cache=True)
def quantize(levels, channels, points):
    symbols = np.zeros(len(levels), np.int64)
    for step in range(len(levels)):
        nearest = 1 << 30
        for symbol in range(len(points)):
            distance = 0
            for index in range(len(channels)):
                distance += (np.int64(levels[step, channels[index]]) - points[symbol, index]) ** 2
            if distance < nearest:
                nearest, symbols[step] = distance, symbol
    return symbols


@numba.njit(cache=True)
def lcs_length(first, second):
    table = np.zeros((len(first) + 1, len(second) + 1), np.int64)
    for row in range(len(first)):
        for column in range(len(second)):
            if first[row] == second[column]:
                table[row + 1, column + 1] = table[row, column] + 1
            else:
                table[row + 1, column + 1] = max(table[row, column + 1], table[row + 1, column])
    return table[-1, -1]


@numba.njit(cache=True)
def run(symbols, template, penalties, reward, threshold, window, longest):
    """Which steps are spotted, and the last score."""
    scores, starts = np.zeros(len(template), np.int64), np.zeros(len(template), np.int64)
    spotted = np.zeros(len(symbols), np.bool_)
    previous, best, peak, first, now = 0, -(1 << 30), 0, 0, 0
    while now < len(symbols):
        diagonal, diagonal_start, up, up_start, symbol = 0, now, 0, now, symbols[now]
        for cell in range(len(template)):
            left, left_start = scores[cell], starts[cell]
            if symbol == template[cell]:
                up, up_start = diagonal + reward, diagonal_start
            else:
                if diagonal >= up:
                    up, up_start = diagonal, diagonal_start
                if left > up:
                    up, up_start = left, left_start
                up -= penalties[symbol, template[cell]]
            scores[cell], starts[cell], diagonal, diagonal_start = up, up_start, left, left_start
        if up > previous and up > best:
            best, peak, first = up, now, max(up_start, now + 1 - longest)
        previous = up
        if best > threshold and now - peak > window:
            spotted[first : peak + 1] = True
            scores[:], starts[:], previous, best, now = 0, peak + 1, 0, -(1 << 30), peak
        now += 1
    if best > threshold:
        spotted[first : peak + 1] = True
    return spotted, previous


def inside(stretch):
    marks = np.zeros(len(stretch.levels), bool)
    for start, end in stretch.spans:
        marks[start:end] = True
    return marks


def criterion(name, table):
    table, size, total = table[:, table.any(axis=0)], table.shape[1], table.sum()
    shares = table / total
    rows, columns = shares.sum(axis=1, keepdims=True), shares.sum(axis=0)
    if name == "ameva":
        return total * ((shares**2 / rows / columns).sum() - 1) / size
    safe = np.where(table, shares, 1)
    entropy = -(shares * np.log(safe)).sum()
    cair = ((1 - rows) * shares * np.log(safe / rows / columns)).sum() / entropy
    caiu = (shares * np.log(columns / safe)).sum() / entropy
    return (shares.max(axis=0) ** 2 / columns).sum() / size * cair * (1 - caiu)


def assess(job, genome):
    """The five objectives, the violation and the threshold."""
    protocol, train_set, trial, cells = (
        job.protocol,
        job.parts[0],
        job.parts[:2][-1],
        len(job.blank.template),
    )
    channels, reward = np.flatnonzero(genome.mask), protocol.reward
    points = np.floor(255 * genome.points[:, channels] + 0.5).astype(np.int64)
    distances = ((points[:, None] - points) ** 2).sum(axis=2) ** (1 if protocol.squared else 0.5)
    penalty = round(genome.penalty[0] * min(protocol.most_penalty, 32767 // cells))
    penalties = (np.floor(255 / max(distances.max(), 1) * distances + 0.5).astype(np.int64) * penalty + 127) // 255

    symbols = quantize(train_set.levels, channels, points)
    examples = [symbols[start:end] for start, end in train_set.spans]
    lengths = np.zeros((len(examples), len(examples)), int)
    for one, other in zip(*np.triu_indices(len(examples), 1), strict=True):
        lengths[one, other] = lengths[other, one] = lcs_length(examples[one], examples[other])
    elected = np.where([0 < len(each) <= cells for each in examples], lengths.sum(axis=1), -1).argmax()
    template = examples[elected]
    mean = np.mean(
        [run(each, template, penalties, reward, 1 << 30, 0, 1)[1] for each in examples if each is not template]
    )
    gains = np.where(np.arange(len(points))[:, None] == template, reward, -penalties[:, template])
    floor = gains[:, ::-1].cumsum(axis=1).max() if protocol.guarded else 0

    shares = np.unique(template, return_counts=True)[1] / len(template)
    violation = max(0, 3 - len(shares)) + max(0, floor - mean) / reward
    own, f1, threshold = inside(train_set), 0, 0
    table = np.array([np.bincount(symbols[marks], minlength=len(points)) for marks in (own, ~own)])
    if not violation:
        sweep = floor + (mean - floor) * np.linspace(1, 0, 16) if protocol.guarded else mean * (1 - np.arange(11) / 20)
        stream, truth, results = (
            symbols if trial is train_set else quantize(trial.levels, channels, points),
            inside(trial),
            [],
        )
        for each in sweep:
            spotted, _ = run(stream, template, penalties, reward, int(each), genome.window, job.blank.longest)
            results.append(
                2 * np.count_nonzero(spotted & truth) / (np.count_nonzero(spotted) + np.count_nonzero(truth))
            )
        width = 2 * protocol.margin + 1
        around = [sum(results[first : first + width]) / width for first in range(len(results) + 1 - width)]
        f1, threshold = max(around), int(sweep[np.argmax(around) + protocol.margin])
    likeness = lengths[elected].sum() / len(template) / len(examples)
    entropy = -(shares * np.log(shares)).sum() / np.log(len(shares)) if len(shares) > 1 else 0
    return (f1, likeness, criterion(job.criterion, table), entropy, genome.mask.mean()), violation, threshold
