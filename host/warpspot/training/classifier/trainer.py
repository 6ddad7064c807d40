"""Recordings become a classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from warpspot.model.classifier.schema import Classifier
from warpspot.model.schema import Contract, Training
from warpspot.model.stages.gate import Gate
from warpspot.recordings.examples import one_by_one
from warpspot.recordings.recording import Recording
from warpspot.training.classifier.auto import train_auto
from warpspot.training.classifier.estimators import adopt_estimator, make_estimator, train_estimator
from warpspot.training.classifier.examples import Examples, collect
from warpspot.training.classifier.features import GestureFeatures
from warpspot.training.classifier.frontend import blank_classifier, fit_gate
from warpspot.training.classifier.gating import GateData, gated_f1
from warpspot.training.trainer import Trainer


class ClassifierTrainer(Trainer):
    learns = True  # from the examples that it is given

    def fit(self, recordings: Sequence[Recording], sensor: Contract) -> Classifier:
        """Where the gate loses too much even of the training data, the firmware answers only to its button."""
        examples, wish = collect(one_by_one(recordings), sensor), self.options.get("gate")
        if wish is False:
            return self._fitted(examples, replace(fit_gate(examples), enabled=False), None)
        models = []
        for with_tight_cuts in (False, True)[: 1 + self.learns]:  # the gate's cuts of those seldom add anything
            gate_data = GateData(recordings, sensor, with_tight_cuts)
            models.append(self._fitted(examples, gate_data.tuned(fit_gate(examples)), gate_data))
            f1, works = gated_f1(models[-1], recordings)
            if works or all(each.is_stream for each in recordings if each.gestures):
                break
        if works or wish:
            return models[-1]
        advice = (
            f"motion alone does not cut these gestures out well (event F1 {f1:.2f}), so this firmware answers only "
            'to its button; `task="spot"` needs none, and `gate` keeps the gate'
        )
        training = replace(models[0].training, advice=(*models[0].training.advice, advice))
        return replace(models[0], gate=replace(models[0].gate, enabled=False), training=training)

    def _fitted(self, examples: Examples, gate: Gate, gate_data: GateData | None) -> Classifier:
        name = self.method if isinstance(self.method, str) else type(self.method).__name__
        counts = tuple(np.bincount(examples.classes).tolist())
        learned = gate_data.with_cuts(examples, gate) if gate_data and self.learns else examples
        blank = blank_classifier(learned, gate, Training(name, self.board.name, self.seed, counts, examples.advice))
        model = self.complete(blank, learned)
        if learned.labels != examples.labels:
            return replace(model, labels=examples.labels, gate=replace(gate, rejects=True))
        return model

    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        raise NotImplementedError


class AutoTrainer(ClassifierTrainer):
    fastest_hz, has_trial = 200, True

    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        return train_auto(blank, examples, self.board)


class EstimatorTrainer(ClassifierTrainer):
    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        return train_estimator(str(self.method), blank, examples, self.board)

    def in_floating_point(self) -> tuple[Any, Any]:
        return GestureFeatures(), make_estimator(str(self.method), self.seed)


class AdoptingTrainer(ClassifierTrainer):
    learns = False

    def check(self, recordings: Sequence[Recording]) -> None:
        """One example of each gesture will do."""

    def complete(self, blank: Classifier, examples: Examples) -> Classifier:
        return adopt_estimator(self.method, blank, examples, self.board)
