"""The paper's seven classifiers, and a user's own, on the statistical features that the device computes."""

import math
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import ensemble, linear_model, naive_bayes, pipeline, preprocessing, tree
from sklearn.feature_selection import f_classif

from warpspot.errors import ModelError
from warpspot.hardware.boards import Board
from warpspot.hardware.cost import check_fit, estimate, fits
from warpspot.model.classifier.features import to_codes
from warpspot.model.classifier.forest import FOREST_FEATURES
from warpspot.model.classifier.schema import Classifier, Linear, Statistic
from warpspot.model.classifier.statistics import measures
from warpspot.recordings.labels import label_key
from warpspot.training.classifier.assemblers import assemble
from warpspot.training.classifier.examples import Examples
from warpspot.training.classifier.features import NAMES, GestureFeatures
from warpspot.training.classifier.frontend import code_lines, possible_statistics, scaled_statistics
from warpspot.training.classifier.lowering import Inputs, lower
from warpspot.training.network.rounding import blank_layers
from warpspot.training.trainer import fit_quietly

_LEAF_BYTES = 7  # about, with its node


def make_estimator(name: str, seed: int, labels: int = 1, leaves: int = 10**9) -> Any:
    """With the paper's or the library's settings, but with no more than about this many leaves in all."""

    def forest(trees: int) -> dict[str, Any]:
        trees = max(1, min(trees, math.isqrt(leaves // 12)))
        return {"n_estimators": trees, "max_leaf_nodes": max(2, leaves // trees) if leaves // trees < 10**4 else None}

    match name:
        case "extra-trees":
            return ensemble.ExtraTreesClassifier(random_state=seed, **forest(150))
        case "random-forest":
            return ensemble.RandomForestClassifier(random_state=seed, **forest(100))
        case "gradient-boosting":
            stages = max(1, min(100, leaves // (9 * labels)))
            return ensemble.GradientBoostingClassifier(
                n_estimators=stages, learning_rate=0.1 * math.sqrt(100 / stages) ** (stages < 100), random_state=seed
            )
        case "bagging":
            size = forest(10)
            each = tree.DecisionTreeClassifier(max_leaf_nodes=size["max_leaf_nodes"])
            return ensemble.BaggingClassifier(each, size["n_estimators"], random_state=seed)
        case "decision-tree":
            return tree.DecisionTreeClassifier(max_leaf_nodes=forest(1)["max_leaf_nodes"], random_state=seed)
        case "naive-bayes":
            return naive_bayes.GaussianNB()
    return linear_model.RidgeClassifier()


def train_estimator(name: str, blank: Classifier, examples: Examples, board: Board) -> Classifier:
    """With the Hilbert features if the board can afford them, and with as many leaves as fit."""
    labels, channels = len(blank.labels), len(blank.sensor.channels)
    for transform in (True, False):
        statistics = tuple(Statistic(*each, 0, 0) for each in possible_statistics(channels, transform))
        bare = replace(blank, statistics=statistics, estimator=Linear(blank_layers(len(statistics), [labels - 1])[0]))
        if fits(bare, board):
            break
    check_fit(bare, board)
    statistics, inputs = _inputs(blank, examples, transform)
    features = inputs.origins + inputs.steps * inputs.codes
    if len(statistics) > FOREST_FEATURES and name not in ("ridge", "naive-bayes"):
        kept = np.sort(np.argsort(-np.nan_to_num(f_classif(features, examples.classes)[0]))[:FOREST_FEATURES])
        statistics, features = tuple(statistics[each] for each in kept), features[:, kept]
        inputs = Inputs(inputs.origins[kept], inputs.steps[kept], inputs.codes[:, kept])
    if not np.ptp(features, axis=0).any():
        raise ModelError("all examples have the same features, so there is nothing to learn")
    room = min(board.flash_bytes - estimate(bare, board).flash_bytes, board.family.table_bytes)
    leaves = room // _LEAF_BYTES if room < 2**24 else 10**9
    while True:
        fitted = fit_quietly(make_estimator(name, blank.training.seed, labels, leaves), features, examples.classes)
        model = _lowered(blank, fitted, statistics, inputs)
        if fits(model, board) or leaves < 8 or name in ("ridge", "naive-bayes"):
            check_fit(model, board)
            return model
        leaves = int(
            leaves
            * min(0.85, 0.95 * room / max(1, estimate(model, board).flash_bytes - estimate(bare, board).flash_bytes))
        )


def adopt_estimator(fitted: Any, blank: Classifier, examples: Examples, board: Board) -> Classifier:
    """One that was fitted on `GestureFeatures`, perhaps in a pipeline with that and a StandardScaler."""
    *scalers, fitted = [step for _, step in fitted.steps] if isinstance(fitted, pipeline.Pipeline) else [fitted]
    channels = len(blank.sensor.channels)
    if getattr(fitted, "n_features_in_", None) != len(NAMES) * channels or not hasattr(fitted, "classes_"):
        raise ModelError(
            f"the classifier must be fitted on the {len(NAMES) * channels} columns that GestureFeatures gives"
        )
    labels = tuple(map(str, fitted.classes_.tolist()))
    if set(map(label_key, labels)) != set(map(label_key, blank.labels)):
        raise ModelError(f"the classifier knows {', '.join(labels)}, but the data has {', '.join(blank.labels)}")
    own, inputs = _inputs(blank, examples, True)
    columns = [NAMES.index(each.measure) * channels + each.channel for each in own]
    origins, steps = np.zeros((2, len(NAMES) * channels))
    codes = np.zeros((len(inputs.codes), len(steps)), np.uint16)
    origins[columns], steps[columns], codes[:, columns] = inputs.origins, inputs.steps, inputs.codes
    for scaler in scalers:
        if isinstance(scaler, preprocessing.StandardScaler):
            origins, steps = scaler.transform([origins])[0], steps / (scaler.scale_ if scaler.with_std else 1)
        elif not isinstance(scaler, GestureFeatures):
            raise ModelError(
                f"a pipeline may hold GestureFeatures and a StandardScaler, but not {type(scaler).__name__}"
            )
    counts = dict(zip(map(label_key, blank.labels), blank.training.examples, strict=True))
    training = replace(blank.training, examples=tuple(counts[label_key(each)] for each in labels))
    blank, statistics = replace(blank, labels=labels, training=training), dict(zip(columns, own, strict=True))
    model = _lowered(blank, fitted, statistics, Inputs(origins, steps, codes))
    check_fit(model, board)
    return model


def _inputs(blank: Classifier, examples: Examples, transform: bool) -> tuple[tuple[Statistic, ...], Inputs]:
    measured = measures(examples.counts, examples.spans, np.array(blank.shifts), transform)
    statistics = scaled_statistics(measured, possible_statistics(len(blank.shifts), transform), tails=0, margin=0.5)
    return statistics, Inputs(*code_lines(blank, statistics), to_codes(measured, statistics))


def _lowered(blank: Classifier, fitted: Any, statistics: Any, inputs: Inputs) -> Classifier:
    estimator, used = lower(assemble(fitted), len(blank.labels), inputs)
    return replace(blank, statistics=tuple(statistics[each] for each in used), estimator=estimator).checked()
