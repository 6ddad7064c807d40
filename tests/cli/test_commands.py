import json
import subprocess
import sys
from pathlib import Path

import pytest
import warpspot
from samples import random_templates


def answer(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_path_from_a_recording_to_verified_firmware(cli, unseen):
    (recording,) = answer(cli("inspect", "motion.csv", "--json"))["recordings"]
    assert recording.items() >= {"path": "motion.csv", "samples": len(unseen), "rate_hz": 50, "label": None}.items()
    assert recording["channels"] == ["ax", "ay", "az"]

    trained = answer(
        cli("train", "motion.csv", "-o", "wand.json", "--method", "wlcss", "--channels", "ax,AZ", "--json")
    )
    assert trained["channels"] == ["ax", "az"]

    events = answer(cli("predict", "wand.json", "motion.csv", "--json"))["recordings"][0]["events"]
    assert (
        [event["label"] for event in events]
        == [event.label for event in warpspot.predict("wand.json", unseen).recordings[0].events]
        != []
    )
    assert all(event["start"] < event["end"] <= event["reported"] for event in events)

    verified = answer(cli("verify", "wand.json", "motion.csv", "--board", "uno", "--json"))
    assert (verified["samples"], verified["events"], verified["mismatches"]) == (len(unseen), len(events), 0)
    assert Path(verified["elf"]).is_relative_to(Path("generated/wand-uno-check").resolve())
    assert verified["cycles_per_sample"].keys() == {"mean", "max"}
    assert verified["flash_bytes"] > verified["ram_bytes"] > 0


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("demo", "synthetic"),
        ("doctor", "avr-gcc"),
        ("inspect motion.csv", "1 at 50 Hz: ax [g], ay [g], az [g]"),
        ("train motion.csv -o model.json", "Estimated for uno"),
        ("evaluate motion.csv --model model.json", "Event F1 1.000"),
        ("predict model.json motion.csv", "12 events"),
        ("generate model.json", "generated/model-uno"),
        ("generate model.json --library --sensor adxl345", "with a driver for the adxl345"),
        ("verify model.json motion.csv --board nucleo_f401re", "instructions"),
        ("build model.json --board native", "firmware.elf"),
    ],
)
def test_each_command_reports_in_words(cli, command, text):
    result = cli(*command.split())
    assert result.returncode == 0, result.stderr
    assert text in result.stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train absent.csv -o model.json", "absent.csv: no such file"),
        ("train text.csv -o model.json", "text.csv, line 3: column 'ax' holds 'oops'"),
        ("train lone.csv -o model.json", "only one example of 'wave'"),
        ("train motion.csv -o model.json --channels ax,gx", "no channel 'gx'; it has ax, ay, az"),
        ("train motion.csv -o motion.csv", "motion.csv exists and is not a model"),
        ("train motion.csv -o motion.csv/model.json", "motion.csv"),
        ("predict cut.json motion.csv", "cut.json is damaged"),
        ("generate model.json --board due", "unknown board 'due'; choose one of"),
        ("generate model.json --sensor bmi270", "unknown sensor 'bmi270'; choose one of adxl345, mpu6050"),
        ("generate model.json --axes x,x,z", "--axes takes x, y and z once each"),
        ("flash model.json --board native", "native cannot be flashed"),
        ("flash model.json --board pi_zero", "give --port user@host"),
        ("verify model.json motion.csv --emulator renode", "uno does not run on 'renode'; choose simavr"),
        ("generate large.json", "bytes of RAM too many"),
        ("build model.json", "avr-gcc was not found; install it with: sudo apt-get install gcc-avr"),
    ],
)
def test_bad_input_gives_one_message_and_damages_nothing(cli, workspace, command, cause):
    (workspace / "text.csv").write_text("time,ax\n0,1\n0.1,oops\n")
    (workspace / "lone.csv").write_text("time,ax,label\n0,1,wave\n0.1,2,wave\n")
    (workspace / "cut.json").write_bytes((workspace / "model.json").read_bytes()[:300])
    warpspot.save_model(random_templates(0, spotters=12, cells=100), "large.json")
    before = {path: path.read_bytes() for path in workspace.iterdir()}
    result = cli(*command.split(), env={"PATH": ""} if "not found" in cause else None)
    [error] = [line for line in result.stderr.splitlines() if not line.startswith("warning: ")]
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in error
    assert {path: path.read_bytes() for path in workspace.iterdir()} == before


def test_doctor_gives_the_line_that_installs_a_missing_tool(cli):
    result = cli("doctor", env={"PATH": ""})
    assert result.returncode == 0
    assert "missing: sudo apt-get install gcc-avr avr-libc" in result.stdout


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "warpspot", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "verify" in result.stdout
    assert not {"numpy", "rich", "jinja2"} & {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
