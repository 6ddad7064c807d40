from dataclasses import replace

import numpy as np
import pytest
import warpspot
from warpspot import Gesture
from warpspot.errors import DataError
from warpspot.recordings.native import native_csv

CLEAN = "time,ax [g],ay,label\n0,0.5,1,\n0.02,-1.25,2,wave\n0.04,2,3,wave\n0.06,3,4,\n"


def read_text(tmp_path, text, **options):
    (tmp_path / "data.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return warpspot.read(tmp_path / "data.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("\n", "\n  \n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("time,ax [g]", "Time (s),AX (G)").replace("label", "LABEL"),
        CLEAN.replace(",\n", ",rest\n"),
        CLEAN.replace("0.5", '"0.5"').replace("wave", '"wave"'),
        "Wrist, left; take 2\n\n" + CLEAN,
        "Session,12\nrate,50\n" + CLEAN,
        CLEAN.replace("3,wave", "3,WAVE."),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.replace("ax [g],ay,label", "ax,ay,label\ns,g,,"),
        "Wrist take 2,,,\n" + CLEAN,
        CLEAN.replace("time,ax [g],ay", "seconds_elapsed,accX_g,Y_Acc"),
        CLEAN.replace(",\n", ",rest\n").replace(",", "  "),
        CLEAN.replace("\n0.04", "\nsensor ready\n0.04") + "bye\n",
        "timestamp,ax [g],ay,target\n100,0.5,1,idle\n120,-1.25,2,wave\n140,2,3,wave\n160,3,4,null\n",
        "t,ay,ax [g],index,magnitude,note,label\n"
        "0,1,0.5,1,9,x,\n2e7,2,-1.25,2,9,,wave\n4e7,3,2,3,9,y,wave\n6e7,4,3,4,9,z,\n",
        CLEAN.replace("\n0,", "\n0.00,").replace("\n0.", "\n2024-03-17 19:47:06."),
        CLEAN.replace("\n0,", "\n0.00,").replace("\n0.", "\n19:47:06."),
        "time [ms],ax [g],ay,label\n0,0.5,1,\n20,-1.25,2,wave\n40,2,3,wave\n60,3,4,\n",
        ",time,ax [g],ay,label\n0,0,0.5,1,\n1,0.02,-1.25,2,wave\n2,0.04,2,3,wave\n3,0.06,3,4,\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    (recording,) = read_text(tmp_path, text)
    assert (recording.channels, recording.units, recording.rate_hz) == (("ax", "ay"), ("g", ""), 50)
    assert recording.samples.tolist() == [[0.5, 1], [-1.25, 2], [2, 3], [3, 4]]
    assert recording.gestures == (Gesture("wave", 1, 3),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("-1.25", "oops"), "line 3: column 'ax' holds 'oops'"),
        ("title\n\n" + CLEAN.replace("\n0.04,2", "\n\n0.04,inf"), "line 7: column 'ax' holds 'inf'"),
        ("ax,ay\n1 g,2\n3 g,4\n", "line 2: column 'ax' holds '1 g'"),
        (CLEAN.replace("0.04", "0.01"), "line 4: time runs backwards"),
        (CLEAN.replace("0.04", ""), "line 4: the time is missing"),
        (CLEAN.replace("3,wave", "3,wave,9"), "line 4: the row has more fields"),
        (CLEAN.replace("3,wave", "3,wave,9,9,9"), "line 4: the row has more fields"),
        (CLEAN.replace("ay", "AX"), "two columns are named 'ax'"),
        ("time,ax\n0,1\n400,1\n800,1\n", r"time \[ms\]"),
        ("ax,ay,az\n0,5,1,5,2,5\n0,6,1,5,2,5\n", "line 1: the header has 3 fields, but the rows have 6"),
        ("// 100 Hz\rAcc_X,Acc_Y\r0312,FFFFFE64 \r0313,FFFFFE66 \r", "line 3: column 'ay' holds 'FFFFFE64'"),
        ("0312,FFFFFE64\n0313,FFFFFE66\n", "line 1: column 2 holds 'FFFFFE64'"),
        ("time,ax\n", "no rows of numbers"),
        (CLEAN.replace("wave", "café").encode("latin-1"), "line 3: the text is not UTF-8"),
        ("", "is empty"),
        (b"\xff\xfe\x00\x01", "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(DataError, match=f"data.csv.*{cause}"):
        read_text(tmp_path, text)


def test_folders_name_labels_and_subjects(tmp_path):
    for name in ["one/wave/1.csv", "one/wave/2.CSV", "two/punch/1.csv", "two/background/1.csv", "two/.old/1.csv"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("ax\n1\n2\n")
    found = [(each.subject, each.label) for each in warpspot.read(tmp_path)]
    assert found == [("one", "wave"), ("one", "wave"), ("two", None), ("two", "punch")]
    found = [(each.subject, each.label) for each in warpspot.read(tmp_path / "one")]
    assert found == [(None, "wave")] * 2


def test_a_word_is_one_label_in_any_case_but_a_letter_is_not(tmp_path):
    (recording,) = read_text(tmp_path, "ax,label\n1,Wave\n1,a\n1,wave\n1,A\n1,wave\n1,1\n")
    assert [gesture.label for gesture in recording.gestures] == ["wave", "a", "wave", "A", "wave", "1"]


def test_a_file_is_read_once_and_background_wins(tmp_path):
    (recording,) = read_text(tmp_path, CLEAN, background=tmp_path)
    assert recording.gestures == ()


def test_a_subject_column_splits_the_file(tmp_path):
    text = "time,ax,subject,label\n0,1,07,a\n0.1,2,07,a\n0,3,08,a\n0.1,4,08,\n"
    assert [(each.subject, each.gestures) for each in read_text(tmp_path, text)] == [
        ("07", (Gesture("a", 0, 2),)),
        ("08", (Gesture("a", 0, 1),)),
    ]


def test_a_gap_in_time_parts_two_gestures(tmp_path):
    (recording,) = read_text(tmp_path, "time,ax,label\n0,1,a\n0.1,2,a\n9,3,a\n9.1,4,a\n")
    assert (recording.rate_hz, recording.gestures) == (10, (Gesture("a", 0, 2), Gesture("a", 2, 4)))


def test_options_fill_in_only_what_the_file_does_not_state(tmp_path):
    (recording,) = read_text(tmp_path, "ax [mg],ay,gx\n1,2,3\n", rate_hz=25, unit="G,dps")
    assert (recording.rate_hz, recording.units) == (25, ("mg", "g", "deg/s"))


def test_what_is_written_is_read_back(tmp_path):
    original = warpspot.synthetic_motion(1, gyroscope=True)
    (recording,) = read_text(tmp_path, native_csv(original))
    assert (recording.units, recording.rate_hz, recording.gestures) == (original.units, 50, original.gestures)
    assert np.allclose(recording.samples, original.samples)


def test_inspect_warns_of_clipping_and_too_few_examples(unseen, train_set):
    assert warpspot.inspect(train_set).warnings == []
    result = warpspot.inspect(replace(unseen, samples=unseen.samples.clip(-1.3, 1.3)))
    assert "ax" in result.recordings[0].clipped_channels
    assert "'flip' has only 3 examples; about ten are needed" in result.warnings


def test_a_weak_axis_that_lingers_on_a_rounded_value_is_not_clipped():
    swing = np.sin(np.linspace(0, 6, 60))
    samples = np.c_[2 * swing, (0.05 * swing).round(2), 1 + swing]
    assert warpspot.inspect(samples).recordings[0].clipped_channels == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"samples": np.empty((0, 3))}, "has no samples"),
        ({"samples": np.ones((9, 2))}, "a column and a unit for each channel"),
        ({"times": np.arange(5.0)}, "one time for each sample"),
        ({"rate_hz": 0}, "impossible rate"),
    ],
)
def test_a_recording_that_a_caller_made_is_checked(model, unseen, fields, cause):
    with pytest.raises(DataError, match=cause):
        warpspot.predict(model, replace(unseen, **fields))
