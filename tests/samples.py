"""Models and inputs that reach the corners which trained models avoid."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs
from warpspot import Recording, synthetic_motion, train
from warpspot.model.classifier.forest import Forest
from warpspot.model.classifier.schema import MEASURES, Bayes, Classifier, Linear, Perceptron, Shape, Statistic
from warpspot.model.detector.schema import Decoder, Detector, Ending
from warpspot.model.schema import Channel, Contract, Training
from warpspot.model.stages.decimator import Decimator, Scaling
from warpspot.model.stages.gate import Gate
from warpspot.model.stages.network import Layer
from warpspot.model.templates.schema import Quantizer, Spotter, Templates
from warpspot.recordings.labels import labelled

ROOT = Path(__file__).parents[1]

train_templates = partial(train, method="wlcss")  # the quickest method, for tests of other things


def shared_data(name):
    """Real recordings, which are kept beside the project because their terms keep them out of it."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is not beside the project")
    return path


def random_templates(seed, *, channels=3, spotters=4, cells=12, symbols=5, quantizers=2, labels=None, rate_hz=10.0):
    """It has low thresholds, free mismatches and many ties, so that it fires and conflicts often."""
    random = np.random.default_rng(seed)

    def numbers(high, *shape):
        values = random.integers(high, size=shape).tolist()
        return tuple(map(tuple, values)) if len(shape) == 2 else tuple(values)

    def between(low, high):
        return int(random.integers(low, high + 1))

    factor = between(1, 4)
    edges = [(-between(1, 32768 * factor), between(1, 32767 * factor)) for _ in range(channels)]
    labels = labels or tuple(f"gesture {index}" for index in range(spotters))
    return Templates(
        labels=labels,
        sensor=Contract(rate_hz, tuple(Channel(f"c{index}", "", 1.0, 32768.0, 0.0) for index in range(channels))),
        decimator=Decimator(factor, tuple(Scaling(low, high, (2**32 - 1) // (high - low)) for low, high in edges)),
        quantizers=tuple(
            Quantizer(numbers(channels, width), numbers(256, symbols, width), numbers(256, symbols, symbols))
            for width in random.integers(1, channels + 1, quantizers)
        ),
        spotters=tuple(
            Spotter(
                label=index % len(labels),
                quantizer=index % quantizers,
                template=numbers(symbols, between(max(1, cells // 2), cells)),
                reward=between(1, 40),
                penalty=int(random.choice([0, 2, 30, 253])) if cells < 128 else 30,
                threshold=between(-20, 60),
                window=between(0, 9),
                longest=int(random.choice([3, 20, 224])),
                base=between(-50, 50),
                gain=int(random.choice([0, 40, 256, 300])),
            )
            for index in range(spotters)
        ),
        hold=between(0, 5),
        training=Training("random", "uno", seed, ()),
    ).checked()


def nested(values):
    return tuple(map(nested, values)) if values.ndim else int(values)


def random_layers(random, inputs, sizes):
    """Each unit's sum lies about zero for inputs about 128."""
    weights = [random.integers(-127, 128, shape) for shape in zip(sizes, [inputs, *sizes], strict=False)]
    return tuple(Layer(nested(each), nested(-each.sum(axis=1) * random.choice([64, 128]))) for each in weights)


def random_detector(seed, *, channels=3, labels=3, taps=5, hidden=(9, 6)):
    random, shell = np.random.default_rng(seed), random_templates(seed, channels=channels, spotters=labels)
    reward, penalty = random.choice([3, 40, 2000], 2).tolist()
    thresholds, (lookahead, window) = nested(random.integers(0, reward, labels)), random.integers(0, 5, 2).tolist()
    decoder, decimator = Decoder(reward, penalty, thresholds, lookahead, window), shell.decimator
    layers = random_layers(random, channels * taps, [*hidden, 1 + 3 * labels])
    if seed % 3:  # the others are like those of the first release
        endings = [
            (random.choice([38, 256, 700]), random.integers(0, 5), random.choice([4, 9, 200])) for _ in thresholds
        ]
        decoder = structs.replace(
            decoder,
            endings=tuple(Ending(*map(int, each)) for each in endings),
            lead=reward,
            sensitivities=nested(random.choice([70, 100, 400], labels)),
            cool_down=int(random.choice([0, 0, 3])),
        )
        decimator, sizes = structs.replace(decimator, baseline=int(random.integers(1, 5))), [*hidden, decoder.outputs]
        reads = [(channels * taps, 1), *((each, int(random.integers(1, 4))) for each in hidden)]
        layers = tuple(
            structs.replace(
                random_layers(random, width * copies, [units])[0],
                shift=int(random.integers(5, 9)),
                copies=copies,
                spacing=int(random.integers(1, 4)),
            )
            for units, (width, copies) in zip(sizes, reads, strict=True)
        )
    return Detector(
        **{name: getattr(shell, name) for name in ("labels", "sensor", "training")},
        decimator=decimator,
        taps=nested(random.integers(0, 4, taps)),
        calm=3,
        patience=int(random.integers(2, 40)),
        layers=layers,
        decoder=decoder,
    ).checked()


def random_forest(random, features, labels, trees=5, depth=8):
    """With impure leaves, leaves that hold no vote or too many, and ties of the high byte."""
    leaves = (((0, 6),), ((0, 3), (labels - 1, 3)), ((1, 255), (1, 9)), (), ((1, 6),), ((labels - 1, 1), (0, 5)))
    nodes = []

    def grow(levels):
        if not levels or random.random() < 0.1:
            return ~int(random.integers(len(leaves)))
        threshold = int(random.choice([0, 32767, 32768, 65534, *random.integers(30_000, 35_000, 4)]))
        nodes.append((int(random.integers(features)), threshold, grow(levels - 1), grow(levels - 1)))
        return len(nodes) - 1

    roots = tuple(grow(depth) for _ in range(trees))
    return Forest(roots, *zip(*nodes, strict=True), leaves, nested(random.integers(0, 3, labels)), 6, 280)


def random_classifier(seed, kind, *, channels=3, labels=4, longest=60, measures=MEASURES):
    random, shell = np.random.default_rng(seed), random_templates(seed, channels=channels, spotters=labels)
    usual_shifts = dict(zip(MEASURES, [5, -4, -4, -2, 13, 20, -4, -2, -2, 14], strict=True))
    statistics = tuple(
        Statistic(each, channel, usual_shifts[each], -(2**15)) for channel in range(channels) for each in measures
    )
    edges, count = tuple(sorted({0, min(3, channels), channels})), len(statistics)
    shape = Shape(16, edges, nested(random.choice([0, 300, 5000], len(edges) - 1))) if kind == "network" else None
    estimator = {
        "network": lambda: Perceptron(random_layers(random, 17 * channels + 1 + count, [30, labels])),
        "linear": lambda: Linear(random_layers(random, count, [labels - 1])[0]),
        "bayes": lambda: Bayes(*nested(random.integers(0, 2**16, (2, labels, count)) >> [[[0]], [[4]]]), (0,) * labels),
        "forest": lambda: random_forest(random, count, labels),
    }[kind]()
    return Classifier(
        **{name: getattr(shell, name) for name in ("labels", "sensor", "training")},
        longest=longest,
        gate=Gate(20_000, int(random.integers(0, 3)), 1, 3, 5),
        shape=shape,
        shifts=nested(random.choice([2, 3, 4], channels)),
        statistics=statistics,
        estimator=estimator,
    ).checked()


def random_counts(seed, samples, channels=3):
    """Full-scale jumps and plateaus, some long enough for a one-byte step count to wrap."""
    random = np.random.default_rng(seed)
    values = random.integers(-45_000, 45_000, (samples, channels)).clip(-32768, 32767)
    lengths = random.choice([1, 2, 5, 1500], samples, p=[0.4, 0.3, 0.298, 0.002])
    return np.repeat(values, lengths, axis=0)[:samples].astype(np.int16)


def as_recording(counts, model):
    names = tuple(channel.name for channel in model.sensor.channels)
    scales = [channel.scale for channel in model.sensor.channels]
    return Recording("vectors", names, ("",) * len(names), counts * np.array(scales), model.sensor.rate_hz)


def loose_takes(repetitions, seed, **options):
    """A recording for each gesture, with one to four seconds of noisy rest at either end, all under its label."""
    motion, random = synthetic_motion(repetitions, seed=seed, **options), np.random.default_rng(seed)
    takes = []
    for number, (label, start, end) in enumerate(motion.gestures):
        rests = (random.uniform(1, 4, 2) * motion.rate_hz).astype(int)
        samples = np.pad(motion.samples[start:end], (rests, (0, 0)), mode="edge")
        samples += random.normal(0, 0.01, samples.shape)
        takes.append(labelled(replace(motion, path=f"{label}/{number}.csv", samples=samples), label))
    return takes


def tight_cuts(motion, **fields):
    return [replace(motion.cut(start, end), **fields) for _, start, end in motion.gestures]
