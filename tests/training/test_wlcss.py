import itertools
import os
from dataclasses import replace

import numpy as np
import pytest
import reference
import warpspot
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from samples import random_templates, shared_data, train_templates
from warpspot import Gesture
from warpspot.errors import DataError, FitError
from warpspot.model.templates import runner
from warpspot.recordings.native import native_csv
from warpspot.training.templates.election import electorate, votes
from warpspot.training.templates.thresholds import stillness_score

symbol_lists = st.integers(0, 200).flatmap(lambda size: st.lists(st.integers(0, 3), min_size=size, max_size=size))


def spans_of(examples):
    edges = np.cumsum([0, *map(len, examples)])
    return np.concatenate(examples).astype(np.uint8), np.column_stack([edges[:-1], edges[1:]])


@given(st.lists(symbol_lists, min_size=2, max_size=3))
def test_bit_parallel_lcs_equals_the_table(examples):
    expected = [sum(reference.lcs_length(own, other) for other in examples if other is not own) for own in examples]
    assert votes(*spans_of(examples), np.arange(len(examples))).tolist() == expected


def test_only_examples_that_fit_stand_for_election():
    symbols, spans = spans_of([[9, 9, 3], [1, 2, 4], [1, 2, 3], [1, 2, 3, 4, 9]])
    assert votes(symbols, *electorate(spans, 3)).tolist() == [2, 5, 6]


@given(seed=st.integers(0, 10_000))
def test_the_stillness_score_is_the_highest_that_a_constant_symbol_reaches(seed):
    model = random_templates(seed)
    spotter, costs = model.spotters[0], model.spotters[0].costs(model.quantizers[0])
    never = structs.replace(spotter, threshold=30_000)
    reached = [runner.spot(np.full(40, symbol, np.uint8), costs, never)[1].max() for symbol in range(len(costs))]
    assert stillness_score(costs, spotter.reward) == max(reached)


def test_gestures_are_found_in_unseen_synthetic_motion(templates):
    assert warpspot.evaluate(warpspot.synthetic_motion(15, seed=5), model=templates).event_f1 > 0.95


def test_cut_out_examples_in_label_folders_train_a_spotter(tmp_path, train_set, unseen):
    for index, (label, start, end) in enumerate(train_set.gestures):
        example = train_set.cut(start, end)
        (tmp_path / label).mkdir(exist_ok=True)
        np.savetxt(tmp_path / label / f"{index}.csv", example.samples, delimiter=",", header="ax,ay,az", comments="")
    assert warpspot.evaluate(unseen, model=train_templates(tmp_path, rate_hz=50)).event_f1 > 0.9
    with pytest.raises(DataError, match="`rate_hz`"):
        train_templates(tmp_path)


def test_two_examples_of_very_different_lengths_train(unseen):
    first, second = unseen.gestures[:2]
    gestures = (Gesture("odd", first.start, first.start + 1), Gesture("odd", second.start, second.start + 400))
    assert len(train_templates(replace(unseen, gestures=gestures)).spotters[0].template) > 4


def test_a_gesture_that_the_model_cannot_find_is_named(templates, train_set):
    samples, random = train_set.samples.copy(), np.random.default_rng(0)
    for label, start, end in train_set.gestures:
        if label == "punch":
            samples[start:end] = samples[start] + random.normal(0, 0.1, 3) * np.hanning(end - start)[:, None] * 2
    assert warpspot.summarise(templates).warnings == []
    *_, warning = warpspot.summarise(train_templates(replace(train_set, samples=samples))).warnings
    assert "of the 10 examples of 'punch'" in warning


def test_no_constant_input_is_a_gesture(templates, unseen):
    for pose in itertools.product([-16, -1, 0, 1, 16], repeat=3):
        still = replace(unseen, samples=np.tile(pose, (1000, 1)).astype(float), gestures=())
        assert warpspot.predict(templates, still).recordings[0].events == []


def test_shuffled_labels_score_near_chance(train_set):
    labels = np.random.default_rng(0).permutation([gesture.label for gesture in train_set.gestures]).tolist()
    shuffled = tuple(each._replace(label=label) for each, label in zip(train_set.gestures, labels, strict=True))
    assert warpspot.evaluate(replace(train_set, gestures=shuffled), method="wlcss").event_f1 < 0.45


def test_the_same_data_and_seed_give_the_same_bytes_on_one_core(cli, workspace, train_set):
    (workspace / "train_set.csv").write_bytes(native_csv(train_set))
    one_core = {min(os.sched_getaffinity(0))}
    cli(
        "train",
        "train_set.csv",
        "-o",
        "one.json",
        "--method",
        "wlcss",
        preexec_fn=lambda: os.sched_setaffinity(0, one_core),
    )
    train_templates("train_set.csv", "all.json")
    train_templates("train_set.csv", "other.json", seed=1)
    one, every, other = ((workspace / f"{name}.json").read_bytes() for name in ("one", "all", "other"))
    assert one == every != other


def relabelled(recording, kinds):
    gestures = tuple(each._replace(label=f"g{index % kinds}") for index, each in enumerate(recording.gestures))
    return replace(recording, gestures=gestures)


def test_a_smaller_board_gets_a_lower_rate():
    many = relabelled(warpspot.synthetic_motion(15), 30)
    small, large = (train_templates(many, board=board) for board in ("uno", "native"))
    assert small.step > large.step
    assert warpspot.summarise(small).estimated.ram_bytes <= 2048 < 3 * large.cells


def test_gestures_that_cannot_fit_are_refused_with_the_excess():
    with pytest.raises(FitError, match=r"uno: it needs [\d,]+ cycles per sample at 5000 Hz too many"):
        train_templates(warpspot.synthetic_motion(2, rate_hz=5000))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda each: {"gestures": (Gesture("lone", 0, 40), *each.gestures)}, "only one example of 'lone'"),
        (lambda each: {"gestures": ()}, "no gesture is labelled"),
        (lambda each: {"gestures": (Gesture("tap", 0, 1), Gesture("tap", 5, 6))}, "'tap' lasts about 1 samples"),
        (lambda each: {"samples": np.ones_like(each.samples)}, "every channel is constant"),
    ],
)
def test_data_that_cannot_train_is_refused(unseen, change, cause):
    with pytest.raises(DataError, match=cause):
        train_templates(replace(unseen, **change(unseen)))


def test_real_gestures_are_spotted_by_a_model_that_fits_an_uno():
    metrics = warpspot.evaluate(shared_data("actrectut/subject1.csv"), method="wlcss", channels=["hand_a*"])
    assert len(metrics.labels) == 11
    assert metrics.event_f1 >= 0.78
