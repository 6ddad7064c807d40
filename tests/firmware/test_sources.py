import subprocess
from pathlib import Path

import pytest
from samples import random_classifier, random_counts, random_detector, random_templates
from warpspot.errors import OutputError
from warpspot.firmware.sources import c_name, recogniser_files
from warpspot.model.execution import run

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Werror", "-pedantic", "-O2"]
AWKWARD = ('*/ "é', "??/", "a\\", "%s {{ x }} /*", "a b", "A-B", "7")
MODELS = {"first": random_templates(1, labels=AWKWARD, spotters=7), "second": random_templates(2)}


@pytest.fixture
def folder(tmp_path):
    for name, model in MODELS.items():
        for path, content in recogniser_files(model, name).items():
            (tmp_path / path).write_bytes(content)
    (tmp_path / "main.c").write_bytes((Path(__file__).parent / "two_models.c").read_bytes())
    return tmp_path


def compile_all(folder, *command):
    sources = sorted(path.name for path in folder.glob("*.c"))
    return subprocess.run([*command, *STRICT, *sources, "-o", "program"], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("command", [("cc", "-std=c99"), ("c++", "-xc++", "-std=c++11")])
def test_two_models_share_a_program_and_labels_stay_text(folder, command):
    assert compile_all(folder, *command).stderr == ""
    counts = random_counts(1, 3000)
    output = subprocess.run(folder / "program", input=counts.tobytes(), capture_output=True, check=True).stdout
    for name, model in MODELS.items():
        expected = [f"{name}|{event.label}|{event.start}|{event.end}" for event in run(model, counts).events]
        assert [line for line in output.decode().splitlines() if line.startswith(name)] == expected != []


@pytest.mark.parametrize("command", [("avr-gcc", "-std=c99"), ("avr-g++", "-xc++", "-std=c++11")])
def test_it_compiles_without_warnings_for_avr(folder, command):
    assert compile_all(folder, *command, "-mmcu=atmega328p").stderr == ""


@pytest.mark.parametrize(
    "command",
    [("cc", "-std=c99"), ("c++", "-xc++"), ("avr-gcc", "-std=c99", "-mmcu=atmega328p"), ("arm-none-eabi-gcc",)],
)
@pytest.mark.parametrize("kind", ["detector", "network", "linear", "bayes", "forest"])
def test_every_kind_of_model_compiles_without_warnings(tmp_path, command, kind):
    model = random_detector(1) if kind == "detector" else random_classifier(1, kind)
    for path, content in recogniser_files(model, "own").items():
        (tmp_path / path).write_bytes(content)
    sources = [path.name for path in tmp_path.glob("*.c")]
    assert subprocess.run([*command, *STRICT, "-c", *sources], cwd=tmp_path, capture_output=True).stderr.decode() == ""


def test_tables_beyond_the_reach_of_avr_do_not_compile_for_it(folder):
    for path, content in recogniser_files(random_templates(0, spotters=6, cells=100, symbols=200), "second").items():
        (folder / path).write_bytes(content)
    assert compile_all(folder, "cc").stderr == ""
    assert "only 64 KiB of tables" in compile_all(folder, "avr-gcc", "-std=c99", "-mmcu=atmega2560").stderr


def test_a_cpp_program_links_with_the_c_runtime(folder):
    subprocess.run(["c++", "-xc++", "-c", "main.c"], cwd=folder, check=True)
    (folder / "main.c").unlink()
    assert compile_all(folder, "cc", "main.o").stderr == ""


def test_a_model_does_not_compile_with_another_runtime(folder):
    header = folder / "warpspot.h"
    header.write_text(header.read_text().replace("RUNTIME_VERSION 2", "RUNTIME_VERSION 0"))
    assert "another version of the warpspot runtime" in compile_all(folder, "cc").stderr


@pytest.mark.parametrize(
    ("stem", "name"), [("My Wand-2", "my_wand_2"), ("frame", "gestures"), ("1st", "gestures"), ("é", "gestures")]
)
def test_the_model_file_names_the_c(stem, name):
    assert c_name(None, stem) == name


@pytest.mark.parametrize("name", ["a;b", "warpspot", "../x", "hal"])
def test_an_unusable_name_is_refused(name):
    with pytest.raises(OutputError, match="cannot name the model"):
        c_name(name, "model")
