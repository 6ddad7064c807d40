"""The searches of all gestures, folds and subjects run side by side, and their fronts become models."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from warpspot.errors import WarpspotError
from warpspot.evaluation.folds import Folds, Sets
from warpspot.evaluation.metrics import Metrics, measure
from warpspot.hardware.target import board_of
from warpspot.model.schema import Model
from warpspot.model.templates.schema import Front, Templates
from warpspot.recordings.recording import Recording
from warpspot.training.options import Search, TrainingOptions
from warpspot.training.templates.mofsd.checkpoint import Checkpoint
from warpspot.training.templates.mofsd.choice import choose
from warpspot.training.templates.mofsd.criteria import CRITERIA
from warpspot.training.templates.mofsd.front import allowed_members, measure_selection, trade_offs
from warpspot.training.templates.mofsd.fusion import fused_per_sample
from warpspot.training.templates.mofsd.preparation import PreparedSet, prepare
from warpspot.training.templates.mofsd.protocol import DEFAULT, PAPER, POPULATION
from warpspot.training.templates.mofsd.searching import find_fronts
from warpspot.training.trade_offs import Choice, SearchMetrics, TradeOffs
from warpspot.training.trainer import Trainer, no_front


class MofsdTrainer(Trainer):
    def __init__(self, options: TrainingOptions) -> None:
        super().__init__(options)
        self._search = search = options.get("search") or Search()
        self.protocol, self._criterion = PAPER if search.paper else DEFAULT, (search.criterion or "ur-caim").lower()
        if self._criterion not in CRITERIA:
            raise WarpspotError(f"unknown criterion {search.criterion!r}; choose {' or '.join(CRITERIA)}")
        if search.evaluations is not None and search.evaluations < POPULATION:
            raise WarpspotError(f"`evaluations` must be at least {POPULATION}, the size of the population")

    def fit_each(self, train_sets: Sets) -> list[Templates]:
        return [model for _, model in self.search_each(train_sets)]

    def train(self, recordings: Sequence[Recording], output: Path | None) -> Model:
        return self.search_each([recordings], f"{output}.search" if output else None)[0][1]

    def cross_validate(self, plans: Sequence[Folds]) -> list[Metrics]:
        searched, results = iter(self.search_each([each for train_sets, _ in plans for each in train_sets])), []
        for _, test_sets in plans:
            folds = [(*next(searched), test) for test in test_sets]
            results.append(self.score([model for _, model, _ in folds], test_sets))
            if len(self.protocol.shares) > 1:  # the last is for the paper's fusion
                fused = [each for own, model, test in folds for each in fused_per_sample(model, *own.parts[-1], test)]
                results[-1] = replace(results[-1], per_sample_fusion=measure(fused))
        return list(results)

    def score(self, models: Sequence[Model], test_sets: Sets) -> SearchMetrics:
        selection = measure_selection([_with_front(each)[0] for each in models])
        return SearchMetrics(**vars(super().score(models, test_sets)), selection=selection, per_sample_fusion=None)

    def front(self, model: Model) -> TradeOffs:
        return trade_offs(*_with_front(model))

    def choose(self, model: Model, choice: Choice) -> Model:
        searched = _with_front(model)
        return choose(*searched, allowed_members(*searched, choice), board_of(model, choice.board))

    def search_each(self, train_sets: Sets, folder: str | None = None) -> list[tuple[PreparedSet, Templates]]:
        protocol, criterion, results = self.protocol, self._criterion, []
        sets = [prepare(each, self.contract(each), self.board, self.seed, protocol, criterion) for each in train_sets]
        jobs = [job for own in sets for job in own.jobs]
        checkpoint = Checkpoint(jobs, self._search.checkpoint or folder)
        found = iter(find_fronts(jobs, self._search.evaluations or protocol.evaluations, self.workers, checkpoint))
        for own in sets:
            blank, members = own.blank, tuple(next(found) for _ in own.jobs)
            front = Front(blank.sensor, blank.decimator, criterion, protocol.squared, protocol.channel_price, members)
            results.append((own, choose(blank, front, [range(len(each)) for each in members], self.board)))
        checkpoint.discard()
        return results


def _with_front(model: Model) -> tuple[Templates, Front]:
    if not isinstance(model, Templates) or not model.front:
        raise no_front(model)
    return model, model.front
