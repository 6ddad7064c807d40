import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warpspot.recordings.timing import Resampler, resample


@given(rate_hz=st.sampled_from([9.091, 31, 50, 62.5, 119, 416]), cuts=st.lists(st.integers(0, 900), max_size=40))
def test_a_stream_in_pieces_is_resampled_as_a_file_is(rate_hz, cuts):
    samples, resampler = np.random.default_rng(0).normal(size=(900, 2)), Resampler(rate_hz / 50)
    pieces = [resampler.feed(each, False) for each in np.split(samples, sorted(cuts))]
    whole = np.vstack([*pieces, resampler.feed(samples[:0], True)])
    assert whole == pytest.approx(resample(samples, np.arange(900) / rate_hz, 50)[0])
