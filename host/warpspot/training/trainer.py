"""What every method does, and what only some can."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from warpspot.errors import DataError, ModelError
from warpspot.evaluation.doubts import doubts
from warpspot.evaluation.folds import Folds, Sets
from warpspot.evaluation.metrics import Metrics, measure
from warpspot.evaluation.outcomes import outcomes
from warpspot.hardware.boards import DEFAULT_BOARD, load_board
from warpspot.model.contract import chosen_channels, derive_contract
from warpspot.model.schema import MAX_LABELS, Contract, Model
from warpspot.recordings.channels import only_channels
from warpspot.recordings.copies import examples_in, originals
from warpspot.recordings.examples import motionless
from warpspot.recordings.impossible import without_impossible_values
from warpspot.recordings.recording import Recording
from warpspot.results import warn
from warpspot.training.options import TrainingOptions
from warpspot.training.trade_offs import Choice, TradeOffs
from warpspot.training.trial import plan_trial, with_estimate
from warpspot.workers import Workers


class Trainer:
    fastest_hz: float | None = None  # above which the method would only add samples up
    has_trial = False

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
        """The model that the user gets. A trial run beside it holds a part of the data out, for an estimate."""
        sensor, trial = self.contract(recordings), plan_trial(recordings) if self.has_trial else None
        sets = [recordings, trial.train_set] if trial else [recordings]
        model, *tried = self.workers.map(self.fit, [(each, sensor) for each in sets], "training")
        return with_estimate(model, tried[0], trial, recordings) if trial else model

    def prepared(self, recordings: Sequence[Recording]) -> list[Recording]:
        """Fit to learn from, with every doubt about them told. From then on, every fold reads the same channels."""
        recordings, chosen = without_impossible_values(recordings), self.options.get("channels")
        channels = self.options["channels"] = chosen_channels(recordings, chosen)
        self.contract(recordings)  # its refusals come before any doubt
        self.check(recordings := [only_channels(each, channels) for each in recordings])
        warn(*doubts(recordings, channels, were_chosen=bool(chosen)))
        return recordings

    def check(self, recordings: Sequence[Recording]) -> None:
        """Refuse examples from which the method would make a model that cannot work."""
        labels = [gesture.label for each in recordings for gesture in each.gestures]
        check_examples(Counter(label for label, _ in set(zip(labels, originals(examples_in(recordings)), strict=True))))
        if self.task == "spot" and (labels := motionless(recordings)):
            raise DataError(
                f"{labels[0]!r} never moves, and a spotter only finds motion; if it is rest, call it idle, "
                "and if it is a gesture, record it again"
            )

    def contract(self, recordings: Sequence[Recording]) -> Contract:
        return derive_contract(
            recordings, self.options.get("channels"), self.fastest_hz, self.options.get("model_rate_hz")
        )

    def cross_validate(self, plans: Sequence[Folds]) -> list[Metrics]:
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
        raise DataError("no gesture is labelled; add a label column, or keep examples in <label>/ folders")
    if len(examples) > MAX_LABELS:
        raise DataError(f"there are {len(examples)} labels, and a model takes at most {MAX_LABELS}")
    if lonely := sorted(label for label, count in examples.items() if count < 2):
        raise DataError(
            f"only one example of {', '.join(map(repr, lonely))}, not counting copies; "
            "each gesture needs at least two, and ten are better"
        )
