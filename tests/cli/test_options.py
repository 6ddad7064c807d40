"""Every option has an effect, or the user is told that it has none."""

import json
import sys

import pytest
import warpspot
from msgspec.structs import replace
from warpspot.cli.commands import with_flags
from warpspot.cli.main import app
from warpspot.errors import WarpspotError


def run(command, monkeypatch):
    """In this process, which is quick. Gives the error as the terminal would show it."""
    monkeypatch.setattr(sys, "argv", ["warpspot", *command.split()])
    with pytest.raises(WarpspotError) as failure:
        app(standalone_mode=False)
    return with_flags(str(failure.value))


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        *((f"evaluate motion.csv --model model.json {own}", own.split()[0]) for own in [
            "--mode nonsense", "--channels zz", "--method mofsd", "--folds 3", "--board uno", "--seed 0", "--jobs 1",
            "--false-alarms 0", "--max-delay 1", "--criterion ur-caim", "--paper", "--task spot",
        ]),
        ("evaluate motion.csv --task classify --mode user-independent --folds 3", "--folds"),
        ("train motion.csv -o new.json --method wlcss --max-delay 1", "--max-delay"),
        ("train motion.csv -o new.json --task classify --false-alarms 2", "--false-alarms"),
        ("train motion.csv -o new.json --criterion ur-caim", "--criterion"),
        ("train motion.csv -o new.json --jobs 2 --scheduler nowhere", "--jobs"),
        ("generate model.json --library --toolchain system", "--toolchain"),
        ("generate model.json --sensor none --axes y,x,z", "--axes"),
        ("flash model.json --rate 50", "--rate"),
        ("verify model.json motion.csv --elf firmware.elf -o folder", "--output"),
        ("verify model.json motion.csv --port loop:// --emulator simavr", "--emulator"),
        ("verify model.json --regression run.json --unit g", "--unit"),
        ("report model.json --rate 50", "--rate"),
        ("live model.json --port loop:// --fast", "--fast"),
        ("live model.json --play motion.csv --baud 9600", "--baud"),
        ("live model.json --play motion.csv --button", "--button"),
        ("record -o data --seconds 3 --count 3", "--count"),
    ],
)  # fmt: skip
def test_an_option_without_effect_is_refused_by_its_flag(workspace, monkeypatch, command, unused):
    assert run(command, monkeypatch).startswith(f"{unused} would have no effect")


def test_a_project_is_built_as_it_stands(workspace, monkeypatch):
    warpspot.generate("model.json", "project", board="native")
    assert run("build project --sensor adxl345", monkeypatch).startswith("--sensor would have no effect on project")
    assert warpspot.build("project", board="native").flash_bytes


@pytest.mark.parametrize("twice", ["--model model.json --model other.json", "--unit g --unit mg"])
def test_a_second_value_does_not_replace_the_first(cli, twice):
    result = cli("evaluate", "motion.csv", *twice.split())
    assert result.returncode == 2
    assert f"{twice.split()[0]} was given" in result.stderr


def test_python_hears_of_its_argument_and_the_terminal_of_its_flag(workspace, cli):
    (workspace / "untimed.csv").write_text("ax,label\n" + "1,a\n2,a\n3,\n" * 9)
    with pytest.raises(WarpspotError, match=r"give its sample rate with `rate_hz`$"):
        warpspot.train("untimed.csv")
    assert cli("train", "untimed.csv", "-o", "new.json").stderr.endswith("give its sample rate with --rate\n")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ('`sensor="none"` and `max_delay_s`', "--sensor none and --max-delay"),
        ('as in `unit={"": "g", "FOLDER": "mg"}`', "as in --unit g --unit FOLDER=mg"),
        ("the label '`wave`', and `warpspot flash`", "the label '`wave`', and `warpspot flash`"),
    ],
)
def test_only_arguments_become_flags(message, shown):
    assert with_flags(message) == shown


@pytest.mark.parametrize("function", [warpspot.train, warpspot.evaluate, warpspot.generate, warpspot.live])
def test_a_misspelt_keyword_is_an_error(workspace, function):
    with pytest.raises(TypeError, match="'bord'"):
        function("model.json", bord="uno")


def test_commands_default_to_the_models_own_board(workspace, cli, model):
    warpspot.save_model(replace(model, training=replace(model.training, board="nucleo_f401re")), "own.json")
    assert "generated/own-nucleo_f401re" in cli("generate", "own.json").stdout
    assert warpspot.build("own.json").elf.parent.name == "nucleo_f401re"
    assert warpspot.verify("own.json", "motion.csv").board == "nucleo_f401re"
    with pytest.raises(WarpspotError, match=r"no USB port looks like the .*Nucleo"):
        warpspot.flash("own.json")


@pytest.mark.parametrize(
    "command",
    [
        "inspect",
        "predict model.json",
        "evaluate --model model.json",
        "report model.json",
        "train -o new.json --method wlcss",
    ],
)
def test_a_warning_about_a_file_is_shown_once_and_is_in_the_json(workspace, cli, command):
    (workspace / "data").mkdir()
    (workspace / "motion.csv").rename(workspace / "data/motion.csv")
    (workspace / "data/more.xlsx").write_text("a workbook")
    result = cli(*command.split(), "data", "--rate", 70, "--json")
    warnings = json.loads(result.stdout)["warnings"]
    assert "more.xlsx was passed over" in warnings[0]
    assert warnings[1].startswith("--rate has no effect")
    assert result.stderr.splitlines() == [f"warning: {each}" for each in warnings]
