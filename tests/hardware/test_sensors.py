"""The literal values here are the data sheets', not the descriptions'."""

import itertools

import numpy as np
import pytest
import warpspot
from samples import random_templates
from warpspot.errors import SensorError
from warpspot.hardware.sensors import GAIN_ONE, load_sensor, wire
from warpspot.model.contract import derive_contract
from warpspot.model.schema import Channel, Contract

MPU, ADXL = load_sensor("mpu6050"), load_sensor("adxl345")


def accelerometer(extent=4.0, rate_hz=50.0):
    return Contract(rate_hz, tuple(Channel(f"a{axis}", "g", 1 / 2048, extent, 0) for axis in "xyz"))


def with_gyroscope(contract):
    return Contract(contract.rate_hz, (*contract.channels, Channel("gy", "deg/s", 1 / 16, 512, 0)))


def counts(wiring, burst):
    raws = (int.from_bytes([burst[axis.high], burst[axis.low]], signed=True) for axis in wiring.axes)
    return [int(raw * axis.gain / GAIN_ONE) for raw, axis in zip(raws, wiring.axes, strict=True)]


def test_the_mpu6050_is_set_to_the_contract_and_read_in_its_scale():
    wiring = wire(MPU, with_gyroscope(accelerometer()))
    assert dict(wiring.settings) == {0x6B: 1, 0x19: 0, 0x1A: 4, 0x1C: 0x08, 0x1B: 0x10}
    burst = np.array([8192, -4096, 0, 999, 0, 3280, 0], ">i2").tobytes()  # 1 g, -0.5 g and 100 deg/s
    assert counts(wiring, burst) == [2048, -1024, 0, 1599]


def test_the_adxl345_is_set_to_the_contract_and_read_in_its_scale():
    wiring = wire(ADXL, accelerometer(extent=8, rate_hz=100))
    assert dict(wiring.settings) == {0x2D: 0x08, 0x2C: 0x0A, 0x31: 0x0A}
    assert counts(wiring, np.array([256, -128, 1], "<i2").tobytes()) == [2048, -1024, 8]


@pytest.mark.parametrize(("unit", "per_g"), [("m/s2", 9.80665), ("mg", 1000), ("g/16384", 16384)])
def test_the_recordings_unit_does_not_change_the_wiring(unseen, unit, per_g):
    other = warpspot.Recording(**vars(unseen) | {"units": (unit,) * 3, "samples": unseen.samples * per_g})
    assert wire(MPU, derive_contract([other], None)) == wire(MPU, derive_contract([unseen], None))


def test_axes_undo_each_of_the_48_ways_to_mount_a_sensor():
    motion = np.array([100, 200, 300])
    for order, signs in itertools.product(itertools.permutations(range(3)), itertools.product([1, -1], repeat=3)):
        sensed = np.zeros(3, ">i2")
        sensed[list(order)] = motion * signs
        axes = ",".join("+-"[sign < 0] + "xyz"[index] for sign, index in zip(signs, order, strict=True))
        assert counts(wire(MPU, accelerometer(extent=16), axes), sensed.tobytes()) == motion.tolist()


@pytest.mark.parametrize(
    ("contract", "cause"),
    [
        (with_gyroscope(accelerometer()), "does not measure rotation, which 'gy' needs"),
        (accelerometer(extent=32), "up to 32, and the ADXL345 ends at 16"),
        (accelerometer(rate_hz=1000), "slower than the model's 1000 Hz"),
        (Contract(50, (Channel("hand_x", "g", 1, 1, 0), Channel("arm_x", "g", 1, 1, 0))), "one ADXL345 cannot give"),
        (Contract(50, (Channel("size", "g", 1, 1, 0),)), "axis is unknown"),
    ],
)
def test_a_contract_that_the_sensor_cannot_meet_is_refused(contract, cause):
    with pytest.raises(SensorError, match=cause):
        wire(ADXL, contract)


def test_such_a_model_builds_only_for_replay_and_says_so(tmp_path):
    project = warpspot.generate(random_templates(0), tmp_path)
    assert project.sensor is None
    assert "only replays" in project.warnings[0]
    with pytest.raises(SensorError, match='`sensor="none"`'):
        warpspot.generate(random_templates(0), tmp_path, sensor="mpu6050")
