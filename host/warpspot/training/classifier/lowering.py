"""An expression tree becomes the tables of an integer estimator."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np
from m2cgen import ast

from warpspot.errors import ModelError
from warpspot.model.classifier.features import Codes
from warpspot.model.classifier.forest import Forest
from warpspot.model.classifier.schema import Bayes, Linear
from warpspot.recordings.recording import Floats
from warpspot.training.classifier.assemblers import Expression
from warpspot.training.network.rounding import rounded_layer

_VOTE_LIMIT = 2**16 - 1
_WHOLE = 32  # votes for each tree of a forest; shares too small to get one are not stored
_DEVIATION = 32  # Bayes counts in these parts of a standard deviation


@dataclass(frozen=True, eq=False)
class Inputs:
    """The expression's feature i is origins[i] + steps[i] * code. Where the step is 0, there is no such code."""

    origins: Floats
    steps: Floats
    codes: Codes  # of some examples


@dataclass
class _Terms:
    """A score is its constant, plus weights . features, plus curvatures . (features - centres)^2, plus trees."""

    constants: Floats
    weights: Floats
    curvatures: Floats
    centres: Floats
    trees: list[tuple[Expression, float, int | None]] = field(default_factory=list)  # its factor, and its label or all


def lower(expression: Expression, labels: int, inputs: Inputs) -> tuple[Linear | Bayes | Forest, list[int]]:
    """The estimator, and which of the features it reads."""
    terms = _terms(expression, labels, len(inputs.steps))
    if terms.trees:
        return _ForestBuilder(terms, inputs).build()
    used = np.flatnonzero((terms.weights + terms.curvatures).any(axis=0) & (inputs.steps != 0))
    used = used if len(used) else np.flatnonzero(inputs.steps)[:1]
    return (_bayes if terms.curvatures.any() else _linear)(terms, inputs, used), used.tolist()


def _terms(expression: Expression, labels: int, features: int) -> _Terms:
    """A lone score is the second label's, against 0 for the first."""
    terms = _Terms(np.zeros(labels), *np.zeros((3, labels, features)))
    pending: list[tuple[Expression, float, Any]] = [(expression, 1.0, None if expression.output_size > 1 else 1)]
    while pending:
        own, factor, label = pending.pop()
        operation = getattr(own, "op", None)
        if isinstance(own, ast.IfExpr) or (
            isinstance(own, ast.VectorVal) and all(isinstance(each, ast.NumVal) for each in own.exprs)
        ):
            terms.trees.append((own, factor, label))
        elif isinstance(own, ast.VectorVal):
            pending += [(each, factor, index) for index, each in enumerate(own.exprs)][::-1]
        elif isinstance(own, ast.NumVal):
            terms.constants[label] += factor * own.value
        elif isinstance(own, ast.FeatureRef):
            terms.weights[label, own.index] += factor
        elif isinstance(own, ast.PowExpr) and getattr(own.base_expr, "op", None) == ast.BinNumOpType.SUB:
            place = label, own.base_expr.left.index
            terms.curvatures[place], terms.centres[place] = factor, own.base_expr.right.value
        elif operation == ast.BinNumOpType.ADD:
            pending += [(own.right, factor, label), (own.left, factor, label)]
        elif operation == ast.BinNumOpType.MUL and isinstance(own.right, ast.NumVal):
            pending.append((own.left, factor * own.right.value, label))
        else:
            raise ModelError(f"the estimator uses a {type(own).__name__}, which has no integer form here")
    return terms


def _linear(terms: _Terms, inputs: Inputs, used: Any) -> Linear:
    relative = terms.weights[1:] - terms.weights[0]  # only differences matter
    weights, biases = (
        (relative * inputs.steps)[:, used].T,
        terms.constants[1:] - terms.constants[0] + relative @ inputs.origins,
    )
    scale = 127 / (abs(weights).max() or 1)
    return Linear(rounded_layer(weights * scale, biases * scale / 256, inputs.codes[:, used] / 256))


def _bayes(terms: _Terms, inputs: Inputs, used: Any) -> Bayes:
    fixed = (terms.curvatures * (inputs.origins - terms.centres) ** 2)[:, inputs.steps == 0].sum(axis=1)
    means = ((terms.centres - inputs.origins)[:, used] / inputs.steps[used]).round().clip(0, 2**16 - 1)
    gains = (
        (np.sqrt(-2 * terms.curvatures[:, used]) * inputs.steps[used] * _DEVIATION * 2**16).round().clip(0, 2**16 - 1)
    )
    biases = (terms.constants + fixed) * 2 * _DEVIATION**2
    offsets = (biases - biases.max()).round().clip(-(2**30))
    tables = {"means": means, "gains": gains, "biases": offsets}
    return msgspec.convert({name: own.astype(int).tolist() for name, own in tables.items()}, Bayes)


