"""Detectors and classifiers give the host's answers on every processor, at every stage."""

import numpy as np
import pytest
import warpspot
from samples import random_classifier, random_counts, random_detector
from warpspot.device.comparison import compare
from warpspot.device.emulators.registry import choose_emulator
from warpspot.device.ports import connect
from warpspot.device.replay import replay
from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import estimate
from warpspot.model.contract import conform
from warpspot.model.execution import run
from warpspot.model.kinds import start

BOARDS = ["mega2560", "nucleo_f401re", "native"]


def replayed(folder, board, model, streams):
    """Each stream is counts, and whether the button is held. The run must also stay within the estimate."""
    warpspot.generate(model, folder, board=board)
    if board == "native":
        with (folder / "platformio.ini").open("a") as ini:
            ini.write("build_flags = -fsanitize=address,undefined -fno-sanitize-recover=all\n")
    firmware, target = warpspot.build(folder), load_board(board)
    with choose_emulator(target).run(firmware.elf, target) as emulated, connect(emulated.port) as link:
        batch = link.greet(model.hash).batch
        replays = [replay(link, model, counts, batch, 2**32 - 200, held) for counts, held in streams]
        ram_bytes = firmware.static_ram_bytes + link.status().stack_bytes
    for (counts, held), each in zip(streams, replays, strict=True):
        expected = run(model, counts) if held else start(model).feed(counts, finish=True)
        assert compare(model, expected, each.trace) == (0, None)
    cost, measured = (
        estimate(model, target),
        (firmware.flash_bytes, ram_bytes, max(each.most_ticks for each in replays)),
    )
    print("COST", board, model.kind, getattr(model, "estimator_kind", ""), cost, measured)
    if board != "native":
        assert np.less_equal(measured, list(vars(cost).values())).all()
    return [event for each in replays for event in each.trace.events], np.divide(measured, list(vars(cost).values()))


@pytest.mark.parametrize(("board", "seed", "shape"), [
    *((board, 1, {}) for board in BOARDS),
    ("mega2560", 2, {"channels": 15, "taps": 19, "labels": 11, "hidden": (8,)}),
    *(("native", seed, {"channels": 1, "labels": 1 + seed % 3}) for seed in (3, 5, 8)),
])  # fmt: skip
def test_a_detector_that_fires_all_the_time(tmp_path, board, seed, shape):
    model = random_detector(seed, **shape)
    counts = random_counts(seed, 2500, len(model.sensor.channels))
    events, _ = replayed(tmp_path, board, model, [(counts, True), *((counts[:size], True) for size in range(1, 60, 3))])
    assert len(events) > 3


@pytest.mark.parametrize("board", ["uno", "mega2560", "nucleo_f401re", "disco_f407vg", "pi_zero"])
def test_a_trained_detector_costs_within_a_tenth_of_its_estimate(tmp_path, board, model, unseen):
    events, shares = replayed(tmp_path, board, model, [(conform(unseen, model.sensor)[0].counts[:1000], True)])
    assert len(events) > 3
    assert board == "pi_zero" or shares[: 3 if board in ("uno", "mega2560") else 2].min() > 1 / 1.1


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(("kind", "channels"), [("network", 4), ("linear", 1), ("bayes", 2), ("forest", 3)])
def test_a_classifier_by_button_and_by_gate(tmp_path, board, kind, channels):
    model, counts = random_classifier(channels, kind, channels=channels, longest=50), random_counts(0, 1500, channels)
    cut_out = [counts[size : 2 * size] >> size % 7 for size in (4, 5, 17, 32, 49, 50, 51, 90)]
    extremes = [np.full((9, channels), -32768, np.int16), np.resize(np.int16([32767, -32768]), (channels, 60)).T]
    events, _ = replayed(
        tmp_path, board, model, [*((each, True) for each in cut_out + extremes), (counts[:700], False)]
    )
    assert len(events) > 12


@pytest.mark.parametrize("board", BOARDS)
def test_the_longest_gestures_neither_overflow_nor_lose_their_shape(tmp_path, board):
    model = random_classifier(
        0, "network", longest=4096, measures=("skew", "kurtosis", "correlation", "spectral_energy")
    )
    lopsided = np.where(np.arange(4200)[:, None] % [4, 5, 2], -32768, 32767).astype(np.int16)
    idle_ends = np.pad(random_counts(1, 40), ((300, 500), (0, 0)), mode="edge")
    replayed(tmp_path, board, model, [(lopsided, True), (idle_ends, True), (random_counts(2, 333), True)])


@pytest.mark.parametrize(("board", "button"), [("uno", False), ("uno", True), ("nucleo_f401re", True)])
def test_live_cuts_gestures_out_by_motion_or_by_button(tmp_path, monkeypatch, classifier, unseen, board, button):
    monkeypatch.chdir(tmp_path)
    motion = unseen.cut(0, unseen.gestures[3].end + 40)
    for before, after in zip([(0, 0, 0), *motion.gestures], [*motion.gestures, (0, len(motion), 0)], strict=True):
        if not button:  # the gate takes any motion for a gesture
            motion = warpspot.Recording(**vars(motion) | {"samples": motion.samples.copy()})
            motion.samples[before[2] : after[1]] = [0, 0, 1]
    with warpspot.live(classifier, board=board, play=motion, real_time=False, button=button) as events:
        found = list(events)
    assert ([each.label for each in found], events.tally.disagreements) == ([each.label for each in motion.gestures], 0)
    if button:
        assert [each.end - each.start for each in found] == [end - start for _, start, end in motion.gestures]
