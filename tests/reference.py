"""The method, transcribed as plainly as possible: a full matrix, a walk back, and one sample at a time."""

import itertools
import math
import operator

from warpspot import Event


def lcs_length(first, second):
    table = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for row, a in enumerate(first, 1):
        for column, b in enumerate(second, 1):
            if a == b:
                table[row][column] = table[row - 1][column - 1] + 1
            else:
                table[row][column] = max(table[row - 1][column], table[row][column - 1])
    return table[-1][-1]


class Matcher:
    """LM-WLCSS and SearchMax from a zeroed column, for a stream that begins at step `first`."""

    def __init__(self, spotter, distances, first):
        self.spotter, self.distances, self.first = spotter, distances, first
        self.columns = [[0] * (len(spotter.template) + 1)]
        self.moves = [None]
        self.previous, self.best, self.flag, self.waited = 0, -math.inf, False, 0

    def feed(self, symbol):
        left, column, moves = self.columns[-1], [0], [None]
        for row, wanted in enumerate(self.spotter.template, 1):
            if symbol == wanted:
                score, move = left[row - 1] + self.spotter.reward, (1, 1)
            else:
                choices = [(left[row - 1], (1, 1)), (column[row - 1], (1, 0)), (left[row], (0, 1))]
                score, move = max(choices, key=lambda choice: choice[0])
                score -= (self.spotter.penalty * self.distances[symbol][wanted] + 127) // 255
            column.append(score)
            moves.append(move)
        self.columns.append(column)
        self.moves.append(moves)

        self.waited += self.flag
        if column[-1] > self.previous and column[-1] > self.best:
            self.best, self.flag, self.waited, self.peak = column[-1], True, 0, len(self.columns) - 1
        self.previous = column[-1]
        return self.waited > self.spotter.window and self.pending

    @property
    def pending(self):
        return self.best > self.spotter.threshold

    def spot(self):
        row, column = len(self.spotter.template), self.peak
        while row and column:
            start = column
            up, back = self.moves[column][row]
            row, column = row - up, column - back
        end = self.first + self.peak
        strength = self.spotter.base + (self.best - self.spotter.threshold) * self.spotter.gain // 256
        return self.spotter.label, max(self.first + start - 1, end - self.spotter.longest), end, strength


class Arbiter:
    def __init__(self, hold):
        self.hold, self.held, self.announced_end = hold, None, 0

    def release(self):
        spot, self.held = self.held, None
        self.announced_end = spot[2]
        return spot

    def step(self, spots, now, finishing=False):
        released = None
        if spots:
            offer = max(spots, key=lambda spot: spot[3])
            middle = (offer[1] + offer[2]) / 2
            if middle >= self.announced_end:
                if self.held and middle >= self.held[2]:
                    released = self.release()
                if not self.held or offer[3] > self.held[3]:
                    self.held, self.since = offer, now
        if not released and self.held and (finishing or now - self.since >= self.hold):
            released = self.release()
        return released


