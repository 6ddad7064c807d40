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
from warpspot import Gesture, Recording, Wishes, Workers
from warpspot.errors import DataError, WarpspotError
from warpspot.evaluation.metrics import measure
from warpspot.evaluation.outcomes import outcomes
from warpspot.hardware.boards import load_board
from warpspot.model import execution, kinds
from warpspot.model.contract import derive_contract
from warpspot.model.detector.runner import DetectorRunner
from warpspot.model.stages.decimator import Stepper
from warpspot.training.detector.augmented_stream import augmented_stream
from warpspot.training.detector.segments import gather
from warpspot.training.detector.sizing import outline
from warpspot.training.detector.thresholds import everyday_peaks, with_thresholds
from warpspot.training.detector.unlabelled import unlabelled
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


def test_one_gesture_gives_one_event_and_two_in_a_row_nearly_always_give_two(model, unseen):
    def labels(samples, times):
        padded = np.pad(np.tile(samples, (times, 1)), ((50, 50), (0, 0)), mode="edge")
        return [each.label for each in events_in(model, padded)]

    pieces = [(label, unseen.samples[start:end]) for label, start, end in unseen.gestures]
    assert all(labels(samples, 1) == [label] for label, samples in pieces)
    assert sum(labels(samples, 2) == [label] * 2 for label, samples in pieces) >= 10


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


@pytest.mark.parametrize("wish", [2, 20])
def test_a_wished_rate_of_false_alarms_comes_true_on_other_everyday_motion(model, train_set, wish):
    """The motion is synthetic. docs/benchmarks.md has real motion."""
    segments, random = gather([train_set], model.sensor), np.random.default_rng(7)
    wished = with_thresholds(model, *everyday_peaks(model, segments, random), wish)
    sums, _, _ = augmented_stream(segments, model.step, 1_000_000, 1, random)
    events = DetectorRunner(wished).feed_levels(Stepper(model.decimator).levels(sums)).events
    assert wish / 2 < len(events) / (len(sums) * model.step / 50 / 3600) < 2 * wish


def test_a_synthetic_gyroscope_feels_the_turning_that_moves_gravity():
    """In the calmest pieces the accelerometer reads little but gravity, whose change is its cross with the rate."""
    still = np.tile([0, 0, 1.0, 0, 0, 0], (400, 1))
    names, units = ("ax", "ay", "az", "gx", "gy", "gz"), ("g",) * 3 + ("deg/s",) * 3
    recording = Recording("still", names, units, still, 100, None, (Gesture("a", 10, 60), Gesture("a", 300, 399)))
    recording.samples[20, 0] = 0.01
    segments = gather([recording], derive_contract([recording], None))
    segments = segments.without(segments.idle)
    sums, _, _ = augmented_stream(segments, 1, 300_000, 1, np.random.default_rng(0))
    motion = (sums * [each.scale for each in segments.sensor.channels])[: len(sums) // 50 * 50].reshape(-1, 50, 6)
    moving = np.linalg.norm(motion[..., 3:], axis=2).min(axis=1) > 30
    calm = motion[moving & (np.linalg.norm(motion[..., :3], axis=2).std(axis=1) < 0.01)]
    felt = np.cross(calm[..., :3], np.radians(calm[..., 3:]))
    assert len(calm) > 20
    assert np.corrcoef(np.gradient(calm[..., :3], 0.01, axis=1).ravel(), felt.ravel())[0, 1] > 0.7


def test_gestures_in_the_background_are_left_out_and_named(train_set):
    saved = warpspot.synthetic_motion(3, seed=6)
    recordings = [train_set, replace(saved, path="saved.csv", gestures=())]
    segments = gather(recordings, derive_contract(recordings, None))
    found = unlabelled(segments)
    assert [each.label for each in found] == [each.label for each in saved.gestures]
    assert all(
        abs(own.start - len(train_set) - true.start) < 15 for own, true in zip(found, saved.gestures, strict=True)
    )
    model = warpspot.train(recordings)
    assert (
        f"{saved.gestures[0].label!r} in saved.csv at {(found[0].start - len(train_set)) / 50:.1f} s"
        in model.training.advice[0]
    )
    assert warpspot.evaluate(saved, model=model).recall == 1


def test_a_wand_that_rolls_in_the_hand(train_set):
    [model] = trainer_for({"wishes": Wishes(turns_about="x")}).fit_each([[train_set]])
    for degrees in (0, 90, 200):
        motion = warpspot.synthetic_motion(5, seed=degrees + 2)
        rolled = replace(motion, samples=Rotation.from_euler("x", degrees, degrees=True).apply(motion.samples))
        metrics = measure(outcomes(model, [rolled]))
        assert min(metrics.recall, metrics.precision) > 0.9


def test_a_larger_board_gets_a_larger_network_and_no_event_is_far_longer_than_its_examples(model, train_set):
    larger = outline(gather([train_set], model.sensor), load_board("mega2560"), model.training, Wishes())
    assert larger.weights > 1.5 * model.weights
    _, start, end = next(each for each in train_set.gestures if each.label == "shake")
    events = events_in(model, np.pad(np.tile(train_set.samples[start:end], (30, 1)), ((50, 50), (0, 0)), mode="edge"))
    assert events[0].reported < 50 + 4 * (end - start)
    assert max(each.end - each.start for each in events) < 3 * (end - start)


def test_the_rate_is_one_that_a_sensor_has_or_the_one_that_is_named(train_set):
    def rate(recorded_hz, **options):
        return trainer_for(options).contract([replace(train_set, rate_hz=recorded_hz, times=None)]).rate_hz

    assert [rate(each) for each in (90.44, 49.7, 32, 62.5, 119)] == [100, 50, 32, 62.5, 119]
    assert rate(90.44, model_rate_hz=40) == rate(50, method="wlcss", model_rate_hz=40) == 40
    with pytest.raises(DataError, match="`model_rate_hz` must be from 1"):
        rate(50, model_rate_hz=0)


@pytest.mark.parametrize("kind", ["model", "templates"])
def test_a_stricter_model_fires_less(request, kind):
    recogniser, motion = request.getfixturevalue(kind), warpspot.synthetic_motion(5, seed=3)
    usual, strict = (warpspot.evaluate(motion, model=recogniser.stricter(each)) for each in (1, 4))
    assert strict.recall < usual.recall