class _ForestBuilder:
    def __init__(self, terms: _Terms, inputs: Inputs) -> None:
        self._terms = terms
        # scikit-learn's trees compare in float32, so these are the values that they would see.
        self._values = (
            (inputs.origins[:, None] + inputs.steps[:, None] * np.arange(2**16)).astype(np.float32).astype(float)
        )
        self._first = int(np.flatnonzero(inputs.steps)[0])
        self._nodes: list[tuple[int, int, int, int]] = []
        self._leaves: dict[tuple[tuple[int, int], ...], int] = {}

    def build(self) -> tuple[Forest, list[int]]:
        trees, constants = self._terms.trees, self._terms.constants.copy()
        if trees[0][2] is None:  # each tree shares out the same number of votes, so a majority is final
            whole = max(1, min(_WHOLE if len(trees) > 1 else 255, _VOTE_LIMIT // len(trees)))
            roots = [self._link(tree, _Shares(whole)) for tree, _, _ in trees]
            biases, decisive = constants * 0, whole * len(trees) // 2
        else:
            ranges = np.array([_range(tree) for tree, _, _ in trees]) * [[factor] for _, factor, _ in trees]
            labels, widths = np.array([label for _, _, label in trees]), np.ptp(ranges, axis=1)
            constants += np.bincount(labels, ranges[:, 0], len(constants))
            reach = (constants - constants.min() + np.bincount(labels, widths, len(constants))).max()
            scale = min((_VOTE_LIMIT - len(trees)) / (reach or 1), 255 / (np.percentile(widths, 90) or 1e-9))
            roots = [
                self._link(tree, _Amount(int(label), factor * scale, low * scale))
                for (tree, factor, _), label, low in zip(trees, labels, ranges[:, 0], strict=True)
            ]
            biases, whole, decisive = (constants - constants.min()) * scale, 0, _VOTE_LIMIT
        features, thresholds, lefts, rights = zip(*self._nodes, strict=True) if self._nodes else [()] * 4
        used = sorted(set(features)) or [self._first]
        places = {feature: place for place, feature in enumerate(used)}
        tables = tuple(roots), tuple(map(places.__getitem__, features)), thresholds, lefts, rights, tuple(self._leaves)
        return Forest(*tables, tuple(biases.round().astype(int).tolist()), whole, decisive), used

    def _link(self, tree: Expression, votes: "_Shares | _Amount") -> int:
        if not isinstance(tree, ast.IfExpr):
            return ~self._leaves.setdefault(votes.of(tree), len(self._leaves))
        feature = int(tree.test.left.index)
        threshold = int(self._values[feature].searchsorted(tree.test.right.value, "right")) - 1
        if threshold in (-1, 2**16 - 1):  # every code goes the same way
            return self._link(tree.orelse if threshold < 0 else tree.body, votes)
        left, right = self._link(tree.body, votes), self._link(tree.orelse, votes)
        if left == right:
            return left
        self._nodes.append((feature, threshold, left, right))
        return len(self._nodes) - 1


@dataclass
class _Shares:
    """A leaf's shares as whole votes, by the largest remainders."""

    whole: int
    known: dict[int, tuple[tuple[int, int], ...]] = field(default_factory=dict)

    def of(self, leaf: Expression) -> tuple[tuple[int, int], ...]:
        if id(leaf) not in self.known:
            exact = self.whole * np.array([each.value for each in leaf.exprs])
            votes = (exact + 1e-9).astype(int)
            votes[np.argsort(votes - exact, kind="stable")[: self.whole - votes.sum()]] += 1
            self.known[id(leaf)] = tuple((label, count) for label, count in enumerate(votes.tolist()) if count)
        return self.known[id(leaf)]


@dataclass
class _Amount:
    """A leaf's value as votes for one label, counted from the tree's lowest, in pieces that fit a byte."""

    label: int
    scale: float
    lowest: float

    def of(self, leaf: Expression) -> tuple[tuple[int, int], ...]:
        full, rest = divmod(round(leaf.value * self.scale - self.lowest), 255)
        return tuple((self.label, count) for count in [*[255] * full, rest] if count)


def _range(tree: Expression) -> tuple[float, float]:
    if not isinstance(tree, ast.IfExpr):
        return tree.value, tree.value
    ends = [*_range(tree.body), *_range(tree.orelse)]
    return min(ends), max(ends)
