"""The scores on a report's data: confusion, subjects, and recall against false alarms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product

from warpspot.evaluation.accuracy import Accuracy, accuracy
from warpspot.evaluation.metrics import Metrics, measure, underlying
from warpspot.evaluation.modes import basis
from warpspot.evaluation.outcomes import Outcome, outcomes
from warpspot.model.schema import Model
from warpspot.recordings.recording import Recording

_FACTORS = (0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6)  # of the thresholds


@dataclass(frozen=True)
class Scores:
    metrics: Metrics
    labels: list[str]
    confusion: Counter[tuple[str, str]]  # by true and given label; "" is no gesture
    subjects: dict[str, Metrics]
    curve: list[tuple[float, Metrics]]
    button: Accuracy | None
    basis: str


def scores(model: Model, recordings: Sequence[Recording], results: Sequence[Outcome]) -> Scores:
    confusion: Counter[tuple[str, str]] = Counter()
    for each in results:
        gestures, under = each.recording.gestures, underlying(each)
        confusion.update(
            (gestures[at].label if at >= 0 else "", event.label) for event, at in zip(each.events, under, strict=True)
        )
        confusion.update((gestures[at].label, "") for at in set(range(len(gestures))) - set(under))
    button = accuracy([model], [recordings], "given") if model.has_button else None
    if button and not button.is_gated:  # the confusion goes with the headline
        cells = zip(product(button.labels, button.labels), chain.from_iterable(button.confusion), strict=True)
        confusion = Counter(dict(cells))
    subjects = sorted({each.recording.subject for each in results if each.recording.subject})
    return Scores(
        measure(results),
        sorted({*model.labels, *(label for label, _ in confusion if label)}),
        confusion,
        {name: measure([each for each in results if each.recording.subject == name]) for name in subjects},
        [(factor, measure(outcomes(model.stricter(factor), recordings))) for factor in _FACTORS if model.gauges],
        button,
        basis(recordings, None),
    )
