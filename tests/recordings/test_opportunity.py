import numpy as np
import pytest
import warpspot
from samples import shared_data, train_templates
from warpspot.errors import DataError
from warpspot.recordings.importing.formats.opportunity import PAPER_CHANNELS


def write_drill(path):
    """Synthetic motion in the official layout. Only the right lower arm's accelerometer, columns 64 to 66, moves."""
    motion = warpspot.synthetic_motion(10, labels=["flip", "punch"], rate_hz=30)
    table = np.random.default_rng(0).integers(-3, 4, (len(motion), 250)).astype(float)
    table[:, 0], table[:, 63:66], table[:, 243:] = np.arange(len(motion)) * 100 // 3, 1000 * motion.samples, 0
    table[:, 34], table[200:260, 40] = np.nan, np.nan
    for label, start, end in motion.gestures:
        table[start:end, 249] = {"flip": 406516, "punch": 405506}[label]
    path.write_text(
        "".join(" ".join("NaN" if np.isnan(each) else f"{each:.0f}" for each in row) + "\n" for row in table)
    )
    return motion


def test_channels_and_gestures_are_found_by_name(tmp_path):
    motion = write_drill(tmp_path / "S2-Drill.dat")
    [drill] = warpspot.read(tmp_path)
    assert (drill.subject, drill.rate_hz, len(drill.channels), len(set(PAPER_CHANNELS) & set(drill.channels))) == (
        "S2",
        30,
        133,
        51,
    )
    assert [each[1:] for each in drill.gestures] == [each[1:] for each in motion.gestures]
    model = train_templates(drill, channels=["rla_a*"])
    assert (model.labels, [each.name for each in model.sensor.channels]) == (
        ("open door 1", "toggle switch"),
        ["rla_ax", "rla_ay", "rla_az"],
    )
    assert warpspot.evaluate(drill, model=model).event_f1 > 0.9
    with pytest.raises(DataError, match=r"S2-Drill\.dat has no row .* 'rh_ax'"):
        train_templates(drill, channels=["rla_a*", "rh_a*"])


def test_the_names_agree_with_the_official_column_list():
    [drill] = warpspot.read(shared_data("opportunity/S1-Drill.head.dat"))
    official = [
        line
        for line in shared_data("opportunity/column_names.txt").read_text().splitlines()
        if line.startswith("Column")
    ]
    assert len(drill) == 901
    assert drill.gestures == ()
    assert np.isnan(drill.samples).any()
    for name, unit, line in zip(drill.channels, drill.units, official[1:], strict=False):
        _, _, _, place, axis = line.partition(";")[0].lower().split()
        assert (name[0], name[-1], unit == "mg") == (place[0], axis[-1], line.endswith("milli g"))


def test_the_papers_table_is_printed_for_drill_runs(workspace, cli):
    write_drill(workspace / "S2-Drill.dat")
    lines = cli("reproduce", "spotting", ".", "--evaluations", 210, "--jobs", 1).stdout.splitlines()
    assert [line.split()[:2] + line.split()[3:4] for line in lines[2:]] == [
        ["S2", "ameva", "(0.82)"],
        ["S2", "ur-caim", "(0.89)"],
    ]