def run(model, counts):
    """The scores after each step, and the events."""
    factor = model.decimator.factor
    matchers = [Matcher(each, model.quantizers[each.quantizer].distances, 0) for each in model.spotters]
    arbiter = Arbiter(model.hold)
    history, scores, events = [], [], []

    def report(spot, sample):
        if spot:
            label, start, end, score = spot
            events.append(Event(model.labels[label], start * factor, end * factor, sample, score))

    for now in range(len(counts) // factor):
        levels = levels_at(model, counts, now)
        history.append([nearest(quantizer, levels) for quantizer in model.quantizers])
        spots = []
        for index, spotter in enumerate(model.spotters):
            if matchers[index].feed(history[now][spotter.quantizer]):
                spots.append(matchers[index].spot())
                after_peak = spots[-1][2]
                matchers[index] = Matcher(spotter, matchers[index].distances, after_peak)
                for symbols in history[after_peak:]:
                    assert not matchers[index].feed(symbols[spotter.quantizer])
        scores.append([matcher.previous for matcher in matchers])
        report(arbiter.step(spots, now), (now + 1) * factor - 1)

    report(arbiter.step([each.spot() for each in matchers if each.pending], None, True), len(counts) - 1)
    report(arbiter.step([], None, True), len(counts) - 1)
    return scores, events


def nearest(quantizer, levels):
    chosen = [levels[channel] for channel in quantizer.channels]
    distances = [sum((a - b) ** 2 for a, b in zip(chosen, point, strict=True)) for point in quantizer.points]
    return distances.index(min(distances))


def network(layers, inputs, pasts=None):
    """`pasts` has a list for each layer, of all that it has been given."""
    for layer, past in zip(layers, pasts or [[] for _ in layers], strict=True):
        past.append(inputs)
        ages = reversed(range(0, layer.copies * layer.spacing, layer.spacing))
        inputs = [each for age in ages for each in past[max(len(past) - 1 - age, 0)]]
        low, high = (-32768, 32767) if layer is layers[-1] else (0, 255)
        sums = [
            bias + sum(map(operator.mul, unit, inputs)) for unit, bias in zip(layer.weights, layer.biases, strict=True)
        ]
        inputs = [min(max(each >> layer.shift, low), high) for each in sums]
    return inputs


def leads(outputs, most):
    return [each - max(max(outputs) - most, outputs[0]) for each in outputs[1:]]


def bounded(score):
    return min(max(score, -30_000), 30_000)


def detect(model, counts):
    """A detector's events. A path is its score and its start."""
    rules, factor, dead, ends = model.decoder, model.step, (-30_000, -math.inf), 1 + 3 * len(model.labels)
    steps = [levels_at(model, counts, now) for now in range(len(counts) // factor)]
    steps = list(roots(model, counts)) if model.decimator.baseline else steps
    events, pending, still, ready, pasts = [], None, model.patience, 0, [[] for _ in model.layers]
    for now, levels in enumerate(steps + steps[-1:] * (rules.lookahead + rules.window)):
        if now == 0:
            rest, taps = levels, [[level << 7] * len(model.taps) for level in levels]
            paths = [[dead] * 3 for _ in model.labels]
        taps = [
            [
                own + (before - own >> shift)
                for own, before, shift in zip(chain, [level << 7, *chain], model.taps, strict=False)
            ]
            for chain, level in zip(taps, levels, strict=True)
        ]
        moved = max(abs(a - b) for a, b in zip(levels, rest, strict=True)) > model.calm
        rest, still, named = (levels if moved else rest), (0 if moved else still + 1), now - rules.lookahead
        if still < model.patience:
            outputs = network(model.layers, [tap >> 7 for chain in taps for tap in chain], pasts)
        for label, (own, (threshold, weight, shortest, longest)) in enumerate(zip(paths, rules.rules, strict=True)):
            if still >= model.patience or not ready <= named < len(steps):
                own[:] = [dead] * 3
                continue
            own[:] = [dead if rules.endings and named - path[1] >= longest else path for path in own]
            best = [max(pair, key=lambda path: path[0]) for pair in zip([(0, named), *own], own, strict=False)]
            gains = [max(each, -rules.penalty) for each in leads(outputs[:ends], rules.reward)[3 * label :][:3]]
            own[:] = [(bounded(score + gain), start) for (score, start), gain in zip(best, gains, strict=True)]
            total, start = own[-1]
            score = bounded((total * weight >> 8) + (leads(outputs[ends:], rules.lead)[label] if rules.lead else 0))
            if shortest <= named + 1 - start <= longest and score > max(threshold, pending[3] if pending else 0):
                pending, record, rose = (model.labels[label], start, named + 1, score), total, named
            elif pending and pending[:2] == (model.labels[label], start) and total > record:
                record, rose = total, named
        if pending and named - rose >= rules.window:
            (label, start, end, score), pending, ready = pending, None, named + 1 + rules.cool_down
            events.append(Event(label, start * factor, end * factor, min((now + 1) * factor, len(counts)) - 1, score))
            paths = [[path if path[1] >= end - 1 else dead for path in own] for own in paths]
    return events


def roots(model, counts):
    means = None
    for first in range(0, len(counts) - model.step + 1, model.step):
        sums = list(map(sum, zip(*counts[first : first + model.step].tolist(), strict=True)))
        means = means or [16 * each for each in sums]
        means = [mean + (16 * each - mean >> model.decimator.baseline) for each, mean in zip(sums, means, strict=True)]
        changes = [
            ((min(max(total - mean // 16, each.low), each.high) - each.low) * each.gain >> 16) - 32768
            for total, mean, each in zip(sums, means, model.decimator.scalings, strict=True)
        ]
        yield [128 + int(math.copysign(math.isqrt(abs(each) // 2), each)) for each in changes]


def levels_at(model, counts, step):
    sums = map(sum, zip(*counts[step * model.step : (step + 1) * model.step].tolist(), strict=True))
    return [
        (min(max(total, each.low), each.high) - each.low) * each.gain >> 24
        for total, each in zip(sums, model.decimator.scalings, strict=True)
    ]


def shape(gesture, points, floors, sensors, shifts):
    """A gesture's shape features, from a list of samples."""

    def distance(first, second):
        return sum(abs(a - b) >> 2 for a, b in zip(first[:3], second[:3], strict=True))

    def active(bins):
        reach = max(distance(each, bins[0]) for each in bins)
        if reach <= floors[0]:
            return bins[-1:]
        limit = max(floors[0], reach >> 3)
        left = next(at for at, each in enumerate(bins) if distance(each, bins[0]) > limit)
        away = [at for at in range(left, len(bins)) if distance(bins[at], bins[-1]) > limit]
        return bins[left - 1 : max(away, default=left - 1) + 2]

    def mean(rows):
        return [sum(column) // len(rows) for column in zip(*rows, strict=True)]

    bins, waiting, doublings = [], [], 0
    for sample in gesture:
        waiting.append(sample)
        if len(waiting) == 2**doublings:
            bins, waiting = [*bins, mean(waiting)], []
        if len(bins) == 64 and len(active(bins)) > 48:
            bins, doublings = [mean(bins[at : at + 2]) for at in range(0, 64, 2)], doublings + 1
        elif len(bins) == 64:
            bins = active(bins)

    bins = active(bins)
    stride = (len(bins) - 1) * 1024 // (2 * points)

    def between(column, position):
        index, fraction = position // 1024, position // 8 % 128
        return column[index] * (128 - fraction) + column[min(index + 1, len(column) - 1)] * fraction

    places = [stride // 2 + tap * stride for tap in range(2 * points)]
    curves = [
        [
            (between(column, first) + between(column, second)) >> 9
            for first, second in zip(*[iter(places)] * 2, strict=True)
        ]
        for column in zip(*bins, strict=True)
    ]
    poses, features = [sum(curve) // points for curve in curves], []
    for (first, last), floor in zip(itertools.pairwise(sensors), floors, strict=True):
        values = [each - poses[channel] for channel in range(first, last) for each in curves[channel]]
        gain = min(32 * 4096 // (sum(map(abs, values)) // len(values) + floor // 4 + 1), 32767)
        features += [128 + (each * gain >> 12) for each in values]
    features += [128 + (pose >> shift + 4) for pose, shift in zip(poses, shifts, strict=True)]
    octave = len(bins).bit_length() - 1
    return [min(max(each, 0), 255) for each in features] + [16 * (doublings + octave - 1) + (16 * len(bins) >> octave)]
