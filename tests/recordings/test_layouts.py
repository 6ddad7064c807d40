"""How files, folders and archives are arranged, and what is made of that."""

import functools
import hashlib
import http.server
import logging
import threading
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import warpspot
from samples import train_templates
from warpspot.errors import DataError, OutputError
from warpspot.recordings.importing import downloads, folders


def rows(samples, separator=","):
    return "".join(separator.join(f"{value:.4f}" for value in row) + "\n" for row in samples)


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(scope="module")
def punches():
    """Six that a trigger cut out: each begins in full swing, and ends at rest."""
    motion = warpspot.synthetic_motion(6, labels=["punch"])
    return [motion.samples[start + 8 : start + 58] for _, start, _ in motion.gestures]


@pytest.mark.parametrize("between", ["\n", "\r\n\r\n", " -,-,-\n", "aX,aY,aZ\n", ""])
def test_a_file_for_each_class_is_split_into_repetitions(tmp_path, punches, between):
    write(
        tmp_path, {"punch.csv": "aX,aY,aZ\n" + between.join(map(rows, punches)), "LICENSE": "MIT 2020", "empty.txt": ""}
    )
    found = warpspot.read(tmp_path)
    assert [(each.label, len(each)) for each in found] == [("punch", 50)] * 6
    assert np.allclose(found[3].samples, punches[3], atol=1e-4)


def test_repetitions_with_stillness_between_are_found(tmp_path, punches):
    pauses = [60, 45, 80, 66, 52, 71]
    still = np.random.default_rng(0).normal([0, 0, 1], 0.01, (80, 3))
    parts = [part for pause, each in zip(pauses, punches, strict=True) for part in (still[:pause], each[:30])]
    [recording] = warpspot.read(write(tmp_path, {"punch/all.csv": rows(np.vstack(parts))}), rate_hz=50)
    assert np.abs(np.ravel([each[1:] for each in recording.gestures]) - np.cumsum(list(map(len, parts)))).max() < 10


def test_names_that_could_be_read_both_ways_are_pointed_out(tmp_path, punches, caplog):
    write(
        tmp_path, {f"{person}/{name}_1.csv": rows(punches[0]) for person in ("ann", "bo") for name in ("jab", "wave")}
    )
    assert {each.label for each in warpspot.read(tmp_path)} == {"ann", "bo"}
    assert "every folder (ann, bo) holds files of the same names (jab, wave)" in caplog.text


def test_one_loose_blank_line_does_not_split_an_example(tmp_path, punches):
    write(tmp_path, {"punch/1.csv": rows(punches[0][:20]) + "\n" + rows(punches[0][20:])})
    assert [len(each) for each in warpspot.read(tmp_path)] == [50]


