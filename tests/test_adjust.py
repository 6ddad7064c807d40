"""Sensitivities and the cool-down, on the host and through the C API."""

import subprocess

import numpy as np
import pytest
import warpspot
from warpspot.errors import WarpspotError
from warpspot.model import execution
from warpspot.model.contract import conform

PROGRAM = """
#include "wand.h"
#include <stdio.h>
int main(void) {
    static wand_state_t state;
    int16_t sample[3];
    warpspot_event_t event;
    wand_init(&state);
    wand_set_sensitivity(&state, WAND_LABEL_FLIP, 0);
    wand_set_sensitivity(&state, WAND_LABEL_PUNCH, 700);
    wand_set_cool_down(&state, 4000);
    while (fread(sample, sizeof sample, 1, stdin)) {
        if (wand_update(&state, sample, &event)) {
            printf("%u %u ", (unsigned)event.reported, (unsigned)event.score);
        }
    }
}
"""


def events(model, motion):
    return warpspot.predict(model, motion).recordings[0].events


def test_a_gesture_is_turned_off_and_on_again_and_the_others_stay(cli, model, unseen):
    done = cli("adjust", "model.json", "-o", "quiet.json", "--sensitivity", "flip=0")
    assert "the sensitivity of 'flip' is 0 %" in done.stdout
    usual = [each.label for each in events(model, unseen)]
    assert [each.label for each in events("quiet.json", unseen)] == [each for each in usual if each != "flip"] != usual
    assert warpspot.adjust("quiet.json", sensitivity={"punch": 200}).gauges[1].threshold == 30_000
    assert warpspot.adjust("quiet.json", sensitivity=100).hash == model.hash


def test_no_gesture_begins_within_the_cool_down(model, unseen):
    kept = events(warpspot.adjust(model, cool_down_s=6), unseen)
    assert 2 < len(kept) < len(events(model, unseen))
    assert min(np.subtract([each.start for each in kept[1:]], [each.end for each in kept[:-1]])) >= 6 * 50


def test_the_c_api_does_what_adjust_does(tmp_path, model, unseen):
    warpspot.generate(model, tmp_path / "library", name="wand", library=True)
    (tmp_path / "main.c").write_text(PROGRAM)
    sources = tmp_path / "library/src"
    subprocess.run(["gcc", "-I", sources, "main.c", *sources.glob("*.c")], cwd=tmp_path, check=True)
    counts = conform(unseen, model.sensor)[0].counts
    printed = subprocess.run([tmp_path / "a.out"], input=counts.tobytes(), capture_output=True, check=True).stdout
    adjusted = warpspot.adjust(model, sensitivity={"flip": 0, "punch": 700}, cool_down_s=4)
    expected = execution.run(adjusted, counts).events
    assert list(map(int, printed.split())) == [each for event in expected for each in (event.reported, event.score)]
    assert expected != execution.run(model, counts).events


@pytest.mark.parametrize(("options", "cause"), [
    ({}, "nothing to adjust"),
    ({"sensitivity": {"Flop": 50}}, "no gesture 'Flop'"),
    ({"sensitivity": 1.2}, "is in percent"),
    ({"cool_down_s": float("nan")}, "from 0 to 60 s"),
])  # fmt: skip
def test_a_wrong_setting_names_its_cause(model, options, cause):
    with pytest.raises(WarpspotError, match=cause):
        warpspot.adjust(model, **options)


def test_other_kinds_say_that_they_have_no_such_settings(templates):
    with pytest.raises(WarpspotError, match="only a spotter from"):
        warpspot.adjust(templates, cool_down_s=1)
