import errno
import json
import os
import pty
import signal
import subprocess
import sys
import termios
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import serial
import warpspot
from fake_board import FakeFirmware, FakeSketch
from samples import random_templates, train_templates
from warpspot.device import ports
from warpspot.device.emulators.registry import choose_emulator
from warpspot.errors import DataError, DeviceError, OutputError
from warpspot.hardware.boards import load_board
from warpspot.model.contract import conform
from warpspot.model.kinds import start
from warpspot.streaming import health
from warpspot.streaming.connection import Connection
from warpspot.streaming.feed import Sample
from warpspot.streaming.recognition import CheckedRecognition
from warpspot.streaming.writer import RecordingWriter


def spot(model, port, samples, **options):
    rate_hz = options.get("rate_hz") or model.sensor.rate_hz
    run = warpspot.live(model, port=str(port), seconds=samples / rate_hz, on_warning=lambda text: None, **options)
    return list(run), run.tally


def labels(events):
    return [event.label for event in events]


@pytest.mark.parametrize(("board", "emulator"), [("uno", None), ("nucleo_f401re", "renode")])
def test_an_emulated_board_streams_and_the_saved_run_gives_the_same_events(
    workspace, recogniser, unseen, board, emulator
):
    motion = unseen.cut(0, unseen.gestures[4].end + 3)  # the last gesture is still undecided at the end
    with warpspot.live(recogniser, board=board, emulator=emulator, play=motion, real_time=False, save="run.csv") as run:
        events = list(run)
    assert len(events) >= 5
    assert run.tally == replace(run.tally, samples=len(motion), lost=0, disagreements=0, warnings=[])
    for recording in (motion, *warpspot.read("run.csv")):
        assert events == start(recogniser).feed(conform(recording, recogniser.sensor)[0].counts, finish=True).events
    with pytest.raises(OutputError, match="never overwritten"):
        warpspot.live(recogniser, play=motion, save="run.csv")


def test_a_board_that_resets_on_opening_is_waited_for(port, model, counts, expected):
    with FakeFirmware(port, model, counts, deaf_s=2) as board:
        events, tally = spot(model, port, len(counts))
        assert (events, tally.lost, tally.warnings) == (expected, 0, [])
    assert board.sent_events_at


def test_a_board_that_disagrees_is_flagged(cli, port, model, counts):
    with FakeFirmware(port, model, counts, wrong_events=True):
        result = cli("live", "model.json", "--port", port, "--seconds", 20)
    assert result.returncode == 1
    assert "warning: the board spotted" in result.stderr
    assert "but the board did not" in result.stderr


@pytest.mark.parametrize("fault", ["drop", "flip", "repeat"])
def test_line_noise_loses_samples_but_invents_none(port, tmp_path, recogniser, counts, own_events, fault):
    with FakeFirmware(port, recogniser, counts, **{fault: 0.002}):
        events, tally = spot(recogniser, port, len(counts), save=tmp_path / "run.csv")
    (saved,) = warpspot.read(tmp_path / "run.csv")
    numbers = (saved.times * 50).round().astype(int)
    assert np.array_equal((saved.samples * 2048).round(), counts[numbers])
    assert tally.lost == numbers[-1] + 1 - len(numbers) > 10
    assert tally.disagreements == 0
    assert {(each.label, each.reported) for each in events} <= {(each.label, each.reported) for each in own_events}
    assert len(events) >= 0.8 * len(own_events)


def test_losing_the_very_sample_that_fires_is_no_disagreement(port, recogniser, counts, own_events):
    with FakeFirmware(port, recogniser, counts, lose_samples=range(own_events[0].reported, own_events[0].reported + 1)):
        events, tally = spot(recogniser, port, len(counts))
    assert (events, tally.lost, tally.warnings) == (own_events, 1, [])


