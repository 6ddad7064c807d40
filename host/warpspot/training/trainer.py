"""What every method does, and what only some can."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from warpspot.errors import DataError, ModelError
from warpspot.evaluation.folds import Sets
from warpspot.evaluation.metrics import Metrics, measure, outcomes
from warpspot.hardware.boards import DEFAULT_BOARD, load_board
from warpspot.model.contract import derive_contract
from warpspot.model.schema import MAX_LABELS, Contract, Model
from warpspot.recordings.recording import Recording
from warpspot.training.options import TrainingOptions
from warpspot.training.trade_offs import Choice, TradeOffs
from warpspot.workers import Workers


class Trainer:
    fastest_hz: float | None = None  # above which the method would only add samples up

    def __init__(self, options: TrainingOptions) -> None:
        self.options = options | {"background": None}  # which would otherwise travel to every worker twice
        self.task, self.method = options.get("task"), options.get("method")
        self.board, self.seed = load_board(options.get("board") or DEFAULT_BOARD), options.get("seed") or 0
        self.workers = options.get("workers") or Workers()

    def fit(self, recordings: Sequence[Recording], sensor: Contract) -> Model:
        """It may run in another process, so it gives advice in the model, and does not warn."""
        raise NotImplementedError

    def fit_each(self, train_sets: Sets) -> Sequence[Model]:
        return list(self.workers.map(self.fit, [(each, self.contract(each)) for each in train_sets], "training"))

    def train(self, recordings: Sequence[Recording], output: Path | None) -> Model:
        """The model that the user gets, with any estimate and advice that `fit` leaves out."""
        return self.fit_each([recordings])[0]

    def contract(self, recordings: Sequence[Recording]) -> Contract:
        return derive_contract(recordings, self.options.get("channels"), self.fastest_hz)

    def cross_validate(self, plans: Sequence[tuple[Sets, Sets]]) -> list[Metrics]:
        """A score for each plan, which has what to train on and what to score in each fold."""
        return [self.score(self.fit_each(train_sets), test_sets) for train_sets, test_sets in plans]

    def score(self, models: Sequence[Model], test_sets: Sets) -> Metrics:
        return measure([each for model, test in zip(models, test_sets, strict=True) for each in outcomes(model, test)])

    def front(self, model: Model) -> TradeOffs:
        raise no_front(model)

    def choose(self, model: Model, choice: Choice) -> Model:
        raise no_front(model)

    def in_floating_point(self) -> tuple[Any, Any]:
        """For a method from a paper, its scikit-learn transformer and estimator as they were published."""
        raise NotImplementedError


def no_front(model: Model) -> ModelError:
    return ModelError(f'only `method="mofsd"` keeps a front, and this model was trained with {model.training.method}')


def fit_quietly(estimator: Any, *data: Any) -> Any:
    """On one thread, because several would add up floats in an order that varies."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # ridge finds the unscaled features ill-conditioned, as they are in the paper
        return estimator.fit(*data)


def check_examples(examples: Counter[str]) -> None:
    if not examples:
        raise DataError("no labelled gesture has a value in every channel")
    if len(examples) > MAX_LABELS:
        raise DataError(f"there are {len(examples)} labels, and a model takes at most {MAX_LABELS}")
    if lonely := sorted(label for label, count in examples.items() if count < 2):
        raise DataError(
            f"only one example of {', '.join(map(repr, lonely))}; each gesture needs at least two, and ten are better"
        )
