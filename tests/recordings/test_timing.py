import numpy as np
import pytest
import warpspot
from hypothesis import given
from hypothesis import strategies as st
from warpspot.recordings.timing import Resampler, resample


@given(rate_hz=st.sampled_from([9.091, 31, 50, 62.5, 119, 416]), cuts=st.lists(st.integers(0, 900), max_size=40))
def test_a_stream_in_pieces_is_resampled_as_a_file_is(rate_hz, cuts):
    samples, resampler = np.random.default_rng(0).normal(size=(900, 2)), Resampler(rate_hz / 50)
    pieces = [resampler.feed(each, False) for each in np.split(samples, sorted(cuts))]
    whole = np.vstack([*pieces, resampler.feed(samples[:0], True)])
    assert whole == pytest.approx(resample(samples, np.arange(900) / rate_hz, 50)[0])


def clocked(tmp_path, rate_hz, step, given):
    motion = warpspot.synthetic_motion(1, labels=["punch"], rate_hz=rate_hz, noise_g=0.01)
    table = np.column_stack([np.arange(len(motion)) * step, motion.samples])
    np.savetxt(tmp_path / "motion.csv", table, "%.8g", ",", header="time,ax,ay,az", comments="")
    return warpspot.read(tmp_path / "motion.csv", rate_hz=given)[0].rate_hz


@pytest.mark.parametrize(
    ("rate_hz", "step", "given", "read"),
    [
        (1000, 1, None, 1000),  # milliseconds
        (50, 1, None, None),  # a count of the rows
        (1000, 1, 400, 400),
        (6667, 150, None, 6667),  # microseconds
        (6667, 150, 6670, 6667),
        (6.667, 150, None, 6.667),
        (2500, 400, None, 2500),
        (50, 20, 100, 50),  # the clock wins
    ],
)
def test_a_clock_without_a_unit_gets_the_one_that_suits_the_motion_or_the_given_rate(
    tmp_path, rate_hz, step, given, read
):
    assert clocked(tmp_path, rate_hz, step, given=given) == read
