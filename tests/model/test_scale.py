"""Garbled values, wrong units and turned axes never give a wrong result in silence."""

from dataclasses import replace

import numpy as np
import pytest
import warpspot
from samples import tight_cuts, train_templates
from warpspot import Gesture, Recording
from warpspot.errors import DataError
from warpspot.model.contract import derive_contract
from warpspot.recordings.impossible import without_impossible_values


def in_unit(recording, factor, unit=""):
    return replace(recording, samples=recording.samples * factor, units=(unit,) * 3)


def events(model, recording, **options):
    return warpspot.predict(model, recording, **options).recordings[0].events


@pytest.mark.parametrize(("factor", "unit"), [(1, "g"), (9.80665, "m/s2"), (1, ""), (1000, "")])
def test_garbled_values_are_missing_and_change_no_scale(train_set, factor, unit):
    clean, random = in_unit(train_set, factor, unit), np.random.default_rng(0)
    samples = clean.samples.copy()
    rows = 100 + 400 * np.arange(16)
    samples[rows, rows % 3] = factor * 10 ** random.uniform(2, 9, 16) * random.choice([-1, 1], 16)
    garbled = replace(clean, samples=samples)
    assert warpspot.inspect(garbled).recordings[0].impossible_values == 16
    model = train_templates(garbled)
    assert model.sensor == train_templates(clean).sensor
    assert model.training.advice[0].startswith("16 impossible values were taken as missing: ")
    assert "in ay at sample 100 of synthetic" in model.training.advice[0]
    assert warpspot.evaluate(garbled, model=model).event_f1 > 0.95


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(("gravity", "peak", "unit"), [(1, 14, "g"), (1000, 14_000, ""), (0, 3, "")])
def test_taps_survive(gravity, peak, unit, labelled):
    samples = np.random.default_rng(0).normal([0, 0, gravity], peak / 1000, (5000, 3))
    samples[250::500, 0] = peak
    taps = tuple(Gesture("tap", row - 5, row + 5) for row in range(250, 5000, 500))
    recording = Recording("taps", ("ax", "ay", "az"), (unit,) * 3, samples, 100, gestures=taps * labelled)
    assert without_impossible_values([recording]) == [recording]


def test_a_sample_at_the_sensors_own_limit_needs_no_wider_range(tmp_path, train_set):
    metric = in_unit(train_set, 9.80665, "m/s2")
    metric.samples[train_set.gestures[0].start + 9, 0] = -156.91
    model = train_templates(metric)
    assert warpspot.generate(model, tmp_path, sensor="mpu6050").sensor == "mpu6050"
    assert warpspot.predict(model, metric).warnings == []


@pytest.mark.parametrize("form", [lambda motion: motion, tight_cuts])
@pytest.mark.parametrize(
    ("factor", "stated", "likely"),
    [(16384, "g/8192", "g/16384"), (9.80665, "g", "m/s2"), (1, "m/s2", "g"), (1000, "g", "mg"), (1, "mg", "g")],
)
def test_a_unit_that_gravity_contradicts_is_refused_with_the_likely_one(train_set, form, factor, stated, likely):
    with pytest.raises(DataError, match=f"so its unit is not {stated}; it is likely {likely}$"):
        warpspot.train(form(in_unit(train_set, factor)), unit=stated)


@pytest.mark.parametrize("factor", [0.5, 2, 9.80665, 1000, 16384])
def test_data_without_a_unit_is_converted_by_its_gravity(model, unseen, factor):
    result = warpspot.predict(model, in_unit(unseen, factor))
    assert result.recordings[0].events == events(model, unseen)
    assert f"multiplied by {1 / factor:.4g}" in result.warnings[0]


def test_counts_at_half_the_scale_suit_a_model_of_counts(train_set, unseen):
    model = train_templates(in_unit(train_set, 4096))
    assert warpspot.evaluate(in_unit(unseen, 2048), model=model).event_f1 > 0.95
    assert warpspot.evaluate(in_unit(unseen, 4096), model=model).warnings[0].startswith("'circle' has only")


def test_what_gravity_does_not_make_plain_is_refused(model, unseen):
    with pytest.raises(DataError, match="so its unit is not g"):
        events(model, in_unit(unseen, 0.5, "g"))
    with pytest.raises(DataError, match="so their units differ"):
        events(model, in_unit(unseen, 2.83))
    both = warpspot.synthetic_motion(3, gyroscope=True)
    with pytest.raises(DataError, match="so their units differ"):  # the gyroscope's could be any
        events(train_templates(both), replace(both, units=("",) * 6, samples=both.samples * 9.81))


def test_one_faulty_file_among_many_is_a_warning(examples):
    faulty = replace(in_unit(examples[0], 10, "g"), path="faulty")
    many = [replace(each, path=str(number)) for number, each in enumerate(examples)]
    assert "faulty does not show gravity as the others do" in " ".join(train_templates([*many, faulty]).training.advice)


@pytest.mark.parametrize("labelled", [False, True])
def test_turned_axes_are_refused_with_the_axes_that_undo_them(model, unseen, labelled):
    turned = replace(unseen, samples=unseen.samples[:, [2, 0, 1]] * [-1, 1, -1], gestures=unseen.gestures * labelled)
    with pytest.raises(DataError, match=r'gravity is on -ax .* give `axes="y,-z,-x"`'):
        events(model, turned)
    assert events(model, turned, axes="y,-z,-x") == events(model, unseen)


def test_another_posture_without_gestures_is_only_a_warning(model, unseen):
    lying = replace(unseen, samples=np.random.default_rng(0).normal([1, 0, 0], 0.05, (3000, 3)), gestures=())
    assert "gravity is on +ax" in warpspot.predict(model, lying).warnings[0]


def test_a_fast_sensor_is_not_run_at_its_own_rate():
    assert derive_contract([warpspot.synthetic_motion(2, rate_hz=400)], None, fastest_hz=200).rate_hz == 100


@pytest.mark.parametrize("error", [0.8, 1.25])
def test_a_sensor_whose_scale_is_off_is_no_other_unit(model, unseen, error):
    off = replace(unseen, samples=error * unseen.samples)
    assert derive_contract([off], None).channels[0].unit == "g"
    assert warpspot.predict(model, off).recordings[0].events


def test_steady_motion_is_not_taken_for_gravity_in_another_unit(model, unseen):
    sizes = np.repeat([1, 2.2, 1.7, 2.4, 2.2], 200)[:, None]
    pulled = sizes * [0, 0, 1] + np.random.default_rng(0).normal(0, 0.005, (1000, 3))
    assert events(model, replace(unseen, samples=pulled, times=None, gestures=())) == []
