"""A trial run of the training on part of the data, which gives an estimate and advice from the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from warpspot.evaluation.accuracy import accuracy
from warpspot.evaluation.folds import GROUPS, by_groups, split
from warpspot.evaluation.metrics import measure, underlying
from warpspot.evaluation.modes import basis
from warpspot.evaluation.outcomes import Outcome, outcomes
from warpspot.model.schema import Estimate, Model
from warpspot.recordings.recording import Recording
from warpspot.results import warn

_SHARES = (0.75, 0.25)
_FEWEST_EXAMPLES = 4
_ENOUGH_FOUND = 0.8
_REMEDIES = {"people": "record more people", "days": "record it on more days"}


class Trial(NamedTuple):
    mode: str
    train_set: Sequence[Recording]
    test_set: Sequence[Recording]


def plan_trial(recordings: Sequence[Recording]) -> Trial | None:
    """Whole people are held out where they are known, or else whole days or files."""
    for group in GROUPS:
        if parts := by_groups(recordings, group, _SHARES):
            return Trial(group, *parts)
    train_set, test_set = split(recordings, _SHARES)
    labels = {gesture.label for each in recordings for gesture in each.gestures}
    trained, tested = (Counter(own.label for each in part for own in each.gestures) for part in (train_set, test_set))
    if all(trained[label] >= _FEWEST_EXAMPLES - 1 and tested[label] for label in labels):
        return Trial("mixed", train_set, test_set)
    warn(f"with under {_FEWEST_EXAMPLES} examples of a gesture none can be held out for an estimate")
    return None


def with_estimate(model: Model, tried: Model, trial: Trial, recordings: Sequence[Recording]) -> Model:
    metrics = measure(results := outcomes(tried, trial.test_set))
    estimate = Estimate(
        examples=sum(each.gestures for each in metrics.labels.values()),
        seconds=round(metrics.seconds, 1),
        recall=round(metrics.recall, 4),
        false_alarms_per_hour=round(metrics.false_alarms_per_hour, 1),
        median_delay_s=None if metrics.median_delay_s is None else round(metrics.median_delay_s, 2),
        basis=basis(recordings, trial.mode),
        button_accuracy=round(accuracy([tried], [trial.test_set], "").button_accuracy, 4) if model.has_button else None,
    )
    advice = list(_mix_ups(results))
    for label, own in metrics.labels.items():
        if own.found < _ENOUGH_FOUND * own.gestures:
            remedy = _REMEDIES.get(trial.mode, "record more of it")
            advice.append(f"only {own.found} of {own.gestures} held-out examples of {label!r} were found; {remedy}")
    if model.needs_button:  # then only the figure with the button is about its firmware
        estimate, advice = replace(estimate, recall=0, false_alarms_per_hour=0, median_delay_s=None), []
    return replace(model, training=replace(model.training, advice=(*model.training.advice, *advice), held_out=estimate))


def _mix_ups(results: Sequence[Outcome]) -> Iterator[str]:
    wrong: Counter[tuple[str, str | None]] = Counter()
    for each in results:
        for event, at in zip(each.events, underlying(each), strict=True):
            truth = each.recording.gestures[at].label if at >= 0 else None
            wrong[event.label, truth] += truth != event.label
    for (label, truth), count in (+wrong).most_common(5):
        times = "once" if count == 1 else f"{count} times"
        if truth:
            yield f"{truth!r} was taken for {label!r} {times} in the held-out data; make the two more different"
        else:
            yield f"{label!r} is like everyday motion: it fired {times} in held-out background; make it bolder"
