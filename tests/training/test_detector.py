"""The default spotter, on synthetic motion."""

from dataclasses import replace

import numpy as np
import pytest
import reference
import warpspot
from hypothesis import given
from hypothesis import strategies as st
from samples import as_recording, random_counts, random_detector
from scipy.spatial.transform import Rotation
from warpspot import Wishes, Workers
from warpspot.errors import DataError, WarpspotError
from warpspot.model import execution, kinds
from warpspot.training.methods import trainer_for


def events_in(model, samples):
    return warpspot.predict(model, samples, rate_hz=50, unit="g").recordings[0].events


@given(seed=st.integers(0, 10_000), samples=st.integers(0, 250), cut=st.integers(0, 250))
def test_host_equals_the_plain_transcription_in_any_pieces(seed, samples, cut):
    model, counts = random_detector(seed), random_counts(seed, samples)
    runner = kinds.start(model)
    assert runner.feed(counts[:cut]).events + runner.feed(counts[cut:], finish=True).events == reference.detect(
        model, counts
    )


@pytest.mark.parametrize(("speed", "tilt"), [(0.7, [0, 0, 0]), (1.4, [0, 0, 0]), (1, [20, 0, 0]), (1, [0, -20, 0])])
def test_other_speeds_and_a_tilt_are_tolerated(model, speed, tilt):
    motion = warpspot.synthetic_motion(8, speeds=(speed, speed), seed=3)
    motion = replace(motion, samples=Rotation.from_rotvec(tilt, degrees=True).apply(motion.samples))
    result = warpspot.evaluate(motion, model=model)
    assert result.recall > 0.9
    assert result.precision > 0.9
    assert result.median_delay_s < 1


def test_one_gesture_gives_one_event_and_two_in_a_row_give_two(model, unseen):
    for label, start, end in unseen.gestures:
        for times in (1, 2):
            samples = np.pad(np.tile(unseen.samples[start:end], (times, 1)), ((50, 50), (0, 0)), mode="edge")
            assert [each.label for each in events_in(model, samples)] == [label] * times


def test_stillness_and_saturation_give_none_and_let_the_network_sleep(model):
    poses = [*np.eye(3), *-np.eye(3), *Rotation.random(20, 0).apply([0, 0, 1]), np.zeros(3)]
    still = np.repeat(poses, 200, axis=0) + np.random.default_rng(0).normal(0, 0.02, (200 * len(poses), 3))
    assert events_in(model, still) == []
    for counts in ([32767] * 3, [-32768, 32767, 0]):
        saturated = np.full((500, 3), counts, np.int16)
        assert warpspot.predict(model, as_recording(saturated, model)).recordings[0].events == []
        assert not execution.run(model, saturated).stages["outputs"].any()


def test_cut_out_examples_without_background_stay_quiet(examples):
    known = [each for each in examples if each.label != "circle"]
    model, stream = warpspot.train(known, wishes=Wishes(1, max_delay_s=0.4)), warpspot.synthetic_motion(10, seed=4)
    result = warpspot.evaluate(stream, model=model)
    assert [each.found for each in result.labels.values()] == [0, 10, 10, 10]
    assert result.precision > 0.9
    assert result.median_delay_s <= 0.4
    assert "real everyday motion as `background`" in " ".join(model.training.advice)


def test_training_ends_with_an_estimate_and_does_not_depend_on_the_workers(model, train_set):
    held = warpspot.summarise(model).held_out
    assert held.examples == 8
    assert held.recall == 1
    assert held.median_delay_s < 1
    assert model.training.advice == ()
    assert warpspot.train(train_set, workers=Workers(1)) == model


def test_gestures_that_are_confused_are_named():
    motion = warpspot.synthetic_motion(32, labels=["punch"], rate_hz=25)
    twins = tuple(each._replace(label="jab") if index % 2 else each for index, each in enumerate(motion.gestures))
    advice = " ".join(warpspot.train(replace(motion, gestures=twins)).training.advice)
    assert "'jab' was taken for 'punch'" in advice or "'punch' was taken for 'jab'" in advice


@pytest.mark.parametrize("task", ["spot", "classify"])
def test_a_dead_sensor_is_refused(train_set, task):
    with pytest.raises(DataError, match="every channel is constant during the gestures, as in synthetic"):
        warpspot.train(replace(train_set, samples=np.ones_like(train_set.samples)), task=task)


def test_wishes_that_cannot_be_met_are_refused(train_set):
    with pytest.raises(DataError, match="`max_delay_s` must be at least"):
        warpspot.train(train_set, wishes=Wishes(max_delay_s=0.01), workers=Workers(1))
    with pytest.raises(
        WarpspotError, match='`false_alarms_per_hour` would have no effect without `task="spot"` and `method="auto"`'
    ):
        warpspot.train(train_set, method="wlcss", wishes=Wishes(1))


def test_a_wished_rate_of_false_alarms_sets_the_thresholds():
    """Here the background holds weak punches, so that thresholds decide how often it fires."""
    motion = warpspot.synthetic_motion(8, labels=["punch"], rate_hz=25)
    like_punches = warpspot.synthetic_motion(20, labels=["punch"], rate_hz=25, seed=5)
    weak = replace(like_punches, samples=0.6 * like_punches.samples + [0, 0, 0.4], gestures=())
    wishes = [Wishes(rate) for rate in (0.5, 3000)]
    strict, loose = (trainer_for({"wishes": each}).fit_each([[motion, weak]])[0] for each in wishes)
    assert strict.layers == loose.layers
    assert strict.gauges[0].threshold > loose.gauges[0].threshold
    assert len(warpspot.predict(strict, weak).recordings[0].events) < len(
        warpspot.predict(loose, weak).recordings[0].events
    )


@pytest.mark.parametrize("kind", ["model", "templates"])
def test_a_stricter_model_fires_less(request, kind):
    recogniser, motion = request.getfixturevalue(kind), warpspot.synthetic_motion(5, seed=3)
    usual, strict = (warpspot.evaluate(motion, model=recogniser.stricter(each)) for each in (1, 4))
    assert strict.recall < usual.recall
