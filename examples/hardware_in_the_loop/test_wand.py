"""Tests of a model's firmware, as a user would write them. The motion here is synthetic.

pytest examples                                    # the model's own Uno, in simavr
pytest examples --warpspot-board nucleo_f401re     # a Cortex-M4 in QEMU
pytest examples --warpspot-port /dev/ttyACM0       # the Uno on the desk
"""

from pathlib import Path

import warpspot

MODEL = Path(__file__).parents[2] / "generated" / "example" / "wand.json"


def test_each_flip_is_one_event(warpspot_device):
    flips = warpspot.synthetic_motion(3, labels=["flip"], rate_hz=16, seed=5)
    assert [event.label for event in warpspot_device.spot(MODEL, flips)] == ["flip"] * 3


def test_the_answers_and_the_cost_have_not_changed(warpspot_device):
    result = warpspot_device.verify(MODEL, regression=Path(__file__).with_name("wand.regression.json"))
    assert result.events == 2
