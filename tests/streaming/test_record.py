import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import warpspot
from fake_board import FakeFirmware, FakeSketch
from samples import train_templates
from warpspot.errors import DataError
from warpspot.model.contract import conform

CAPTURE = warpspot.capture(sensor="adxl345")


def performance(label, repetitions=6, seed=7):
    """Repetitions of one synthetic gesture, with a still second and a half around each."""
    motion = warpspot.synthetic_motion(repetitions, labels=[label], seed=seed, noise_g=0, tilt_degrees=0)
    pieces = [np.pad(motion.samples[start:end], ((75, 0), (0, 0)), mode="edge") for _, start, end in motion.gestures]
    samples = np.pad(np.vstack(pieces), ((0, 75), (0, 0)), mode="edge")
    samples += np.random.default_rng(0).normal(0, 0.015, samples.shape)
    return replace(motion, samples=samples, gestures=()), [end - start for _, start, end in motion.gestures]


def counts_of(recording):
    return conform(recording, CAPTURE.sensor)[0].counts


def test_a_newcomer_goes_from_an_empty_folder_to_a_model_on_an_emulator(workspace, unseen):
    for label in ("circle", "flip", "punch", "shake"):
        motion, lengths = performance(label)
        result = warpspot.record("data", label, count=6, play=motion, real_time=False)
        assert result.passed
        assert [len(each) for each in warpspot.read(result.files)] == pytest.approx(lengths, abs=14)
    assert warpspot.inspect("data").classes == {"circle": 6, "flip": 6, "punch": 6, "shake": 6}
    assert warpspot.evaluate(unseen, model=train_templates("data")).event_f1 > 0.9


def test_six_channels_at_500_hz_fit_the_serial_line_of_an_uno(workspace):
    motion = warpspot.synthetic_motion(1, rate_hz=500, gyroscope=True)
    result = warpspot.record("data", seconds=8, play=motion, real_time=False)
    (saved,) = warpspot.read(result.files)
    assert (result.lost, len(saved), saved.rate_hz, saved.units) == (0, 4000, 500, motion.units)
    assert np.abs(saved.samples - motion.samples[:4000]).max(axis=0) == pytest.approx([0] * 6, abs=0.1)


def test_a_repetition_can_be_redone_and_earlier_files_stay(port, tmp_path):
    (tmp_path / "data/flip").mkdir(parents=True)
    (tmp_path / "data/flip/001.csv").write_text("mine")
    motion, lengths = performance("flip", 4)
    shown, said, redone = [], [], []

    def wants_redo():
        return len(shown) == 2 and not redone and not redone.append(True)

    with FakeFirmware(port, CAPTURE, counts_of(motion)):
        guide = warpspot.Guide(said.append, shown.append, wants_redo)
        result = warpspot.record(tmp_path / "data", "flip", count=3, port=str(port), guide=guide)
    assert [path.name for path in result.files] == ["002.csv", "003.csv", "004.csv"]
    assert [len(each) for each in warpspot.read(result.files)] == [len(shown[index]) for index in (0, 2, 3)]
    assert len(shown[3]) == pytest.approx(lengths[3], abs=14)
    assert said.count("Make 'flip' now (2 of 3), then hold still.") == 2
    assert (tmp_path / "data/flip/001.csv").read_text() == "mine"


def test_a_repetition_that_lost_many_samples_is_not_kept(port, tmp_path):
    with FakeFirmware(port, CAPTURE, counts_of(performance("shake")[0]), lose_samples=range(90, 110)):
        result = warpspot.record(tmp_path, "shake", count=2, port=str(port))
    assert (result.lost, len(result.files)) == (20, 2)
    assert "not kept" in result.warnings[0]


@pytest.mark.parametrize("label", ['*/ "é', "=1+1", "../up", "a,b"])
def test_any_label_stays_text_and_inside_the_folder(port, tmp_path, label):
    with FakeFirmware(port, CAPTURE, counts_of(performance("flip")[0])):
        (path,) = warpspot.record(tmp_path / "data", label, count=1, port=str(port)).files
    assert path.resolve().parents[1] == tmp_path / "data"
    assert warpspot.read(path)[0].label == label
    assert ',"=' not in path.read_text()


