"""The `auto` method: small networks on the shape, the statistics or both, and a forest; validation chooses."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from warpspot.errors import FitError, ModelError
from warpspot.evaluation.folds import stratified
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import Cost, check_fit, estimate, fits
from warpspot.model.arrays import Bytes
from warpspot.model.classifier.features import network_inputs, shape_features, to_codes
from warpspot.model.classifier.schema import MAX_FEATURES, Classifier, Perceptron, Statistic
from warpspot.model.classifier.statistics import measures
from warpspot.model.kinds import start
from warpspot.model.schema import Option
from warpspot.model.stages.gate import MOST_SAMPLES
from warpspot.progress import tracked
from warpspot.recordings.recording import Indices
from warpspot.training.classifier.estimators import train_estimator
from warpspot.training.classifier.examples import Examples
from warpspot.training.classifier.frontend import fit_shape, possible_statistics, scaled_statistics
from warpspot.training.network.augmenting import Variation, triples, varied
from warpspot.training.network.fitting import fit_weights
from warpspot.training.network.rounding import blank_layers, rounded

_VARIATION = Variation(tilt_degrees=12, speed=0.15, warp=0.3, vigour=0.15, skew=0.1, crop=0.06)
_FOREST = "extra trees on statistics"
_FOLDS = 4
_HANDICAP = 0.02  # in accuracy, for the designs that come later
_ENOUGH_VALIDATED = 4000  # examples, after which further folds are not run
_MOST_SAMPLES = 30_000_000  # in all varied copies
_CHUNK = 5000  # copies


@dataclass(frozen=True)
class _Design:
    name: str
    shape: bool
    statistics: bool
    size: float  # as a multiple of the usual number of hidden units


# The shape holds up best under the device's own cuts, and costs a third of the cycles, so it goes first.
_DESIGNS = (
    _Design("network on the shape", True, False, 1),
    _Design("network on the shape and statistics", True, True, 1),
    _Design("network on statistics", False, True, 0.8),
    _Design("small network on the shape", True, False, 0.4),
    _Design("large network on the shape", True, False, 4),
)


def train_auto(blank: Classifier, examples: Examples, board: Board) -> Classifier:
    random = np.random.default_rng(blank.training.seed)
    outlines = _outlines(blank, examples, board)
    right: dict[str, list[bool]] = {}
    costs: dict[str, Cost] = {}
    for train_set, test in tracked(list(_validation(examples, random)), "validating"):
        steps = int(np.clip(2 * len(train_set.spans), 600, 3000))
        models = _fitted(outlines, train_set, steps, random)
        with suppress(FitError, ModelError):
            models[_FOREST] = train_estimator("extra-trees", blank, train_set, board)
        for name, model in models.items():
            answers = [trace.events[0].label for trace in start(model).run_each(test.pieces)]
            right.setdefault(name, []).extend(
                answer == blank.labels[own] for answer, own in zip(answers, test.classes, strict=True)
            )
            costs[name] = estimate(model, board)

    chosen = _choose(right) if right else next(iter(outlines))
    if chosen == _FOREST:
        model = train_estimator("extra-trees", blank, examples, board)
    else:
        steps = int(np.clip(8 * len(examples.spans), 3000, 24_000))
        model = _fitted({chosen: outlines[chosen]}, examples, steps, random)[chosen]
    means = {name: round(float(np.mean(own)), 4) for name, own in right.items()}
    options = tuple(
        Option(name, means[name], cost.flash_bytes, cost.ram_bytes, cost.worst_cycles, name == chosen)
        for name, cost in costs.items()
    )
    return replace(model, training=replace(blank.training, options=options)).checked()


def _choose(right: dict[str, list[bool]]) -> str:
    """The first that the best does not beat by more than the handicap and a sign test's deviation."""
    best = np.array(max(right.values(), key=sum))
    slack = {name: _HANDICAP * len(own) + math.sqrt((best != own).sum()) for name, own in right.items()}
    return next(name for name, own in right.items() if best.sum() - sum(own) <= slack[name])


