"""No command destroys what it did not make, and none leaves half a file."""

import json
import os
import resource
import stat

import pytest
import warpspot
from msgspec.structs import replace
from warpspot.errors import DataError, OutputError, ToolError
from warpspot.firmware import output

WRITERS = {
    "train": lambda path: warpspot.train("motion.csv", path, method="wlcss"),
    "save_model": lambda path: warpspot.save_model(warpspot.load_model("model.json"), path),
    "report": lambda path: warpspot.report("model.json", (), path),
    "verify": lambda path: warpspot.verify("model.json", "motion.csv", board="native", save=path),
}


@pytest.mark.parametrize("command", WRITERS)
def test_only_a_file_of_the_same_kind_is_replaced(workspace, command):
    os.mkfifo("pipe")
    with pytest.raises(OutputError, match="is a pipe or a device"):
        WRITERS[command]("pipe")
    assert stat.S_ISFIFO((workspace / "pipe").stat().st_mode)
    (workspace / "notes").write_text('Of "format": "warpspot-model", warpspot-regression and <title>warpspot: x')
    with pytest.raises(OutputError, match="exists and is not a"):
        WRITERS[command]("notes")
    with pytest.raises(OutputError, match="is no folder"):
        WRITERS[command]("notes/inside")


@pytest.mark.parametrize("command", WRITERS)
def test_a_private_file_stays_private_and_a_read_only_one_stays(workspace, command):
    WRITERS[command]("own")
    (workspace / "own").chmod(0o600)
    WRITERS[command]("own")
    assert stat.S_IMODE((workspace / "own").stat().st_mode) == 0o600
    (workspace / "own").chmod(0o444)
    with pytest.raises(OutputError, match="own is read-only"):
        WRITERS[command]("own")


def test_generating_into_the_demos_folder_keeps_its_model_and_recordings(workspace):
    files = {"model.json": (workspace / "model.json").read_bytes(), "synthetic-train.csv": b"ax\n1\n"}
    output.write_folder(workspace / "demo", files)
    for library in (False, True):
        warpspot.generate("demo/model.json", "demo", library=library)
        assert {name: (workspace / "demo" / name).read_bytes() for name in files} == files
    warpspot.generate("demo/model.json", "demo")
    output.write_folder(workspace / "demo", files | {"model.json": b"retrained"})
    assert (workspace / "demo/src/main.c").exists()


@pytest.mark.parametrize("library", [False, True])
def test_a_project_remembers_how_it_was_made(workspace, library):
    def tables():
        return next(folder.rglob("sensor_tables.h")).read_text()

    folder = warpspot.generate("model.json", sensor="adxl345", axes="-y,x,z", library=library).folder
    before, again = tables(), warpspot.generate("model.json", library=library)
    assert (again.sensor, again.axes, tables()) == ("adxl345", "-y,x,z", before)
    assert warpspot.generate("model.json", axes="x,y,z", library=library).sensor == "adxl345"
    assert tables() != before
    assert warpspot.generate("model.json", sensor="none", library=library).sensor is None


def test_flashing_again_keeps_the_sensor_and_the_axes(workspace, monkeypatch):
    def upload(folder, *arguments):
        raise InterruptedError((folder / "src/sensor_tables.h").read_text())

    monkeypatch.setattr("warpspot.api.flash.upload_project", upload)
    folder = warpspot.generate("model.json", sensor="adxl345", axes="-y,x,z").folder
    before = (folder / "src/sensor_tables.h").read_text()
    with pytest.raises(InterruptedError) as uploaded:
        warpspot.flash("model.json", port="loop://")
    assert uploaded.value.args[0] == before


def test_building_a_folder_says_that_its_model_has_changed(workspace, model):
    warpspot.generate("model.json", "project", board="native")
    assert warpspot.build("project").warnings == []
    warpspot.save_model(model.stricter(1.5), "model.json")
    assert "model.json has changed since project was generated" in warpspot.build("project").warnings[0]


@pytest.mark.parametrize("written", range(1, 5))
def test_a_generate_that_was_killed_is_simply_run_again(workspace, monkeypatch, model, templates, written):
    def write_and_die(path, content, done=iter(range(written + 1)), write=output.write_atomically):  # noqa: B008
        if next(done) == written:
            raise KeyboardInterrupt
        write(path, content)

    warpspot.generate(model, "project", board="native")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(output, "write_atomically", write_and_die)
        warpspot.generate(templates, "project")
    with pytest.raises(ToolError, match="was interrupted; generate it again"):
        warpspot.build("project")
    assert warpspot.build(replace(model, calm=9), "project").flash_bytes
    assert not (workspace / "project/src/recogniser/warpspot_arbiter.c").exists()


def test_saving_a_run_again_keeps_the_limits_that_were_edited(workspace):
    def save(**options):
        assert warpspot.verify("model.json", "motion.csv", save="run.json", **options).passed
        return json.loads((workspace / "run.json").read_text())

    fields = save(board="mega2560")
    fields["limits"] |= {"flash_bytes": 99_000, "cycles": None}
    (workspace / "run.json").write_text(json.dumps(fields))
    assert save(board="mega2560")["limits"] == fields["limits"]
    assert save(board="mega2560", max_flash=50_000)["limits"]["flash_bytes"] == 50_000
    with pytest.raises(OutputError, match="limits that were chosen for mega2560"):
        save(board="native")


@pytest.mark.parametrize(
    "damage", [lambda run: run.update(stages={}), lambda run: run["stages"].update(scores=run["stages"]["levels"])]
)
def test_a_regression_file_with_other_stages_is_refused(workspace, damage):
    WRITERS["verify"]("run.json")
    fields = json.loads((workspace / "run.json").read_text())
    damage(fields["runs"][0])
    (workspace / "run.json").write_text(json.dumps(fields))
    with pytest.raises(DataError, match="do not match the model's stages"):
        warpspot.verify("model.json", regression="run.json", board="native")


def test_a_full_disk_leaves_no_cut_recording(cli, workspace):
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))}
    assert cli("inspect", "motion.csv", "-o", "native", **full).returncode == 2
    assert list((workspace / "native").rglob("*")) == []
    assert cli("inspect", "motion.csv", "-o", "native").returncode == 0


def test_a_header_spells_its_unit_plainly(tmp_path, model):
    channels = tuple(replace(each, unit="m/s2") for each in model.sensor.channels)
    metric = replace(model, sensor=replace(model.sensor, channels=channels))
    folder = warpspot.generate(metric, tmp_path, library=True, sensor="none").folder
    assert 'counts per "m/s2"' in (folder / "src/gestures.h").read_text()


def test_platformio_is_told_to_stay_offline(tmp_path, model):
    state = warpspot.generate(model, tmp_path).folder / ".pio/core/appstate.json"
    assert json.loads(state.read_text())["settings"]["enable_telemetry"] is False