@pytest.mark.parametrize(
    ("template", "channels"), [("{},{},{}\n", ("ax", "ay", "az")), ("X:{} Y:{} Z:{}\n", ("ax", "ay", "az"))]
)
def test_the_rate_of_a_board_that_prints_numbers_is_measured(port, tmp_path, template, channels):
    lines = [template.format(index, 2, 3).encode() for index in range(1000)]
    with FakeSketch(port, lines, rate_hz=119):
        (saved,) = warpspot.read(warpspot.record(tmp_path, seconds=1, port=str(port), unit="mg").files)
    assert (saved.channels, saved.units, saved.gestures) == (channels, ("mg",) * 3, ())
    assert saved.rate_hz == pytest.approx(119, rel=0.05)
    assert saved.samples[:, 0].tolist() == list(range(len(saved)))


def test_a_url_works_and_a_printed_clock_is_no_channel(tmp_path):
    def serve():
        with server.accept()[0] as client:
            client.recv(1)
            client.sendall(b"\n" + b"".join(b"time:%d gx:0 ax:%f ay:%f az:%f\n" % (9, *row) for row in motion.samples))
            while client.recv(100):
                pass

    motion, lengths = performance("punch")
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(20)
        pool.submit(serve)
        result = warpspot.record(
            tmp_path, "punch", count=2, port=f"socket://127.0.0.1:{server.getsockname()[1]}", rate_hz=50
        )
    saved = warpspot.read(result.files)
    assert saved[0].channels == ("ax", "ay", "az", "gx")
    assert [len(each) for each in saved] == pytest.approx(lengths[:2], abs=14)


def test_unplugging_such_a_board_leaves_a_gap(port, tmp_path):
    with FakeSketch(port, [b"%d,2,3\n" % index for index in range(3000)], rate_hz=1000, unplug_at=200):
        result = warpspot.record(tmp_path, seconds=10, port=str(port), rate_hz=50)
    assert result.lost > 10
    assert warpspot.inspect(result.files).recordings[0].gaps == 1


def test_a_full_disk_keeps_whole_rows(cli, port):
    with FakeFirmware(port, CAPTURE, counts_of(performance("flip")[0])):
        full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))}
        result = cli("record", "--port", port, "-o", "data", "--seconds", 10, **full)
    assert result.returncode == 2
    assert "the samples before that are kept" in result.stderr
    (saved,) = warpspot.read("data")
    assert len(saved) > 50
    assert not np.isnan(saved.samples).any()


def test_the_command_guides_shows_and_reports(cli, port):
    with FakeFirmware(port, CAPTURE, counts_of(performance("flip")[0])):
        result = cli("record", "--port", port, "--label", "flip", "-o", "data", "--count", 2, input="")
    assert result.stdout == "Recorded 2 files in data/flip at 50 Hz; 0 samples lost\n"
    assert "(2 of 2)" in result.stderr
    assert "█" in result.stderr


def test_a_recording_that_ends_too_soon_is_no_success(workspace):
    assert not warpspot.record("data", "flip", count=9, play=performance("flip")[0], real_time=False).passed
    with pytest.raises(DataError, match="give `label`"):
        warpspot.record("data", count=3)


def test_a_knock_and_endless_motion_are_no_repetitions(port, tmp_path):
    motion, lengths = performance("flip", 1)
    knock, endless = np.tile([0.0, 0, 1], (120, 1)), np.sin(np.arange(550) / 3)[:, None] * [1, 0, 0] + [0, 0, 1]
    knock[60:63, 0] = 2
    with FakeFirmware(port, CAPTURE, counts_of(replace(motion, samples=np.vstack([knock, endless, motion.samples])))):
        result = warpspot.record(tmp_path, "flip", count=1, port=str(port))
    assert len(warpspot.read(result.files)[0]) == pytest.approx(lengths[0], abs=14)
    assert "lasted over 10 s" in result.warnings[0]


def test_the_boards_own_rate_wins_over_a_wrong_one_and_its_clock_is_no_channel(port, tmp_path):
    lines = [b"%d,%.2f,0.1,0.9\n" % (5000 + 10 * index, np.sin(index / 9)) for index in range(1000)]
    with FakeSketch(port, lines, rate_hz=100):
        result = warpspot.record(tmp_path, seconds=1, port=str(port), rate_hz=50)
    (saved,) = warpspot.read(result.files)
    assert saved.rate_hz == pytest.approx(100, rel=0.05)
    assert "and that counts, not `rate_hz`" in result.warnings[0]
    assert (saved.channels, saved.samples[0].tolist()) == (("ax", "ay", "az"), [0, 0.1, 0.9])
