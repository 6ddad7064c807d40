"""A score is a promise about the firmware. The motion is synthetic."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import warpspot
from samples import loose_takes, shared_data, tight_cuts, train_templates
from warpspot import Gesture, Workers
from warpspot.errors import DataError
from warpspot.evaluation.confidence import hourly_bound, share_interval
from warpspot.evaluation.outcomes import outcomes
from warpspot.recordings.native import native_csv, write_native

METHODS = {"detector": {}, "templates": {"method": "wlcss"}, "classifier": {"task": "classify"}}
DATA = {"loose cuts": loose_takes, "a stream": lambda count, seed: warpspot.synthetic_motion(count, seed=seed)}


@pytest.mark.parametrize("form", DATA)
@pytest.mark.parametrize("kind", METHODS)
def test_the_emulated_firmware_gives_the_events_that_evaluate_counted(tmp_path, monkeypatch, kind, form):
    monkeypatch.chdir(tmp_path)
    model, unseen = warpspot.train(DATA[form](10, 1), **METHODS[kind]), DATA[form](4, 2)
    result = warpspot.evaluate(unseen, model=model)
    counted = getattr(result, "gated", result)
    with warpspot.live(model, play=unseen, real_time=False) as run:
        on_the_board = Counter(event.label for event in run)
    assert on_the_board == {label: each.found + each.false_alarms for label, each in counted.labels.items()}
    assert counted.event_f1 > 0.8
    assert 0.2 < counted.median_delay_s < 1.2


def test_the_last_gesture_has_the_delay_that_the_device_would_have(recogniser, unseen):
    _, start, end = unseen.gestures[1]
    [cut_off], [going_on] = (outcomes(recogniser, [unseen.cut(start - 9, end + more)]) for more in (4, 70))
    assert cut_off.events[0].reported == pytest.approx(going_on.events[0].reported, abs=12)
    assert cut_off.events[0].reported > len(cut_off.recording)


def test_the_estimate_from_loose_takes_is_what_a_stream_then_shows(unseen):
    model = warpspot.train(loose_takes(10, 1))
    assert (model.training.held_out.recall, model.training.held_out.false_alarms_per_hour) == (1, 0)
    assert 0.3 < model.training.held_out.median_delay_s < 1
    assert warpspot.evaluate(unseen, model=model).event_f1 > 0.9


def test_a_fall_is_found_after_the_walk_that_leads_to_it(model):
    clip = np.random.default_rng(0).normal([0, 0, 1], 0.01, (500, 3))
    clip[20:120, 2] += 0.4 * np.sin(np.arange(100) / 4)
    clip[200:240, 0] += 3 * np.sin(np.arange(40) / 40 * 2 * np.pi)
    take = warpspot.Recording("fall", ("ax", "ay", "az"), ("g",) * 3, clip, 50, gestures=(Gesture("fall", 0, 500),))
    assert outcomes(model, [take])[0].recording.gestures[0][1:] == pytest.approx((200, 240), abs=10)


def test_on_a_stream_the_headline_of_a_classifier_is_the_gated_figure(classifier, unseen):
    result = warpspot.evaluate(unseen, model=classifier)
    assert result.accuracy == result.gated.recall < result.button_accuracy


def test_a_classifier_from_a_stream_says_nothing_of_other_motion(train_set, classifier):
    model, unseen = warpspot.train(train_set, task="classify"), warpspot.synthetic_motion(10, seed=5)
    own, without = (warpspot.evaluate(unseen, model=each) for each in (model, classifier))
    assert own.gated.event_f1 > 0.9 > without.gated.event_f1
    assert own.button_accuracy > 0.95
    assert model.labels == classifier.labels


def test_the_gate_keeps_up_with_real_gestures_in_a_stream():
    [stream] = warpspot.read(shared_data("actrectut/subject1.csv"))
    middle = (stream.gestures[142].end + stream.gestures[143].start) // 2
    model = warpspot.train(stream.cut(0, middle), task="classify", channels=["hand_a*"])
    assert warpspot.evaluate(stream.cut(middle, len(stream)), model=model).gated.event_f1 > 0.75


def test_where_no_gate_can_work_the_firmware_answers_only_to_its_button(tmp_path, monkeypatch):
    """These gestures follow one another with no pause, in motion that never rests."""
    monkeypatch.chdir(tmp_path)
    cuts = tight_cuts(warpspot.synthetic_motion(8, noise_g=0.1))
    edges = np.cumsum([0, *map(len, cuts)]).tolist()
    gestures = tuple(map(Gesture, [each.label for each in cuts], edges, edges[1:]))
    stream = replace(cuts[0], samples=np.vstack([each.samples for each in cuts]), gestures=gestures)
    model = warpspot.train(stream, method="ridge")
    assert "answers only to its button" in model.training.advice[-1]
    assert warpspot.evaluate(stream, model=model).gated is None
    played = stream.cut(0, edges[4])
    assert list(warpspot.live(model, play=played, real_time=False)) == []
    assert len(list(warpspot.live(model, play=played, real_time=False, button=True))) == 4
    assert not warpspot.train(stream, method="ridge", gate=True).needs_button


def test_no_false_alarm_in_a_short_time_proves_little(cli):
    assert hourly_bound(0, 3600) == pytest.approx(2.996, abs=0.001)
    assert share_interval(8, 10) == pytest.approx((0.4439, 0.9748), abs=0.0001)
    shown = cli("evaluate", "motion.csv", "--model", "model.json").stdout
    assert "0.0 false alarms an hour (at most 2" in shown
    assert "recall 1.000, between 73.5% and 100.0%" in shown
    assert "one person in one sitting" in shown


def test_background_that_is_given_twice_counts_its_hours_once(model, unseen):
    quiet = replace(warpspot.synthetic_motion(1, seed=9), gestures=())
    once, twice = (warpspot.evaluate(unseen, model=model, background=[quiet] * times) for times in (1, 2))
    assert (twice.seconds, twice.false_alarms_per_hour) == (once.seconds, once.false_alarms_per_hour)


def test_training_data_is_not_scored_without_a_word(model, train_set):
    assert "40 of these examples were in the training data" in warpspot.evaluate(train_set, model=model).warnings[0]


def test_an_unlabelled_file_is_no_gesture(workspace, model, unseen):
    (workspace / "walk.csv").write_bytes(b"\n".join(row.rpartition(b",")[0] for row in native_csv(unseen).splitlines()))
    with pytest.raises(DataError, match=r"walk\.csv: no label that the model knows; .* `background`"):
        warpspot.evaluate("walk.csv", model=model)
    beside = warpspot.evaluate(["motion.csv", "walk.csv"], model=model)
    assert tuple(beside.labels) == model.labels
    assert "walk.csv: no label that the model knows, so it is not scored" in beside.warnings[0]
    assert warpspot.evaluate(model=model, background="walk.csv").false_alarms_per_hour > 0
    page = warpspot.report(model, "walk.csv").path.read_text()
    assert "flip: event" in page
    assert "<h2>Scores" not in page


def test_train_and_evaluate_say_what_inspect_does_and_what_they_left_out(workspace, examples):
    write_native(
        [*examples, replace(examples[0], held_out=True), replace(examples[1], gestures=(), idle_label="rest")],
        workspace / "data",
    )
    seen = warpspot.inspect("data/training").warnings
    assert "'rest' (1 recorded) is taken to mean no gesture" in seen[0]
    assert set(seen) <= set(warpspot.evaluate("data/training", method="wlcss", workers=Workers(1)).warnings)
    advice = train_templates("data").training.advice
    assert set(seen) <= set(advice)
    assert "1 in all, are a test split, which training leaves out" in advice[0]


@pytest.mark.parametrize("task", ["spot", "classify"])
def test_one_example_of_a_gesture_is_refused_however_often_it_is_copied(examples, task):
    flips = [each for each in examples if each.label == "flip"]
    with pytest.raises(DataError, match="only one example of 'flip', not counting copies"):
        warpspot.train([*(each for each in examples if each not in flips), *flips[:1] * 5], task=task)


def test_a_gesture_that_never_moves_does_not_pass(examples):
    noise = np.random.default_rng(0).normal([0, 0, 1], 0.01, (10, 50, 3))
    still = [replace(examples[0], samples=each, gestures=(Gesture("lift", 0, 50),)) for each in noise]
    data = [*still, *(each for each in examples if each.label == "punch")]
    assert "'lift' never moves" in " ".join(warpspot.inspect(data).warnings)
    with pytest.raises(DataError, match="'lift' never moves"):
        warpspot.train(data)
    assert warpspot.train(data, method="ridge").needs_button