def _outlines(blank: Classifier, examples: Examples, board: Board) -> dict[str, Classifier]:
    """Each design with blank tables, shrunk until it fits and its weights take at most a third of the flash."""
    channels, labels = len(blank.sensor.channels), len(blank.labels)
    statistics = tuple(Statistic(*each, 0, 0) for each in possible_statistics(channels, False))
    outlines: dict[str, Classifier] = {}
    usual = max(20 + 5 * labels, 48)  # hidden units
    for design in _DESIGNS:
        own = statistics if design.statistics else ()
        if design.shape and len(own) + 5 * channels >= MAX_FEATURES:
            continue
        shape = fit_shape(examples, len(own)) if design.shape else None
        inputs = len(own) + (shape.features if shape else 0)
        most = min(round(design.size * usual), 255, board.flash_bytes // 3 // (inputs + labels))
        for units in range(max(most, 8), 7, -8):
            layers = blank_layers(inputs, [units, labels])
            model = replace(blank, longest=MOST_SAMPLES, shape=shape, statistics=own, estimator=Perceptron(layers))
            if fits(model, board):
                if design.size <= 1 or units > 3 * usual:
                    outlines[design.name] = model
                break
    if not outlines:
        check_fit(model, board)
    return outlines


def _validation(examples: Examples, random: Generator) -> Iterator[tuple[Examples, Examples]]:
    """Whole subjects are held out, if there are several and each gesture is left with an example."""
    subjects, labels = examples.subjects.max() + 1, len(examples.labels)
    homes = random.permutation(subjects)[examples.subjects][examples.originals] % _FOLDS
    if subjects < 2 or any(len(set(examples.classes[homes != fold])) < labels for fold in range(_FOLDS)):
        homes = stratified(examples.classes, _FOLDS, random, examples.originals)
    validated = 0
    for fold in np.unique(homes):
        if validated < _ENOUGH_VALIDATED and len(set(examples.classes[homes != fold])) == labels:
            validated += (homes == fold).sum()
            yield examples.only(np.flatnonzero(homes != fold)), examples.only(np.flatnonzero(homes == fold))


def _fitted(
    outlines: dict[str, Classifier], examples: Examples, steps: int, random: Generator
) -> dict[str, Classifier]:
    """All learn from the same varied copies, through the device's own features."""
    size = min(20 * steps, max(len(examples.spans), int(_MOST_SAMPLES / np.diff(examples.spans).mean())))
    sources = np.resize(random.permutation(len(examples.spans)), size)
    shapes: dict[object, list[Bytes]] = {model.shape: [] for model in outlines.values()}
    measured: list[Indices] = []
    first = next(iter(outlines.values()))
    for chunk in np.array_split(sources, len(sources) // _CHUNK + 1):
        counts, spans, _ = varied(examples.counts, examples.spans[chunk], triples(examples.sensor), _VARIATION, random)
        spans[:, 1] = np.minimum(spans[:, 1], spans[:, 0] + MOST_SAMPLES)
        for model in {model.shape: model for model in outlines.values()}.values():
            shapes[model.shape].append(shape_features(model, counts, spans))
        if any(model.statistics for model in outlines.values()):
            measured.append(measures(counts, spans, np.array(first.shifts), False))

    models = {}
    for name, model in outlines.items():
        inputs, statistics = np.vstack(shapes[model.shape]), model.statistics
        if statistics:
            statistics = scaled_statistics(
                measured[0], [(each.measure, each.channel) for each in statistics], tails=0.5, margin=0
            )
            inputs = network_inputs(inputs, np.vstack([to_codes(each, statistics) for each in measured]))
        assert isinstance(model.estimator, Perceptron)
        sizes = [len(layer.biases) for layer in model.estimator.layers]
        weights = fit_weights(inputs, examples.classes[sources], sizes, steps, random)
        layers = rounded(weights, inputs[:: len(inputs) // 5000 + 1], blank_layers(inputs.shape[1], sizes))
        models[name] = replace(model, statistics=statistics, estimator=Perceptron(layers))
    return models