def test_the_host_stands_in_for_lost_event_frames(port, recogniser, counts, own_events):
    with FakeFirmware(port, recogniser, counts, lose_events=True):
        events, tally = spot(recogniser, port, len(counts))
    assert (events, tally.warnings) == (own_events, [])


def test_after_a_long_loss_the_host_falls_into_step_again(port, train_set, counts):
    model = train_templates(
        replace(
            train_set,
            samples=np.repeat(train_set.samples, 3, 0),
            gestures=tuple(each._replace(start=3 * each.start, end=3 * each.end) for each in train_set.gestures),
        )
    )
    assert model.decimator.factor > 2
    slow = np.repeat(counts, 3, axis=0)
    with FakeFirmware(port, model, slow, rate_hz=20_000, lose_samples=range(100, 357)):
        events, tally = spot(model, port, len(slow))
    assert (tally.lost, tally.warnings, len(events)) == (257, [], 12)


def test_an_overrun_on_the_board_is_counted_and_mirrored(port, recogniser, counts, own_events):
    with FakeFirmware(port, recogniser, counts, overrun_at=own_events[2].start + 10):
        events, tally = spot(recogniser, port, len(counts))
    assert (labels(events), tally.lost, tally.warnings) == (labels(own_events), 5, [])
    assert events[-1].end == own_events[-1].end + 5


def test_a_reboot_is_a_marked_gap(port, tmp_path, recogniser, counts, own_events):
    with FakeFirmware(port, recogniser, counts, reboot_at=own_events[3].reported + 5):
        events, tally = spot(recogniser, port, len(counts) + 500, save=tmp_path / "run.csv")
    assert (labels(events), tally.disagreements) == (labels(own_events), 0)
    assert tally.warnings == ["the board fell silent; connecting again"]
    assert events[-1].end == pytest.approx(own_events[-1].end + tally.lost, abs=3)
    assert warpspot.inspect(tmp_path / "run.csv").recordings[0].gaps == 1


def test_a_board_that_returns_under_another_name_is_followed(port, tmp_path, monkeypatch, model, counts, expected):
    def listed():
        names = (each for each in tmp_path.glob("tty*") if each.exists())
        return [
            SimpleNamespace(device=str(each), vid=0x2341, pid=0x43, serial_number="7", location="") for each in names
        ]

    monkeypatch.setattr(ports, "comports", listed)
    with FakeFirmware(port, model, counts, unplug_at=expected[3].reported + 5, returns_as=tmp_path / "tty2"):
        with warpspot.live(model, seconds=len(counts) / 50 + 10) as run:
            assert labels(run) == labels(expected)
    assert "lost the connection" in run.tally.warnings[0]


def test_a_board_that_stays_away_leaves_its_recording(port, tmp_path, model, counts, impatient):
    with FakeFirmware(port, model, counts, unplug_at=300, returns_as=tmp_path / "elsewhere"):
        with pytest.raises(DeviceError, match="no such port"):
            spot(model, port, len(counts), save=tmp_path / "run.csv")
    assert len(warpspot.read(tmp_path / "run.csv")[0]) == 300


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ({"silent": True}, "it is silent.*warpspot flash"),
        ({"baud": termios.B9600}, "no sense at 115200 baud"),
        ({"protocol": 9}, "speaks protocol 9, and this warpspot speaks 1"),
    ],
)
def test_a_board_that_cannot_be_understood_is_explained(port, model, counts, impatient, faults, cause):
    with FakeFirmware(port, model, counts, **faults), pytest.raises(DeviceError, match=cause):
        spot(model, port, 100)


def test_a_board_whose_sensor_stays_missing_is_given_up_on(tmp_path, model, impatient):
    elf, board = warpspot.build(model, tmp_path).elf, load_board("uno")
    with choose_emulator(board).run(elf, board, real_time=True) as emulated:
        with pytest.raises(DeviceError, match="no sample for 1 s; the board reports its sensor as: missing"):
            spot(model, emulated.port, 100)