@pytest.mark.parametrize(
    "line",
    [
        "{0},{1},{2}",
        "{0}\t{1}\t{2}\r",
        "12:00:01.123 -> {0}, {1}, {2}",
        "az:{2},ax:{0},ay:{1}",
        "START {0} {1} {2} END",
    ],
)
def test_a_terminal_capture_is_read_without_its_stray_lines(tmp_path, train_set, line):
    lines = [line.format(*row).encode() for row in train_set.samples[:200]]
    lines[:0], lines[90:90] = (
        [b"Script started on Tue Jul 30 13:02:05 2019", b"\x1b[?1034h\xff$ screen 115200"],
        [b"low battery"],
    )
    (tmp_path / "capture.txt").write_bytes(b"\n".join([*lines, lines[-1][: -len(line) // 2 - 4]]))
    [summary] = warpspot.inspect(tmp_path / "capture.txt").recordings
    assert summary.samples == 200
    assert summary.channels == ["ax", "ay", "az"]
    assert sum(summary.skipped.values()) >= 2
    assert np.array_equal(warpspot.read(tmp_path / "capture.txt")[0].samples, train_set.samples[:200])


def test_a_rising_first_column_without_a_header_is_the_clock(tmp_path, train_set):
    write(tmp_path, {"log.txt": rows(np.c_[np.arange(100) * 20_000, train_set.samples[:100]], " ")})
    [recording] = warpspot.read(tmp_path)
    assert (recording.channels, recording.rate_hz) == (("ax", "ay", "az"), 50)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["wave/ann.csv", "wave/bo.csv", "flick/ann.csv"], [("flick", None), ("wave", None), ("wave", None)]),
        (["flick_2.csv", "wave (1).csv", "wave_user3.csv"], [("flick", None), ("wave", None), ("wave", "user3")]),
        (["ring/output_ring_user1.txt", "negative/output_1.txt"], [(None, None), ("ring", "user1")]),
        (["training/up.4ac6.csv", "testing/turn2.x1.csv"], [("turn2", None), ("up", None)]),
    ],
)
def test_names_give_labels_and_subjects(tmp_path, names, expected):
    found = warpspot.read(write(tmp_path, dict.fromkeys(names, "ax\n1\n2\n")))
    assert [(each.label, each.subject) for each in found] == expected
    assert [each.held_out for each in found] == ["testing" in each.path.removeprefix(str(tmp_path)) for each in found]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_zip_is_read_as_the_folder_that_it_holds(tmp_path):
    files = {"data/ann/wave/1.csv": "ax\n1\n2\n", "data/bo/wave/1.csv": "ax\n3\n4\n", "__MACOSX/data/._1.csv": "\0"}
    assert [(each.subject, each.label) for each in warpspot.read(zipped(tmp_path / "a.zip", files))] == [
        ("ann", "wave"),
        ("bo", "wave"),
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../wave/1.csv": "1"}, "points outside"),
        ({"/etc/1.csv": "1"}, "points outside"),
        ({"1.csv": "1" * 5000}, "more than the limit"),
    ],
)
def test_a_harmful_zip_is_refused(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(folders, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match=f"a.zip .*{cause}"):
        warpspot.read(zipped(tmp_path / "a.zip", files))


def test_a_data_set_is_downloaded_by_name_once(tmp_path, monkeypatch):
    content = zipped(tmp_path / "set.zip", {"wave/1.csv": "ax\n1\n2\n"}).read_bytes()
    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path / "cache")
    with http.server.HTTPServer(
        ("127.0.0.1", 0), functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/set.zip"
        monkeypatch.setattr(
            downloads, "DOWNLOADS", {"sony": (url, hashlib.sha256(content).hexdigest()), "uwave": (url, "0" * 64)}
        )
        assert warpspot.read("Sony")[0].label == "wave"
        with pytest.raises(DataError, match=r"uwave could not be downloaded.*SHA256"):
            warpspot.read("uwave")
        server.shutdown()
    assert warpspot.read("sony")[0].label == "wave"


def test_arrays_and_data_frames_go_in_through_the_api(train_set, unseen, model):
    examples = {}
    for label, start, end in train_set.gestures:
        examples.setdefault(label, []).append(train_set.samples[start:end])
    assert train_templates(examples, rate_hz=50, unit="g").labels == model.labels
    frame = pd.DataFrame(
        unseen.samples[:, ::-1], pd.date_range("2024-01-01", periods=len(unseen), freq="20ms"), ["Z", "Y", "X"]
    )
    results = [warpspot.predict(model, each).recordings[0].events for each in (unseen, unseen.samples, frame)]
    assert results[0] == results[1] == results[2] != []


def test_units_and_rates_may_differ_between_inputs_but_are_never_mixed_silently(tmp_path, train_set, cli):
    files = {f"{label}/{start}.csv": rows(train_set.samples[start:end]) for label, start, end in train_set.gestures}
    calm = np.random.default_rng(0).normal([0, 0, 1], 0.1, (500, 3))
    write(tmp_path / "data", {**files, "negative/1.csv": rows(1000 * calm)})
    options = ["train", "data", "-o", "wand.json", "--method", "wlcss", "--rate", "50", "--rate", "data/negative=100"]
    assert "negative/1.csv, but 1" in cli(*options).stderr
    assert (
        "it is likely mg; each input can have its own, as in --unit g --unit FOLDER=mg"
        in cli(*options, "--unit", "g").stderr
    )
    assert cli(*options, "--unit", "g", "--unit", "negative=mg").returncode == 0
    assert "multiplied by 0.001" in " ".join(warpspot.predict("wand.json", "data/negative").warnings)
    with pytest.raises(DataError, match="names 'positive', and no recording lies there"):
        warpspot.read("data", unit={"positive": "g"})


def test_motion_without_gravity_does_not_pass_for_raw(train_set, model, tmp_path):
    linear = replace(train_set, path="linear", samples=train_set.samples - [0, 0, 1])
    with pytest.raises(DataError, match="gravity was removed from linear"):
        train_templates(train_set, background=linear)
    with pytest.raises(DataError, match="gravity was removed from linear"):
        warpspot.predict(model, linear)
    assert "gravity removed" in warpspot.generate(train_templates(linear), tmp_path).warnings[0]


def test_inspect_names_columns_duplicates_and_outliers_and_writes_native_csv(tmp_path, punches):
    files = {
        f"punch/{index}.csv": "A_X [g],A_Y [g],A_Z [g]\n" + rows(each)
        for index, each in enumerate([*punches, punches[0][:4]])
    }
    result = warpspot.inspect(
        write(tmp_path / "in", files | {"jab/0.csv": files["punch/2.csv"]}), tmp_path / "out", rate_hz=50
    )
    assert result.recordings[0].columns["A_Y [g]"] == "channel ay in g"
    assert any("punch/2.csv is a duplicate" in each and "two labels" in each for each in result.warnings)
    assert any("punch/6.csv is an outlier: far shorter" in each for each in result.warnings)
    again = warpspot.inspect(tmp_path / "out")
    assert (again.classes, again.recordings[0].rate_hz, again.recordings[0].units) == (result.classes, 50, ["g"] * 3)
    with pytest.raises(OutputError, match="not empty"):
        warpspot.inspect(tmp_path / "in", tmp_path / "out")


@pytest.mark.parametrize(
    ("names", "labels", "held_out"),
    [
        (["01_wave.csv", "2024-01-02_up.csv", "90_turn_1.csv"], ["wave", "up", "90_turn"], 0),
        (["up_sample2.csv", "wave - Copy.csv", "wave_2024-01-01T10.00.00.csv"], ["up", "wave", "wave"], 0),
        (["A_1.csv", "gesture2_1.csv", "run_1.csv"], ["A", "gesture2", "run"], 0),
        (["up/day1/1.csv", "wave/user1/1.csv"], ["up", "wave"], 0),
        (["digits/3_1.csv", "digits/4_1.csv"], ["3", "4"], 0),
        (["user1/up_1.csv", "user1/wave_1.csv", "user2/up_1.csv", "user2/wave_1.csv"], ["up", "wave"] * 2, 0),
        (["training/1.4ac6qq.csv", "training/2.4ac6qr.csv"], ["1", "2"], 0),
        (["test/bo/wave/1.csv", "train/ann/wave/1.csv"], ["wave"] * 2, 1),
        (["up/test/1.csv", "up/train/1.csv", "wave/test/1.csv", "wave/train/1.csv"], ["up", "up", "wave", "wave"], 2),
        (["up_train.csv", "wave_test.csv", "wave_train.csv"], ["up", "wave", "wave"], 1),
    ],
)
def test_other_ways_to_name_gestures_and_splits(tmp_path, names, labels, held_out):
    found = warpspot.read(write(tmp_path, dict.fromkeys(names, "ax\n1\n2\n")))
    assert ([each.label for each in found], sum(each.held_out for each in found)) == (labels, held_out)


def test_a_name_that_every_folder_holds_is_no_gesture(tmp_path, punches):
    files = dict.fromkeys(["punch/ann.csv", "wave/ann.csv"], "\n".join(map(rows, punches)))
    assert {each.label for each in warpspot.read(write(tmp_path, files))} == {"punch", "wave"}


def test_files_that_are_passed_over_are_named(tmp_path, monkeypatch):
    warnings = []
    monkeypatch.setattr(logging.getLogger("warpspot"), "warning", lambda text, *values: warnings.append(text % values))
    write(tmp_path, {"set/wave/1.csv": "ax\n1\n2\n", "set/wave/2.xlsx": "PK", "counts.txt": "wave 10\npunch 12\n"})
    zipped(tmp_path / "set.zip", {"wave/1.csv": "ax\n1\n2\n"})
    assert len(warpspot.read(tmp_path)) == 1
    assert all(any(name in each for each in warnings) for name in ("2.xlsx", "counts.txt", "set.zip"))


SAMPLES, TIMES = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) / 4
FRAME = pd.DataFrame(SAMPLES, columns=list("xyz"))


