from dataclasses import replace

import numpy as np
import pytest
import warpspot
from warpspot.errors import DataError
from warpspot.model.contract import conform, derive_contract


def events(model, recording):
    return warpspot.predict(model, recording).recordings[0].events


def assert_same_gestures(found, expected, stretch=1, slack=6):
    assert [event.label for event in found] == [event.label for event in expected]
    assert max(abs(a.end / stretch - b.end) for a, b in zip(found, expected, strict=True)) <= slack


def test_units_and_column_order_do_not_change_the_events(model, unseen):
    metric = replace(
        unseen, channels=("az", "ay", "ax"), units=("m/s2",) * 3, samples=unseen.samples[:, ::-1] * 9.80665
    )
    assert events(model, metric) == events(model, unseen) != []


def test_another_rate_is_resampled_and_times_count_its_own_samples(model, unseen):
    doubled = replace(unseen, samples=np.repeat(unseen.samples, 2, axis=0), rate_hz=100)
    assert_same_gestures(events(model, doubled), events(model, unseen), stretch=2)


def test_vibration_above_the_models_rate_does_not_alias(model, unseen):
    hum = np.sin(2 * np.pi * 49 * np.arange(2000) / 200)
    (stream,) = conform(replace(unseen, samples=np.column_stack([hum] * 3), rate_hz=200), model.sensor)
    assert np.abs(stream.counts[20:-20]).max() * model.sensor.channels[0].scale < 0.01


def test_missing_values_are_filled(model, unseen):
    samples = unseen.samples.copy()
    samples[100::37, 1] = np.nan
    assert_same_gestures(events(model, replace(unseen, samples=samples)), events(model, unseen))


@pytest.mark.parametrize("seconds", [0.6, 86_400])
def test_a_long_gap_starts_a_new_stream(model, unseen, seconds):
    times = np.arange(len(unseen)) / 50
    times[500:] += seconds
    first, second = conform(replace(unseen, times=times), model.sensor)
    assert (first.rows[-1], second.rows[0], len(first.counts) + len(second.counts)) == (500, 500, len(unseen))


def test_raw_counts_reach_the_model_unchanged(unseen):
    raw = replace(unseen, units=("",) * 3, samples=(unseen.samples * 4096).round())
    (stream,) = conform(raw, derive_contract([raw], None))
    assert (stream.counts == raw.samples).all()


def test_the_contract_keeps_the_unit_and_a_range_that_holds_the_data(unseen):
    channel = derive_contract([unseen], ["AX"]).channels[0]
    assert (channel.name, channel.unit, channel.scale, channel.range) == ("ax", "g", 1 / 2048, 2)


def test_stated_and_unstated_units_are_never_mixed(unseen):
    with pytest.raises(DataError, match="has no unit in other"):
        derive_contract([unseen, replace(unseen, path="other", units=("",) * 3)], None)


def test_motion_beyond_the_contracts_range_is_reported(model, unseen):
    assert (
        "beyond the range"
        in warpspot.predict(
            model, replace(unseen, samples=(unseen.samples - [0, 0, 1]) * [3, 1, 1] + [0, 0, 1])
        ).warnings[0]
    )
