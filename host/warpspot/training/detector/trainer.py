"""A trial run of the training on part of the data, which gives an estimate and advice from the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import structs

from warpspot.evaluation.folds import split
from warpspot.evaluation.metrics import Metrics, Outcome, measure, outcomes, underlying
from warpspot.model.detector.schema import Detector
from warpspot.model.event import Event
from warpspot.model.schema import Contract, Estimate
from warpspot.recordings.recording import Recording
from warpspot.training.detector.fitting import fit_detector
from warpspot.training.detector.segments import gather
from warpspot.training.options import Wishes
from warpspot.training.trainer import Trainer

_SHARES = (0.75, 0.25)
_FEWEST_EXAMPLES = 4
_ENOUGH_FOUND = 0.8
_ENOUGH_BACKGROUND_S = 60
_LEAST_MOTION = 0.05  # of the boldest gesture's


class DetectorTrainer(Trainer):
    fastest_hz = 200

    def fit(self, recordings: Sequence[Recording], sensor: Contract) -> Detector:
        return fit_detector(recordings, sensor, self.board, self.seed, self.options.get("wishes") or Wishes())

    def train(self, recordings: Sequence[Recording], output: Path | None) -> Detector:
        """The model learns from everything, beside the trial's."""
        sensor, (train_set, test) = self.contract(recordings), split(recordings, _SHARES)
        examples = Counter(gesture.label for each in recordings for gesture in each.gestures)
        sets = [recordings, train_set] if min(examples.values()) >= _FEWEST_EXAMPLES else [recordings]
        model, *trial = self.workers.map(self.fit, [(each, sensor) for each in sets], "training")

        advice, estimate = [*model.training.advice, *_data_advice(recordings, sensor)], None
        if trial:
            results = outcomes(trial[0], test)
            metrics = measure(results)
            estimate = Estimate(
                examples=sum(len(each.gestures) for each in test),
                seconds=round(sum(len(each.recording) / each.rate_hz for each in results), 1),
                recall=round(metrics.recall, 4),
                false_alarms_per_hour=round(metrics.false_alarms_per_hour, 1),
                median_delay_s=_delay(results, trial[0]),
            )
            advice += [*_mix_ups(results), *_misses(metrics, _motionless(recordings, sensor))]
        else:
            advice.append(f"with under {_FEWEST_EXAMPLES} examples of a gesture none can be held out for an estimate")
        training = structs.replace(model.training, advice=tuple(advice), held_out=estimate)
        return structs.replace(model, training=training)


def _misses(metrics: Metrics, motionless: set[str]) -> Iterator[str]:
    for label, own in metrics.labels.items():
        if own.found < _ENOUGH_FOUND * own.gestures:
            remedy = "it hardly moves, and stillness is no gesture" if label in motionless else "record more of it"
            yield f"only {own.found} of {own.gestures} held-out examples of {label!r} were found; {remedy}"


def _motionless(recordings: Sequence[Recording], sensor: Contract) -> set[str]:
    segments = gather(recordings, sensor)
    deviations = np.array([segments.counts[start:end].std(axis=0).sum() for start, end in segments.gestures])
    usual = {label: np.median(deviations[segments.classes == index]) for index, label in enumerate(segments.labels)}
    return {label for label, own in usual.items() if own < _LEAST_MOTION * max(usual.values())}


def _delay(results: Sequence[Outcome], model: Detector) -> float | None:
    """Where a recording ends before the device would have answered, the time that it would take counts."""
    wait = (model.decoder.lookahead + model.decoder.window) * model.step / model.sensor.rate_hz

    def late(event: Event, rate_hz: float) -> Event:
        return replace(event, reported=max(event.reported, event.end - 1 + round(wait * rate_hz)))

    delay = measure(
        [replace(own, events=[late(each, own.rate_hz) for each in own.events]) for own in results]
    ).median_delay_s
    return None if delay is None else round(delay, 2)


def _data_advice(recordings: Sequence[Recording], sensor: Contract) -> Iterator[str]:
    idle = sum(
        (len(each) - sum(end - start for _, start, end in each.gestures)) / (each.rate_hz or sensor.rate_hz)
        for each in recordings
    )
    if idle < _ENOUGH_BACKGROUND_S:
        yield (
            f"there {'is no' if idle < 1 else f'are only {idle:.0f} s of'} motion without gestures, "
            "so synthetic motion stood in for it; "
            "a few minutes of real everyday motion as --background are better at preventing false alarms"
        )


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
