"""Fitting, rounding and augmenting, each on its own."""

from dataclasses import replace

import numpy as np
import pytest
import reference
from scipy.special import log_softmax
from warpspot.model.stages.network import Network
from warpspot.training.network.augmenting import Variation, rotations, varied
from warpspot.training.network.fitting import Learner, cross_entropy_slopes, fit_weights, odds_of
from warpspot.training.network.rounding import UNIT, blank_layers, rounded

NONE = Variation(tilt_degrees=0, speed=0, warp=0, vigour=0, skew=0, crop=0)


def outputs(layers, inputs):
    for matrix, biases in layers[:-1]:
        inputs = np.maximum(inputs @ matrix + biases, 0)
    return inputs @ layers[-1][0] + layers[-1][1]


def test_the_gradients_are_the_slopes_of_the_loss():
    """The middle layer reads three copies, two rows apart."""
    random = np.random.default_rng(0)
    learner, spacings = Learner([(5, 7), (21, 6), (6, 3)], 0.01, 0, random), [1, 2, 1]
    inputs, classes = random.normal(size=(13, 5)).astype(np.float32), random.integers(-1, 3, 9)
    errors = odds_of(learner.forward(inputs, spacings))
    cross_entropy_slopes(errors, classes, 0.3)
    learner.backward(errors)
    targets = (0.7 * np.eye(3)[classes] + 0.1) * (classes >= 0)[:, None]
    learner.layers = [tuple(each.astype(float) for each in layer) for layer in learner.layers]
    for values, slopes in zip(sum(learner.layers, ()), sum(learner.gradients, ()), strict=True):
        for place in np.ndindex(values.shape):
            losses = []
            for change in (1e-6, -2e-6):
                values[place] += change
                losses.append(-(targets * log_softmax(learner.forward(inputs, spacings), axis=1)).sum())
            values[place] += 1e-6
            assert slopes[place] == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-4)


@pytest.fixture(scope="module")
def fitted():
    """No line parts these classes, and the second input has a tenth of the first's spread."""
    random = np.random.default_rng(0)
    signs = random.choice([-1, 1], (4000, 2))
    inputs = ([128, 60] + (signs + random.normal(0, 0.25, signs.shape)) * [60, 6]).clip(0, 255).astype(np.uint8)
    classes = (signs[:, 0] == signs[:, 1]).astype(np.int64)
    return fit_weights(inputs[:3000], classes[:3000], [12, 2], 600, random), inputs[3000:], classes[3000:]


def test_fitting_learns_what_no_line_can(fitted):
    weights, inputs, classes = fitted
    assert (outputs(weights, inputs).argmax(axis=1) == classes).mean() > 0.99


def test_rounding_keeps_the_odds_in_the_unit_that_it_states(fitted):
    weights, inputs, _ = fitted
    layers = rounded(weights, inputs, blank_layers(2, [12, 2]))
    whole = Network(layers).run(inputs)
    assert whole[:20].tolist() == [reference.network(layers, row) for row in inputs[:20].tolist()]
    assert np.abs(np.diff(whole) - UNIT * np.diff(outputs(weights, inputs))).mean() < 1


def copies(**variation):
    counts = (2000 * np.sin(np.arange(60)[:, None] / [5, 7, 9])).astype(np.int16)
    spans, random = np.tile([[0, 60]], (300, 1)), np.random.default_rng(0)
    result = varied(counts, spans, np.array([0]), replace(NONE, **variation), random)
    return counts, [result.counts[start:end] * 1.0 for start, end in result.spans]


def test_without_variation_a_copy_is_its_example():
    example, found = copies()
    assert np.array_equal(found[0], example)


def test_tilt_turns_a_copy_and_keeps_its_size():
    example, found = copies(tilt_degrees=20)
    assert np.linalg.norm(found[0], axis=1) == pytest.approx(np.linalg.norm(example * 1.0, axis=1), abs=2)
    assert np.abs(found[0] - example).max() > 100
    assert np.linalg.det(rotations(50, 60, np.random.default_rng(0))) == pytest.approx(np.ones(50))


@pytest.mark.parametrize(("name", "size"), [("speed", len), ("vigour", lambda copy: copy.std(axis=0)[0])])
def test_speed_and_vigour_vary_by_their_stated_deviation(name, size):
    assert np.log([size(each) for each in copies(**{name: 0.2})[1]]).std() == pytest.approx(0.2, rel=0.15)
