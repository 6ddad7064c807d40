from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import warpspot
from sklearn.metrics import cohen_kappa_score, f1_score
from warpspot import Event, Gesture, Recording
from warpspot.errors import DataError
from warpspot.evaluation.folds import split
from warpspot.evaluation.metrics import LabelCounts, measure, sample_scores
from warpspot.evaluation.outcomes import Outcome


def stream(*gestures, samples=3600):
    values = np.arange(samples, dtype=float)[:, None]
    return Recording("stream", ("ax",), ("",), values, 10, gestures=tuple(Gesture(*each) for each in gestures))


def test_an_event_is_right_once_with_the_label_and_a_quarter_of_overlap():
    recording = stream(("a", 0, 100), ("a", 200, 300), ("b", 400, 500))
    spans = [("a", 0, 25), ("a", 30, 100), ("a", 200, 224), ("a", 400, 500)]
    metrics = measure([Outcome(recording, 10, [Event(*span, reported=span[2] + 94, score=0) for span in spans])])
    assert metrics.labels == {"a": LabelCounts(2, 1, 3), "b": LabelCounts(1, 0, 0)}
    assert (metrics.event_f1, metrics.precision, metrics.recall) == pytest.approx((2 / 7, 1 / 4, 1 / 3))
    assert (metrics.false_alarms_per_hour, metrics.median_delay_s) == pytest.approx((30, 2))


def test_sample_scores_equal_scikit_learns():
    truth, guess = np.random.default_rng(0).choice(4, (2, 500), p=[0.5, 0.3, 0.1, 0.1])
    confusion = np.zeros((4, 4), np.int64)
    np.add.at(confusion, (truth, guess), 1)
    assert sample_scores(confusion) == pytest.approx(
        (
            f1_score(truth, guess, average="weighted"),
            f1_score(truth, guess, average="weighted", labels=[1, 2, 3]),
            cohen_kappa_score(truth, guess),
        )
    )


@pytest.mark.parametrize(("order", "pieces"), [("ab" * 10, 1), ("a" * 10 + "b" * 10, 2)])
def test_folds_share_out_every_sample_and_label_without_cutting_a_gesture(order, pieces):
    recording = stream(*((label, 100 * index + 10, 100 * index + 60) for index, label in enumerate(order)))
    folds = split([recording], [1] * 5)
    assert sorted(np.concatenate([piece.samples[:, 0] for fold in folds for piece in fold])) == list(range(3600))
    for fold in folds:
        assert len(fold) == pieces
        assert Counter(gesture.label for piece in fold for gesture in piece.gestures) == {"a": 2, "b": 2}


def test_background_is_shared_out_too():
    assert [[len(piece) for piece in fold] for fold in split([stream()], [1] * 3)] == [[1200]] * 3


def test_too_few_examples_for_the_folds_are_named(unseen):
    with pytest.raises(DataError, match="'rare' has 2 examples"):
        warpspot.evaluate(replace(unseen, gestures=(Gesture("rare", 0, 20), Gesture("rare", 30, 50))))