def test_other_firmware_is_named(port, model, counts, impatient):
    with FakeSketch(port, [b"Hello, world\r\n"] * 100, 50), pytest.raises(DeviceError, match="prints 'Hello, world'"):
        spot(model, port, 100)
    with FakeFirmware(port, model, counts), pytest.raises(DeviceError, match=f"holds model {model.hash}"):
        spot(random_templates(0), port, 100)


def test_a_missing_busy_or_forbidden_port_gets_a_hint(port, model, counts, monkeypatch):
    with pytest.raises(DeviceError, match="no such port"):
        spot(model, port, 100)
    with FakeFirmware(port, model, counts), serial.Serial(str(port), exclusive=True):
        with pytest.raises(DeviceError, match="another program is using it"):
            spot(model, port, 100)

    def forbid(*arguments, **options):  # permissions do not stop root, so the refusal is staged
        raise serial.SerialException(errno.EACCES, "Permission denied")

    monkeypatch.setattr(serial, "serial_for_url", forbid)
    with pytest.raises(DeviceError, match="dialout"):
        spot(model, port, 100)


def test_clipping_gravity_and_a_wrong_rate_are_warned_of(port, model, counts, monkeypatch):
    monkeypatch.setattr(health, "RATE_AFTER_S", 0.1)
    turned = np.vstack([np.tile([-2048, 0, 0], (100, 1)), np.tile([0, 8192, 0], (900, 1))]).astype(np.int16)
    with FakeFirmware(port, model, turned, rate_hz=1000):
        warnings = "\n".join(spot(model, port, 1000)[1].warnings)
    assert "gravity is on -ax, but in training it was on +az" in warnings
    assert "'ay' reaches the range of" in warnings
    assert "samples a second, not 50" in warnings


def printed(samples, template="{:.4f},{:.4f},{:.4f}\r\n"):
    return [template.format(*row).encode() for row in np.pad(samples, ((0, 50), (0, 0)), mode="edge")]


@pytest.mark.parametrize(
    "template",
    [
        "{:.4f},{:.4f},{:.4f}\r\n",
        "{:.4f}\t{:.4f}\t{:.4f}\t\n",
        "AZ:{2:.4f} temp:20 ax:{0:.4f} ay: {1:.4f}\n",
        "ax={:.4f} ay={:.4f} az={:.4f} state=awake\n",
        "I (812) imu: ({:.4f}, {:.4f}, {:.4f})\n",
        "gyro: 1,0,2\nacc: {:.4f},{:.4f},{:.4f}\n",
        '{{"x": {:.4f}, "y": {:.4f}, "z": {:.4f}}}\n',
    ],
)
def test_the_host_spots_for_a_board_that_prints_numbers(port, recogniser, counts, own_events, template):
    with FakeSketch(port, printed(counts / 2048, template)):
        events, tally = spot(recogniser, port, len(counts), rate_hz=50)
    assert (events, tally.lost) == (own_events, 0)


@pytest.mark.parametrize("rate_hz", [31, 119])
def test_a_board_at_another_rate_and_unit_gives_the_events_of_predict(port, model, rate_hz):
    motion = warpspot.synthetic_motion(1, rate_hz=rate_hz, seed=4)
    with FakeSketch(port, printed(motion.samples * 9.80665, "{:.7f},{:.7f},{:.7f}\n")):
        events, tally = spot(model, port, len(motion), rate_hz=rate_hz, unit="m/s2")
    assert tally.warnings[0] == f"the board sends {rate_hz} Hz, which is resampled to the model's 50"
    assert labels(events) == labels(motion.gestures)
    assert events == warpspot.predict(model, motion).recordings[0].events


