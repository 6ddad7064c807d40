"""How well events agree with the labels, per event and per sample."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from warpspot.evaluation.confidence import hourly_bound, share_interval
from warpspot.evaluation.matching import f1, match
from warpspot.evaluation.outcomes import Outcome
from warpspot.model.event import Event
from warpspot.recordings.copies import originals
from warpspot.recordings.recording import Gesture, Indices
from warpspot.results import Result


@dataclass(frozen=True)
class LabelCounts:
    gestures: int
    found: int
    false_alarms: int


@dataclass(frozen=True)
class Metrics(Result):
    event_f1: float
    precision: float
    recall: float
    false_alarms_per_hour: float
    median_delay_s: float | None  # from a gesture's end to its announcement
    f_w: float
    f_w_no_null: float
    kappa: float
    labels: dict[str, LabelCounts]
    seconds: float  # of recorded motion
    recall_interval: tuple[float, float]  # this and the next with 95 % confidence
    false_alarms_per_hour_bound: float
    basis: str = field(default="", kw_only=True)  # what was held out, and from how many people


def matched(outcome: Outcome) -> Indices:
    """For each event, the index of the true gesture that it found, or -1."""
    codes = {item.label: code for code, item in enumerate(_items(outcome))}
    return match(_rows(outcome.events, codes), _rows(outcome.recording.gestures, codes))


def underlying(outcome: Outcome) -> list[int]:
    """For each event, the index of the true gesture at its middle, whatever its label, or -1."""
    gestures = outcome.recording.gestures
    ends, middles = [each.end for each in gestures], [(each.start + each.end) // 2 for each in outcome.events]
    places = [bisect(ends, middle) for middle in middles]
    return [
        at if at < len(gestures) and gestures[at].start <= middle else -1
        for at, middle in zip(places, middles, strict=True)
    ]


def measure(outcomes: Sequence[Outcome]) -> Metrics:
    names = {item.label for each in outcomes for item in _items(each)}
    codes = {name: code for code, name in enumerate(sorted(names), 1)}  # 0 is no gesture
    size = len(codes) + 1
    confusion = np.zeros((size, size), np.int64)
    gestures, found, spotted = np.zeros((3, size), np.int64)
    delays: list[float] = []
    for outcome in outcomes:
        truth, events = _rows(outcome.recording.gestures, codes), _rows(outcome.events, codes)
        matches = matched(outcome)
        np.add.at(gestures, truth[:, 0], 1)
        np.add.at(spotted, events[:, 0], 1)
        np.add.at(found, events[matches >= 0, 0], 1)
        delays += [
            (event.reported + 1 - truth[index, 2]) / outcome.rate_hz
            for event, index in zip(outcome.events, matches, strict=True)
            if index >= 0
        ]
        samples = len(outcome.recording)
        np.add.at(confusion, (_per_sample(truth, samples), _per_sample(events, samples)), 1)

    right, all_events, all_gestures = int(found.sum()), int(spotted.sum()), int(gestures.sum())
    # Background that was given twice is no more evidence than once.
    quiet = [each for each in outcomes if not each.recording.gestures]
    firsts = originals([each.recording.samples for each in quiet])
    copies = [each for index, each in enumerate(quiet) if firsts[index] != index]
    seconds = sum(each.seconds for each in outcomes) - sum(each.seconds for each in copies)
    alarms = all_events - right - sum(len(each.events) for each in copies)
    return Metrics(
        f1(right, all_events, all_gestures),
        right / max(all_events, 1),
        right / max(all_gestures, 1),
        alarms * 3600 / seconds,
        float(np.median(delays)) if delays else None,
        *sample_scores(confusion),
        {
            name: LabelCounts(int(gestures[code]), int(found[code]), int(spotted[code] - found[code]))
            for name, code in codes.items()
        },
        seconds,
        share_interval(right, all_gestures),
        hourly_bound(alarms, seconds),
    )


def sample_scores(confusion: Indices) -> tuple[float, float, float]:
    """F_w, F_w without null, and Cohen's kappa. Rows are the truth, and class 0 is null."""
    true, predicted, total = confusion.sum(axis=1), confusion.sum(axis=0), confusion.sum()
    weighted = true * 2 * confusion.diagonal() / np.maximum(true + predicted, 1)
    chance = (true / total) @ (predicted / total)
    kappa = (confusion.trace() / total - chance) / (1 - chance) if chance < 1 else 1
    return float(weighted.sum() / total), float(weighted[1:].sum() / max(true[1:].sum(), 1)), float(kappa)


def _items(outcome: Outcome) -> list[Gesture | Event]:
    return [*outcome.recording.gestures, *outcome.events]


def _rows(items: Sequence[Gesture | Event], codes: dict[str, int]) -> Indices:
    return np.array([(codes[item.label], item.start, item.end) for item in items], np.int64).reshape(-1, 3)


def _per_sample(rows: Indices, samples: int) -> Indices:
    codes = np.zeros(samples, np.int64)
    for code, start, end in rows:
        codes[max(0, start) : max(0, end)] = code
    return codes
