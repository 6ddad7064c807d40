"""One set of vectors on every board."""

import os
import signal
import subprocess
import sys
import time
import tty
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
import warpspot
from msgspec.structs import replace
from samples import random_counts, random_templates
from warpspot.device.comparison import compare
from warpspot.device.emulators.registry import choose_emulator
from warpspot.device.ports import connect
from warpspot.device.process import running
from warpspot.device.replay import replay
from warpspot.hardware.boards import board_names, load_board
from warpspot.model.contract import conform
from warpspot.model.execution import run

TARGETS = [
    ("uno", "simavr"),
    ("mega2560", "simavr"),
    ("nucleo_f401re", "qemu"),
    ("nucleo_f401re", "renode"),
    ("disco_f407vg", "qemu"),
    ("disco_f407vg", "renode"),
    ("pi_zero", "qemu"),
    ("native", "direct"),
    ("native", "sanitizers"),
]


def assert_equal_to_the_host(folder, board, emulator, model, counts):
    warpspot.generate(model, folder, board=board)
    if emulator == "sanitizers":
        with (folder / "platformio.ini").open("a") as ini:
            ini.write("build_flags = -g -fsanitize=address,undefined -fno-sanitize-recover=all\n")
    elf, target = warpspot.build(folder).elf, load_board(board)
    assert (b"__asan_init" in elf.read_bytes()) == (emulator == "sanitizers")
    machine = choose_emulator(target, None if emulator == "sanitizers" else emulator)
    with machine.run(elf, target) as emulated, connect(emulated.port) as link:
        # The sample counter and the step counter both wrap early on.
        device = replay(link, model, counts, link.greet(model.hash).batch, first_sample=2**32 - 200).trace
    assert len(device.events) > 5
    assert compare(model, run(model, counts), device) == (0, None)


def test_every_board_and_emulator_is_listed():
    expected = {
        (name, key.removesuffix("-user")) for name in board_names() for key in load_board(name).family.emulators
    }
    assert expected < set(TARGETS)


@pytest.mark.parametrize(("board", "emulator"), TARGETS)
def test_synthetic_motion_and_then_full_scale_input(tmp_path, board, emulator, model, unseen):
    (stream,) = conform(unseen, model.sensor)
    assert_equal_to_the_host(tmp_path, board, emulator, model, np.vstack([stream.counts, random_counts(0, 1000)]))


@pytest.mark.parametrize(("board", "emulator"), TARGETS)
def test_a_model_that_fires_and_conflicts_all_the_time(tmp_path, board, emulator):
    assert_equal_to_the_host(tmp_path, board, emulator, random_templates(2, channels=6), random_counts(2, 3000, 6))


@pytest.mark.parametrize(("board", "emulator"), [each for each in TARGETS if each != ("disco_f407vg", "renode")])
def test_a_match_that_outlasts_every_step_counter(tmp_path, board, emulator):
    """Waiting is free in this template, so a match stays open for over 2^16 steps before it ends."""
    model = patient_model()
    gesture = [-30_000] * 3 + [0] * 3 + [30_000] * 3 + [0] * 12
    counts = np.array(gesture * 3 + [-30_000] + [10_000] * 65_540 + [30_000] + gesture * 4, np.int16)[:, None]
    assert max(event.end - event.start for event in run(model, counts).events) == 224
    assert_equal_to_the_host(tmp_path, board, emulator, model, counts)


def patient_model():
    model = random_templates(0, channels=1, spotters=1, quantizers=1)
    scaling = replace(model.decimator.scalings[0], low=-32768, high=32767, gain=65537)
    free_wait = ((0, 255, 0, 255), (255, 0, 255, 255), (0, 255, 0, 255), (255, 255, 255, 0))
    quantizer = replace(model.quantizers[0], points=((10,), (128,), (167,), (245,)), distances=free_wait)
    spotter = replace(model.spotters[0], template=(0, 3), reward=40, penalty=2, threshold=50, longest=224, window=2)
    decimator = replace(model.decimator, factor=1, scalings=(scaling,))
    return replace(model, decimator=decimator, quantizers=(quantizer,), spotters=(spotter,), hold=1)


@pytest.mark.parametrize("seed", [0, 1, 4, 5])
@pytest.mark.parametrize("board", ["uno", "native"])
def test_other_shapes_of_model(tmp_path, board, seed):
    channels = [1, 3][seed % 2]
    model, counts = random_templates(seed, channels=channels), random_counts(seed, 6000, channels)
    assert_equal_to_the_host(tmp_path, board, None, model, counts)


def test_the_pi_program_speaks_on_a_serial_device_too(tmp_path, model):
    elf = warpspot.build(model, tmp_path, board="pi_zero").elf
    with serial_cable() as (pi_end, host_end):
        command = ["qemu-arm", "-cpu", "arm1176", str(elf), "--i2c", "/dev/null", "--serial", pi_end]
        with running(command), connect(host_end) as link:
            assert link.greet().model_hash == model.hash


@contextmanager
def serial_cable():
    """Two serial devices, joined."""
    (first, first_port), (second, second_port) = os.openpty(), os.openpty()
    for port in (first_port, second_port):
        tty.setraw(port)
    with (
        psutil.Popen(["cat"], stdin=first, stdout=second) as there,
        psutil.Popen(["cat"], stdin=second, stdout=first) as back,
    ):
        try:
            yield os.ttyname(first_port), os.ttyname(second_port)
        finally:
            there.kill()
            back.kill()
            for end in (first, first_port, second, second_port):
                os.close(end)


@pytest.mark.parametrize(
    ("board", "emulator"), [("uno", "simavr"), ("nucleo_f401re", "qemu"), ("nucleo_f401re", "renode")]
)
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_emulator_opens_no_port_and_stops_with_warpspot(workspace, board, emulator, interruption):
    (workspace / "long.csv").write_text("ax,ay,az\n" + "0,0,1\n" * 500_000)
    elf = warpspot.build("model.json", board=board).elf
    options = ["--board", board, "--emulator", emulator, "--elf", elf]
    with psutil.Popen(
        [sys.executable, "-m", "warpspot", "verify", "model.json", "long.csv", *options], stderr=subprocess.PIPE
    ) as cli:
        try:
            give_up = time.monotonic() + 120
            while not any(terminal_is_open(cli)) or not cli.children():
                assert time.monotonic() < give_up
                time.sleep(0.1)
            children = cli.children(recursive=True)
            assert [each.net_connections("inet") for each in children] == [[]] * len(children)
        finally:
            cli.send_signal(interruption)
        assert b"Traceback" not in cli.communicate()[1]
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def terminal_is_open(process):
    return (
        path.resolve().is_relative_to("/dev/pts")
        for path in Path(f"/proc/{process.pid}/fd").iterdir()
        if int(path.name) > 2
    )
