"""Motion goes in at an emulated sensor's registers, and events come out of the UART."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import warpspot
from msgspec.structs import replace
from samples import train_templates
from warpspot.device.emulators.registry import choose_emulator
from warpspot.device.emulators.sensor_playback import sensor_playback
from warpspot.device.link import Link
from warpspot.device.ports import open_port
from warpspot.files import TEMPLATES, write_atomically
from warpspot.hardware.boards import load_board
from warpspot.hardware.sensors import load_sensor, wire
from warpspot.model.contract import conform
from warpspot.model.execution import run

HOOK = """
#include "board.h"
#include "hal.h"
#include "on_gesture.h"
void on_gesture(const warpspot_event_t *event, const char *label) { (void)event; (void)label; %s }
"""


def lines_until(port, is_last):
    lines, pending, give_up = [], b"", time.monotonic() + 60
    while not lines or not is_last(lines[-1]):
        assert time.monotonic() < give_up, lines
        pending += port.readline()
        if pending.endswith(b"\n"):
            if pending.startswith(b"{"):  # the port may have opened in mid-line
                lines.append(json.loads(pending))
            pending = b""
    return lines


def lines_of_a_playback(port):
    lines_until(port, lambda line: line == {"sensor": "ok"})
    return lines_until(port, lambda line: "sensor" in line)[:-1]


def expected_lines(model, counts):
    return [
        {key: getattr(each, key) for key in ("label", "start", "end", "reported")} for each in run(model, counts).events
    ]


def coarse(recording, model):
    """Counts that either sensor can give exactly, at 256 per g."""
    counts = conform(recording, model.sensor)[0].counts
    return counts // 8 * 8


@contextmanager
def board_with_sensor(folder, model, board, emulator=None, hook="", sensor="mpu6050", axes="x,y,z"):
    warpspot.generate(model, folder, board=board, sensor=sensor, axes=axes)
    (folder / "src/on_gesture.c").write_text(HOOK % hook)
    target, wiring = load_board(board), wire(load_sensor(sensor), model.sensor, axes)
    machine = choose_emulator(target, emulator)
    with machine.run(warpspot.build(folder).elf, target, wiring) as emulated, open_port(emulated.port) as port:
        Link(port).greet()
        yield port, lambda counts, **options: emulated.play(sensor_playback(wiring, counts, **options))


@pytest.mark.parametrize(
    ("board", "emulator", "sensor"),
    [
        ("uno", "simavr", "mpu6050"),
        ("uno", "simavr", "adxl345"),
        ("mega2560", "simavr", "mpu6050"),
        ("nucleo_f401re", "renode", "mpu6050"),
        ("disco_f407vg", "renode", "adxl345"),
    ],
)
def test_the_hosts_events_come_out_and_a_stuck_bus_is_survived(tmp_path, model, unseen, board, emulator, sensor):
    model = replace(model, labels=('*/ "é\\\n', *model.labels[1:]))
    counts = coarse(unseen.cut(0, 1200), model)
    with board_with_sensor(tmp_path, model, board, emulator, sensor=sensor, axes="-y,z,x") as (port, play):
        play(counts)
        assert lines_of_a_playback(port) == expected_lines(model, counts) != []
        play(counts, stuck=True)
        if emulator == "simavr":  # in Renode, a playback that has ended already looks stuck
            lines_until(port, lambda line: line == {"sensor": "stuck bus"})
        status = Link(port).status()
        assert status.sensor == "stuck bus"
        assert status.overruns == 0
        assert status.sensor_errors > 0
        play(counts[:500])
        assert lines_of_a_playback(port) == expected_lines(model, counts[:500])


def test_a_model_in_other_units_with_a_gyroscope_reads_raw_counts(tmp_path):
    def metric(recording):
        units = ("m/s2",) * 3 + ("rad/s",) * 3
        return warpspot.Recording(**vars(recording) | {"units": units, "samples": recording.samples * factors})

    factors = np.repeat([9.80665, np.pi / 180], 3)
    model = train_templates(metric(warpspot.synthetic_motion(gyroscope=True)), channels=["gz", "ax", "gx", "az", "ay"])
    motion = warpspot.synthetic_motion(2, gyroscope=True, seed=3)
    with board_with_sensor(tmp_path, model, "uno") as (port, play):
        play(conform(motion, model.sensor)[0].counts)
        assert [line["label"] for line in lines_of_a_playback(port)] == [gesture.label for gesture in motion.gestures]


@pytest.mark.parametrize(
    ("board", "emulator", "state"),
    [("uno", "simavr", "missing"), ("nucleo_f401re", "renode", "missing"), ("nucleo_f401re", "qemu", "stuck bus")],
)
def test_without_a_sensor_the_board_says_so_and_keeps_trying(tmp_path, model, board, emulator, state):
    elf, target = warpspot.build(model, tmp_path, board=board).elf, load_board(board)
    with choose_emulator(target, emulator).run(elf, target) as emulated, open_port(emulated.port) as port:
        link, give_up = Link(port), time.monotonic() + 30
        link.greet()
        while (status := link.status()).sensor_errors < 3:
            assert time.monotonic() < give_up
        assert status.sensor == state


def test_another_chip_at_the_address_is_not_read(tmp_path, model):
    wiring = wire(replace(load_sensor("mpu6050"), identities=(0x70,)), model.sensor)
    elf, target = warpspot.build(model, tmp_path).elf, load_board("uno")
    with choose_emulator(target).run(elf, target) as emulated, open_port(emulated.port) as port:
        emulated.play(sensor_playback(wiring, np.zeros((10, 3), np.int16)))
        assert lines_until(port, lambda line: line.get("sensor") not in (None, "missing"))[-1] == {
            "sensor": "other chip"
        }


SLOW_HOOKS = {
    "uno": "__builtin_avr_delay_cycles(CLOCK_HZ + CLOCK_HZ / 100);",
    "nucleo_f401re": 'unsigned n = CLOCK_HZ / 200 * 101; __asm__ volatile("1: subs %0, #1; bne 1b" : "+l"(n));',
}
WATCHED = [("uno", "simavr"), ("nucleo_f401re", "renode")]


@pytest.mark.parametrize(("board", "emulator"), WATCHED)
def test_a_hook_of_one_second_misses_a_seconds_samples(tmp_path, model, unseen, board, emulator):
    counts = coarse(unseen.cut(0, unseen.gestures[1].start), model)
    with board_with_sensor(tmp_path, model, board, emulator, SLOW_HOOKS[board]) as (port, play):
        play(counts)
        assert len(lines_of_a_playback(port)) == 1
        assert Link(port).status().overruns in (49, 50)


@pytest.mark.parametrize(("board", "emulator"), WATCHED)
def test_the_watchdog_restarts_a_board_whose_hook_hangs(tmp_path, model, unseen, board, emulator):
    with board_with_sensor(tmp_path, model, board, emulator, "for (;;) {}") as (port, play):
        play(coarse(unseen, model))
        *_, event, greeting = lines_until(port, lambda line: "model" in line)
        assert (event["label"], greeting) == (unseen.gestures[0].label, {"model": model.hash})


def test_the_led_is_lit_when_the_hook_runs(tmp_path, model, unseen):
    portb = "*(volatile uint8_t *)0x25"
    hook = (
        f'for (const char *text = {portb} & 32 ? "{{\\"led\\":1}}\\n" : "{{}}\\n"; *text;) hal_send((uint8_t)*text++);'
    )
    with board_with_sensor(tmp_path, model, "uno", hook=hook) as (port, play):
        play(coarse(unseen.cut(0, unseen.gestures[1].start), model))
        assert lines_of_a_playback(port)[1] == {"led": 1}


def test_the_pi_reads_its_sensor_through_i2c_dev(tmp_path, model, unseen, monkeypatch):
    model = replace(model, sensor=replace(model.sensor, rate_hz=250.0))  # it runs in real time
    counts = coarse(warpspot.Recording(**vars(unseen.cut(0, 800)) | {"rate_hz": 250}), model)
    sources = warpspot.generate(model, tmp_path, board="pi_zero").folder / "src"
    shutil.copy(TEMPLATES / "emulators/chip.h", sources)
    shutil.copy(Path(__file__).parent / "fake_i2c.c", sources)
    monkeypatch.setenv("PLAYBACK", str(tmp_path / "playback"))
    (tmp_path / "led").touch()
    options = ["--json", "--i2c", "/dev/null", "--led", str(tmp_path / "led")]
    command = ["qemu-arm", "-cpu", "arm1176", str(warpspot.build(tmp_path).elf), *options]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as program:
        try:
            lines_until(program.stdout, lambda line: line == {"sensor": "missing"})
            write_atomically(tmp_path / "playback", sensor_playback(wire(load_sensor("mpu6050"), model.sensor), counts))
            found = lines_of_a_playback(program.stdout)
        finally:
            program.kill()
    # A busy computer misses ticks, which shifts the times but not the gestures.
    assert [line["label"] for line in found] == [line["label"] for line in expected_lines(model, counts)] != []
    assert (tmp_path / "led").read_text().startswith("1010")