@pytest.mark.parametrize(
    ("data", "rate_hz"),
    [
        (SAMPLES.tolist(), None),
        (np.c_[TIMES / 5, SAMPLES], 20),
        (np.rec.fromarrays([TIMES, *SAMPLES.T], names="seconds,x,y,z"), 4),
        (FRAME.astype({"x": object, "y": str}), None),
        (FRAME.set_index(pd.to_timedelta(TIMES, "s")), 4),
        (FRAME.assign(seconds=TIMES).set_index("seconds", drop=False), 4),
        (FRAME.assign(subject="ann", seconds=TIMES).set_index(["subject", "seconds"]), 4),
    ],
)
def test_other_shapes_of_data_in_memory(data, rate_hz):
    [found] = warpspot.read(data)
    assert (found.channels, found.rate_hz) == (("ax", "ay", "az"), rate_hz)
    assert np.allclose(found.samples, SAMPLES)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SAMPLES.T, "transpose it"),
        (np.array([["a", "b"]]), "not a table of numbers"),
        (FRAME.assign(x=np.inf), "row 0: 'x' holds 'inf'"),
        (dict(zip("xyz", SAMPLES.T, strict=True)), "keys are labels"),
    ],
)
def test_bad_data_in_memory_is_refused(data, cause):
    with pytest.raises(DataError, match=cause):
        warpspot.read(data)
