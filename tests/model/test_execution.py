import numpy as np
import reference
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from samples import random_counts, random_templates
from warpspot.model import execution, kinds
from warpspot.model.schema import MAX_CHANNELS
from warpspot.model.templates import runner
from warpspot.model.templates.batch import spot_at_thresholds
from warpspot.model.templates.schema import MATCH, Quantizer, Spotter

# The worked example of Roggen et al., 2015: reward 8, and a penalty of the symbols' difference.
TEMPLATE = np.array([11, 12, 9, 10])
STREAM = np.array([13, 11, 12, 9, 10, 12, 11, 11, 10, 10, 12, 9, 9, 11, 12, 10], np.uint8)
DIFFERENCES = np.abs(np.arange(14)[:, None] - TEMPLATE)
COSTS = np.where(DIFFERENCES, DIFFERENCES, MATCH).astype(np.uint8)


def spot(threshold):
    return runner.spot(STREAM, COSTS, Spotter(0, 0, (), 8, 1, threshold, window=2, longest=100, base=threshold))


def test_published_scores():
    spots, scores = spot(threshold=1000)
    assert scores.tolist() == [-3, 4, 11, 23, 32, 30, 29, 28, 24, 23, 21, 21, 21, 20, 18, 22]
    assert len(spots) == 0


def test_reset_and_replay_find_three_gestures_in_the_published_stream():
    spots, _ = spot(threshold=20)
    assert spots[:, 1:].tolist() == [[1, 5, 7, 32], [7, 12, 14, 21], [13, 16, 16, 21]]


def test_equally_near_points_give_the_lowest_symbol():
    quantizer = Quantizer((0,), ((20,), (0,), (10,), (255,)), ())
    assert runner.to_symbols(np.array([[5], [15], [200]], np.uint8), quantizer).tolist() == [1, 0, 3]


def test_the_quantizer_is_exact_at_the_most_channels():
    random = np.random.default_rng(0)
    levels, points = (random.integers(253, 256, (count, MAX_CHANNELS), np.uint8) for count in (70, 20))
    quantizer = Quantizer(tuple(range(MAX_CHANNELS)), points.tolist(), ())
    expected = [reference.nearest(quantizer, row) for row in levels.tolist()]
    assert runner.to_symbols(levels, quantizer).tolist() == expected


@given(seed=st.integers(0, 10_000), steps=st.sampled_from([0, 1, 40, 900, 140_000]))
def test_each_lane_of_the_batch_equals_one_run(seed, steps):
    model, random = random_templates(seed), np.random.default_rng(seed)
    spotter, thresholds = model.spotters[0], random.integers(-60, 150, 16, np.int16)
    costs = spotter.costs(model.quantizers[0])
    # Some plateaus outlast a lane's count of steps.
    lengths = random.choice([1, 3, 70_000], steps, p=[0.7, 0.2999, 0.0001])
    symbols = np.repeat(random.integers(len(costs), size=steps, dtype=np.uint8), lengths)[:steps]
    batch = spot_at_thresholds(symbols, costs, thresholds, (spotter.reward, spotter.window, spotter.longest))
    for lane, threshold in enumerate(thresholds.tolist()):
        alone, _ = runner.spot(
            symbols, costs, replace(spotter, label=lane, threshold=threshold, base=threshold, gain=256)
        )
        assert np.array_equal(batch[batch[:, 0] == lane], alone)


@given(seed=st.integers(0, 10_000), samples=st.integers(0, 900))
def test_host_equals_the_plain_transcription(seed, samples):
    model, counts = random_templates(seed), random_counts(seed, samples)
    scores, events = reference.run(model, counts)
    trace = execution.run(model, counts)
    assert trace.stages["scores"].tolist() == scores
    assert trace.events == events


@given(seed=st.integers(0, 10_000))
def test_scores_stay_inside_the_range_that_rules_out_overflow(seed):
    model = random_templates(seed, cells=100)
    scores = execution.run(model, random_counts(seed, 3000)).stages["scores"]
    for column, spotter in zip(scores.T, model.spotters, strict=True):
        cells = len(spotter.template)
        assert -cells * spotter.penalty <= column.min() <= column.max() <= cells * spotter.reward


@given(seed=st.integers(0, 10_000), cuts=st.lists(st.integers(0, 400), max_size=60))
def test_a_stream_in_pieces_gives_the_same_as_in_one(seed, cuts):
    model, counts = random_templates(seed), random_counts(seed, 400)
    pieces, whole = kinds.start(model), execution.run(model, counts)
    traces = [*map(pieces.feed, np.split(counts, sorted(cuts))), pieces.feed(counts[:0], finish=True)]
    assert np.array_equal(np.vstack([trace.stages["scores"] for trace in traces]), whole.stages["scores"])
    assert [event for trace in traces for event in trace.events] == whole.events
