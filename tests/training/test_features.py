import numpy as np
import pytest
import reference
import warpspot
from hypothesis import given
from hypothesis import strategies as st
from samples import random_classifier, random_counts, shared_data
from sklearn.base import clone
from warpspot.model.classifier.features import shape_features
from warpspot.model.classifier.statistics import measures
from warpspot.training.classifier.features import paper_features

WORKED = [
    [1.5, 0.833333, 1.166667], [0, 0.305316, 0.495460], [-0.860098, -1.151716, -0.577957],
    [0.699227, -0.775712, -0.884385], [20, -4, -8], [170, 70, 94], [0, 0, 0], [-0.694332, -0.328634, 0.503556],
    [-4.041452, -1.732051, -2.309401], [2.309401, 1.154701, 2.886751], [29.333333, 6.666667, 14.666667],
]  # fmt: skip


def test_the_worked_example():
    gesture = [(1, 2, 0), (3, 1, 1), (-2, 0, 4), (0, -1, 2), (5, 3, -1), (2, 0, 1)]
    transformer = clone(warpspot.GestureFeatures())
    assert transformer.fit_transform([gesture])[0] == pytest.approx(np.ravel(WORKED), abs=1e-6)
    assert transformer.get_feature_names_out()[[0, 32]].tolist() == ["mean_x", "hilbert_energy_z"]


@given(seed=st.integers(0, 10_000), count=st.integers(4, 400))
def test_integer_features_follow_the_floats_even_with_a_constant_axis(seed, count):
    counts = (
        (np.random.default_rng(seed).gamma(3, 150, (count, 3)) * [1, -1, 0] + 700).clip(-4000, 4000).astype(np.int16)
    )
    found = (
        measures(counts, np.array([[0, count]]), np.zeros(3, int), True)[0]
        / np.c_[[256, 256, 256, 4096, 1, 1, 256, 1, 1, 1]]
    )
    errors = abs(found - np.delete(paper_features(counts * 1.0).reshape(11, 3), 6, axis=0))
    assert (errors.max(axis=1) <= [0.01, 0.03, 0.05, 0.01, 0, 0.6, 0.05, 1.5, 1.5, 1.1]).all()


def test_the_papers_deterministic_results_on_sony():
    sony = shared_data("sony/gestures-dataset.zip")
    cells = warpspot.reproduce_classifiers([sony], methods=["naive-bayes", "ridge"], workers=warpspot.Workers(1)).cells
    found = [(each.measured.accuracy, each.published) for each in cells if each.measured.mode == "user-independent"]
    assert np.ravel(found) == pytest.approx([0.5435, 0.5435, 0.6159, 0.6159], abs=0.003)


@given(seed=st.integers(0, 10_000), count=st.integers(4, 700), idle=st.sampled_from([0, 0, 50, 400]))
def test_shape_features_equal_the_plain_transcription(seed, count, idle):
    model = random_classifier(seed, "network", channels=1 + seed % 5)
    counts = np.pad(random_counts(seed, count, len(model.shifts)) >> seed % 7, ((idle, idle // 2), (0, 0)), mode="edge")
    expected = reference.shape(
        counts.tolist(), model.shape.points, model.shape.floors, model.shape.sensors, model.shifts
    )
    assert shape_features(model, counts, np.array([[0, len(counts)]]))[0].tolist() == expected
