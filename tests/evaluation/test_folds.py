"""Nothing that is scored has been trained on, in any form."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
import warpspot
from samples import tight_cuts, train_templates
from warpspot import Workers
from warpspot.errors import DataError
from warpspot.evaluation.modes import plan
from warpspot.recordings.copies import originals
from warpspot.recordings.labels import labelled
from warpspot.recordings.native import native_csv
from warpspot.training.trial import plan_trial


def sittings(field, values):
    return [replace(warpspot.synthetic_motion(4, seed=seed), **{field: own}) for seed, own in enumerate(values)]


@pytest.mark.parametrize("task", ["spot", "classify"])
@pytest.mark.parametrize(("field", "group"), [("subject", "people"), ("session", "days"), ("path", "files")])
def test_whole_groups_are_held_out_by_default(task, field, group):
    recordings = sittings(field, "abc")
    mode, folds = plan(recordings, None, None, task, 0)
    trial = plan_trial(recordings)
    assert mode == ("user-independent" if (task, group) == ("classify", "people") else group)
    assert trial.mode == group
    for train_set, test_set in [*zip(*folds, strict=True), trial[1:]]:
        assert len({getattr(each, field) for each in test_set}) == 1
        assert len({getattr(each, field) for each in train_set} - {getattr(test_set[0], field)}) == len(train_set) == 2


def test_folders_and_clocks_give_the_day(tmp_path, examples):
    for day in (1, 2):
        (tmp_path / f"day{day}/flip").mkdir(parents=True)
        (tmp_path / f"day{day}/flip/1.csv").write_bytes(native_csv(examples[day]))
    assert [each.session for each in warpspot.read(tmp_path)] == ["day1", "day2"]
    dated = [
        replace(each, times=1.8e9 + 86_400 * day + np.arange(len(each)) / 50)
        for day, each in enumerate(sittings("path", "aa"))
    ]
    assert plan(dated, None, None, "spot", 0)[0] == "days"


def test_a_spotter_is_scored_on_each_person_in_turn():
    result = warpspot.evaluate(sittings("subject", "abc"), method="wlcss", mode="user-independent", workers=Workers(1))
    assert result.basis == "It held out each person in turn. The data is from 3 people."
    assert sum(each.gestures for each in result.labels.values()) == 48


def test_a_label_that_only_tells_the_person_scores_nothing_on_strangers():
    people = [
        tight_cuts(warpspot.synthetic_motion(4, seed=seed, labels=[kind]), subject=kind)
        for seed, kind in enumerate(["flip", "punch", "shake"])
    ]
    assert warpspot.evaluate(list(chain(*people)), method="ridge", workers=Workers(1)).accuracy == 0


@pytest.mark.parametrize(
    ("options", "score"), [({"method": "extra-trees"}, "accuracy"), ({"method": "wlcss"}, "recall")]
)
def test_copies_do_not_lift_meaningless_labels_above_chance(options, score):
    punches = tight_cuts(warpspot.synthetic_motion(40, labels=["punch"], noise_g=0.2))
    meaningless = [labelled(each, "abcd"[index % 4]) for index, each in enumerate(punches)]
    resaved = [replace(each, samples=each.samples.round(2)) for each in meaningless]
    result = warpspot.evaluate([*meaningless, *resaved, *meaningless], workers=Workers(1), **options)
    assert getattr(result, score) < 0.45
    assert "is a duplicate of" in " ".join(result.warnings)


def test_two_performances_of_one_length_are_no_copies(examples):
    same_length = [each.samples[:30] for each in examples]
    assert originals([*same_length, same_length[7] * 9.81]).tolist() == [*range(40), 7]


def test_a_test_split_is_scored_with_the_background_and_without_its_copies(templates, examples, unseen):
    tested = tight_cuts(unseen, held_out=True)
    data, quiet = [*examples, *tested, replace(examples[0], held_out=True)], unseen.cut(0, unseen.gestures[0].start)
    result = warpspot.evaluate(data, model=templates, background=quiet)
    assert sum(each.gestures for each in result.labels.values()) == 12
    assert result.seconds == pytest.approx((sum(map(len, tested)) + len(quiet)) / 50)


def test_a_group_that_cannot_be_held_out_is_named(train_set):
    with pytest.raises(DataError, match="whole people cannot be held out"):
        warpspot.evaluate(train_set, mode="people")


@pytest.mark.parametrize("column", ["code", "ticks", "wrapping"])
def test_a_column_that_copies_the_label_or_only_counts_is_no_channel(train_set, column):
    values = {
        "code": np.zeros(len(train_set)),
        "ticks": np.arange(len(train_set)) // 3,
        "wrapping": np.arange(len(train_set)) % 16,
    }
    for label, start, end in train_set.gestures:
        values["code"][start:end] = len(label)
    samples = np.column_stack([values[column], train_set.samples])
    data = replace(train_set, channels=(column, *train_set.channels), units=("", *train_set.units), samples=samples)
    model = train_templates(data)
    assert model.hash == train_templates(train_set).hash
    assert model.training.advice[0].startswith(f"{column!r} was left out")
    assert train_templates(data, channels=[column, "ax"]).sensor.channels[0].name == column
