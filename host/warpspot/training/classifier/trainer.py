"""Recordings become a classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from warpspot.model.classifier.schema import Classifier
from warpspot.model.schema import Contract, Training
from warpspot.recordings.examples import one_by_one
from warpspot.recordings.recording import Recording
from warpspot.training.classifier.auto import train_auto
from warpspot.training.classifier.estimators import adopt_estimator, make_estimator, train_estimator
from warpspot.training.classifier.examples import Examples, collect
from warpspot.training.classifier.features import GestureFeatures
from warpspot.training.classifier.frontend import blank_classifier
from warpspot.training.trainer import Trainer


class ClassifierTrainer(Trainer):
    def fit(self, recordings: Sequence[Recording], sensor: Contract) -> Classifier:
        examples = collect(one_by_one(recordings), sensor)
        name = self.method if isinstance(self.method, str) else type(self.method).__name__
        training = Training(
            name, self.board.name, self.seed, tuple(np.bincount(examples.classes).tolist()), examples.advice
        )
        return self.complete(blank_classifier(examples, training), examples)

    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        raise NotImplementedError


class AutoTrainer(ClassifierTrainer):
    fastest_hz = 200

    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        return train_auto(blank, examples, self.board)


class EstimatorTrainer(ClassifierTrainer):
    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        return train_estimator(str(self.method), blank, examples, self.board)

    def in_floating_point(self) -> tuple[Any, Any]:
        return GestureFeatures(), make_estimator(str(self.method), self.seed)


class AdoptingTrainer(ClassifierTrainer):
    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        return adopt_estimator(self.method, blank, examples, self.board)
