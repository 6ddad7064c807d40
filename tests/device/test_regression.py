import json
import subprocess
import sys

import pytest
import warpspot
from fake_board import NoisyCable
from msgspec.structs import replace
from samples import ROOT
from warpspot.device import link
from warpspot.device.process import on_terminal
from warpspot.errors import DataError, OutputError
from warpspot.model.contract import conform
from warpspot.model.execution import run


@pytest.fixture(scope="module")
def saved(tmp_path_factory, templates, unseen):
    folder = tmp_path_factory.mktemp("saved")
    assert warpspot.verify(templates, unseen, folder / "project", save=folder / "run.json").passed
    return folder / "run.json"


def edited(path, folder, change):
    fields = json.loads(path.read_text())
    change(fields)
    (folder / "edited.json").write_text(json.dumps(fields))
    return folder / "edited.json"


def test_a_saved_run_passes_through_the_plugin(warpspot_device, templates, unseen, saved):
    assert warpspot_device.verify(templates, regression=saved).samples == len(unseen)
    assert [each.label for each in warpspot_device.spot(templates, unseen)] == [each.label for each in unseen.gestures]


@pytest.mark.parametrize("board", ["nucleo_f401re", "native"])
def test_it_replays_on_other_boards(cli, templates, saved, board):
    warpspot.save_model(templates, "model.json")
    result = cli("verify", "model.json", "--regression", saved, "--board", board)
    assert result.returncode == 0
    assert "12 events, 0 mismatches" in result.stdout


def test_a_changed_stage_is_named_with_its_first_sample(tmp_path, templates, unseen, saved):
    other = replace(templates, spotters=(replace(templates.spotters[0], penalty=79), *templates.spotters[1:]))
    forged = edited(saved, tmp_path, lambda fields: fields.update(model_hash=other.hash))
    first = warpspot.verify(other, (), tmp_path / "project", regression=forged, board="native").first_mismatch
    counts = conform(unseen, templates.sensor)[0].counts
    step = (run(templates, counts).stages["scores"] != run(other, counts).stages["scores"]).any(axis=1).argmax()
    assert (first.sample, first.stage, first.path) == (step, "score of 'circle'", "synthetic")


def test_a_retrained_model_must_keep_the_events_only(warpspot_device, templates, unseen, saved):
    same_answers = replace(
        templates, spotters=tuple(replace(each, threshold=each.threshold + 1) for each in templates.spotters)
    )
    assert warpspot_device.verify(same_answers, regression=saved).mismatches == 0
    deaf = replace(templates, spotters=(replace(templates.spotters[0], threshold=30_000), *templates.spotters[1:]))
    with pytest.raises(pytest.fail.Exception, match=r"in the event:\s+expected 'circle' from"):
        warpspot_device.verify(deaf, regression=saved)


@pytest.mark.parametrize("limit", ["flash_bytes", "ram_bytes", "cycles"])
def test_a_cost_past_its_limit_fails(warpspot_device, tmp_path, templates, saved, limit):
    tight = edited(saved, tmp_path, lambda fields: fields["limits"].update({limit: fields["measured"][limit] - 100}))
    result = warpspot.verify(templates, (), tmp_path / "project", regression=tight)
    assert not result.passed
    assert result.mismatches == 0
    assert len(result.excesses) == 1
    assert limit.split("_")[0] in result.excesses[0].lower()


def test_a_run_that_fails_is_not_saved(cli, workspace):
    result = cli("verify", "model.json", "motion.csv", "--max-flash", 1000, "--save", "run.json")
    assert result.returncode == 1
    assert "bytes of flash too many" in result.stdout
    assert not (workspace / "run.json").exists()
    with pytest.raises(OutputError, match="not a regression file"):
        warpspot.verify("model.json", "motion.csv", save="model.json")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda fields: fields.update(version=2), "newer format version 2"),
        (lambda fields: fields["runs"][0]["counts"].update(data="AAAA"), "damaged"),
        (lambda fields: fields["runs"][0]["stages"]["scores"].update(rows=5), "damaged"),
        (lambda fields: fields["runs"][0]["stages"]["scores"].update(rows=10**12), "damaged"),
        (lambda fields: fields.update(runs=[]), "damaged"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, templates, saved, damage, cause):
    with pytest.raises(DataError, match=cause):
        warpspot.verify(templates, regression=edited(saved, tmp_path, damage))


@pytest.mark.parametrize("faults", [{"drop": 2e-4}, {"flip": 2e-4}, {"repeat": 2e-4}, {"reboot_at": 10}])
def test_line_noise_or_a_reboot_never_shows_as_a_mismatch(tmp_path, monkeypatch, model, unseen, faults):
    monkeypatch.setattr(link, "_RETRY_S", 0.02)
    elf = warpspot.build(model, tmp_path, board="native").elf
    with NoisyCable(tmp_path / "tty", lambda: on_terminal([str(elf)]), **faults):
        result = warpspot.verify(model, unseen, board="native", port=str(tmp_path / "tty"), elf=elf)
    assert (result.mismatches, result.events) == (0, 12)


def test_the_example_runs_on_the_board_that_the_options_choose(tmp_path):
    example = ROOT / "examples/hardware_in_the_loop"
    command = [sys.executable, "-m", "pytest", example, "--warpspot-board=nucleo_f401re", f"--basetemp={tmp_path}/run"]
    assert "2 passed" in subprocess.run(command, capture_output=True, text=True).stdout
    assert list(tmp_path.glob("run/warpspot0/*/.pio/build/nucleo_f401re/firmware.elf"))