def test_a_recorder_and_a_recogniser_listen_to_one_port(port, tmp_path, model, counts, expected):
    with FakeFirmware(port, model, counts), Connection(model, {"port": str(port)}) as connection:
        with RecordingWriter(tmp_path / "run.csv", connection.sample_format) as writer:
            connection.listeners += [writer, CheckedRecognition(model)]
            events = [each for each in connection.run(len(counts) / 50) if not isinstance(each, Sample)]
    assert events == expected
    assert np.array_equal(conform(warpspot.read(writer.path)[0], model.sensor)[0].counts, counts)


def test_options_for_printed_numbers_are_not_dropped_in_silence(port, model, counts):
    with FakeFirmware(port, model, counts):
        assert spot(model, port, 20, unit="mg")[1].warnings[0].startswith("`unit` has no effect")


def test_cut_lines_are_counted_and_messages_are_passed_over(port, model, unseen, expected):
    lines = printed(unseen.samples)
    lines[100], lines[200], lines[300] = b"0.01,0.0\r\n", b"0.01,\x03\xff0.02,1.0\r\n", b"nan,0,1\r\n"
    lines[400] += b"\r\nERR: battery low\r\n"
    with FakeSketch(port, lines):
        events, tally = spot(model, port, len(unseen), rate_hz=50)
    assert (labels(events), tally.lost) == (labels(expected), 3)
    assert "ERR: battery low" in tally.warnings[1]


def test_columns_that_do_not_suit_the_model_are_refused(port, model):
    with FakeSketch(port, [b"1,2,3,4\n"] * 50), pytest.raises(DataError, match=r"needs ax, ay, az.*`channels`"):
        spot(model, port, 10, rate_hz=50)


def test_json_lines_arrive_as_they_happen_and_ctrl_c_keeps_the_recording(workspace, port, model, counts, expected):
    command = [sys.executable, "-m", "warpspot", "live", "model.json", "--port", port, "--json", "--save", "run.csv"]
    with FakeFirmware(port, model, counts, rate_hz=500) as board:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as live:
            assert json.loads(live.stdout.readline()) == vars(expected[0])
            live.send_signal(signal.SIGINT)
            assert "0 disagreements" in live.communicate()[1]
        assert live.returncode == 0
        board.answer(0.2)
    assert not board.streaming
    assert len(warpspot.read("run.csv")[0]) > expected[0].reported


def test_a_terminal_shows_the_signal_and_the_scores(workspace, port, model, counts):
    screen = bytearray()
    command = [sys.executable, "-m", "warpspot", "live", "model.json", "--port", str(port), "--seconds", "10"]
    ours, theirs = pty.openpty()
    with FakeFirmware(port, model, counts, rate_hz=500), os.fdopen(ours, "rb", 0) as terminal:
        with subprocess.Popen(
            command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "100"}
        ):
            os.close(theirs)
            with pytest.raises(OSError, match="Input/output"):  # how a terminal ends
                while True:
                    screen += terminal.read(4096)
    for text in ("az", "▅", f"/ {model.gauges[0].threshold}", "┃", "reported at", "Ctrl-C stops"):
        assert text in screen.decode()


def test_a_steady_board_is_not_taken_for_a_faster_one(port):
    model, motion = train_templates(warpspot.synthetic_motion(rate_hz=25)), warpspot.synthetic_motion(1, rate_hz=25)
    with FakeSketch(port, printed(motion.samples), rate_hz=25):
        warnings = spot(model, port, 150)[1].warnings
    assert [each for each in warnings if "samples a second" in each] == []


def test_a_board_in_another_unit_is_converted_by_its_gravity_and_garbled_values_are_skipped(
    port, model, counts, expected
):
    lines = printed(counts / 2.048, "{:.3f},{:.3f},{:.3f}\n")
    lines[expected[1].start + 9] = b"98765432,0,1000\n"
    with FakeSketch(port, lines):
        events, tally = spot(model, port, len(counts), rate_hz=50)
    assert labels(events) == labels(expected)
    assert "multiplied by 0.001" in tally.warnings[0]
    assert "impossible value" in tally.warnings[1]
