from collections import Counter

import numpy as np
from warpspot import synthetic_motion


def test_the_seed_decides_the_motion():
    assert np.array_equal(synthetic_motion(2, seed=3).samples, synthetic_motion(2, seed=3).samples)
    assert not np.array_equal(synthetic_motion(2, seed=3).samples[:50], synthetic_motion(2, seed=4).samples[:50])


def test_it_holds_gravity_and_each_gesture():
    recording = synthetic_motion(5, labels=["flip", "punch"])
    assert Counter(gesture.label for gesture in recording.gestures) == {"flip": 5, "punch": 5}
    assert abs(np.median(np.linalg.norm(recording.samples, axis=1)) - 1) < 0.02


def test_the_gyroscope_adds_up_to_the_turn_of_a_flip():
    recording = synthetic_motion(1, labels=["flip"], gyroscope=True, tilt_degrees=0, speeds=(0.5, 0.5))
    _, start, end = recording.gestures[0]
    assert end - start == 120
    assert 130 < recording.samples[start:end, 3].cumsum().max() / 50 < 190
    assert recording.samples[start:end, 2].min() < -0.6
