"""Fitted estimators become m2cgen's expression trees, with one score for each class."""

from typing import Any

import numpy as np
from m2cgen import assemblers, ast
from m2cgen.assemblers import utils
from m2cgen.assemblers.base import ModelAssembler

from warpspot.errors import ModelError

Expression = Any


def assemble(estimator: Any) -> Expression:
    try:
        return (_OWN.get(type(estimator).__name__) or assemblers.get_assembler_cls(estimator))(estimator).assemble()
    except NotImplementedError:
        raise ModelError(f"{type(estimator).__name__} is not a tree, a forest, a linear model or naive Bayes") from None


def _total(terms: list[Expression]) -> Expression:
    """Balanced, because m2cgen's own chain takes a level of recursion for each term."""
    middle = len(terms) // 2
    return (
        utils.apply_bin_op(_total(terms[:middle]), _total(terms[middle:]), ast.BinNumOpType.ADD) if middle else terms[0]
    )


class _Tree(assemblers.TreeModelAssembler):  # type: ignore[misc]
    """Equal leaves are one object, and `features` gives the ensemble's index for each of the tree's own."""

    def __init__(self, model: Any, features: Any = None) -> None:
        super().__init__(model)
        self._features = self._tree.feature if features is None else features[self._tree.feature.clip(0)]
        self._values, self._thresholds = self._tree.value, self._tree.threshold
        self._leaves: dict[bytes, Expression] = {}

    def _assemble_leaf(self, node: int) -> Expression:
        key = self._values[node].tobytes()
        if key not in self._leaves:
            self._leaves[key] = super()._assemble_leaf(node)
        return self._leaves[key]

    def _assemble_cond(self, node: int) -> Expression:
        return utils.lte(ast.FeatureRef(self._features[node]), ast.NumVal(self._thresholds[node]))


class _Ensemble(ModelAssembler):  # type: ignore[misc]
    """Random forests, extra trees, and bagged trees."""

    def assemble(self) -> Expression:
        trees = self.model.estimators_
        if not hasattr(trees[0], "tree_"):
            raise NotImplementedError
        features = getattr(self.model, "estimators_features_", [None] * len(trees))
        total = _total([_Tree(tree, own).assemble() for tree, own in zip(trees, features, strict=True)])
        return utils.apply_bin_op(total, ast.NumVal(1 / len(trees)), ast.BinNumOpType.MUL)


class _Boosting(ModelAssembler):  # type: ignore[misc]
    def assemble(self) -> Expression:
        anywhere, rate, scores = np.zeros((1, self.model.n_features_in_)), self.model.learning_rate, []
        for trees, score in zip(self.model.estimators_.T, self.model.decision_function(anywhere).ravel(), strict=True):
            prior = score - rate * sum(tree.predict(anywhere)[0] for tree in trees)
            total = _total([_Tree(tree).assemble() for tree in trees])
            scores.append(utils.add(ast.NumVal(prior), utils.mul(total, ast.NumVal(rate))))
        return ast.VectorVal(scores) if len(scores) > 1 else scores[0]


class _Bayes(ModelAssembler):  # type: ignore[misc]
    def assemble(self) -> Expression:
        scores = []
        for prior, means, variances in zip(self.model.class_prior_, self.model.theta_, self.model.var_, strict=True):
            offsets = [utils.sub(ast.FeatureRef(index), ast.NumVal(mean)) for index, mean in enumerate(means)]
            pairs = zip(offsets, -0.5 / variances, strict=True)
            squares = [utils.mul(ast.PowExpr(offset, ast.NumVal(2)), ast.NumVal(factor)) for offset, factor in pairs]
            scores.append(_total([ast.NumVal(np.log(prior) - 0.5 * np.log(2 * np.pi * variances).sum()), *squares]))
        return ast.VectorVal(scores)


_OWN = {
    **dict.fromkeys(("DecisionTreeClassifier", "ExtraTreeClassifier"), _Tree),
    **dict.fromkeys(("RandomForestClassifier", "ExtraTreesClassifier", "BaggingClassifier"), _Ensemble),
    "GradientBoostingClassifier": _Boosting,
    "GaussianNB": _Bayes,
}
