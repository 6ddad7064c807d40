import os
import re
import shutil
import subprocess
import sys

import pytest
import warpspot
from elftools.elf.elffile import ELFFile
from msgspec.structs import replace
from samples import ROOT, random_model
from warpspot.errors import OutputError, ToolError

FORBIDDEN = re.compile(r"__aeabi_[fd]|__fp_|__\w*[sd]f\d?(si|di)?$|^_?(malloc|calloc|free|sbrk|sqrtf?|powf?|expf?)")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files if ".pio" not in path.parts}


@pytest.mark.parametrize("board", ["uno", "native"])
def test_plain_pio_run_builds_without_warnings_floats_or_a_heap(tmp_path, model, board):
    folder = warpspot.generate(model, tmp_path / "my gestures é", board=board)
    home = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    result = subprocess.run([sys.executable, "-m", "platformio", "run"], cwd=folder, env=home, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    with (folder / ".pio/build" / board / "firmware.elf").open("rb") as file:
        names = [symbol.name for symbol in ELFFile(file).get_section_by_name(".symtab").iter_symbols()]
    assert "warpspot_update" in names
    assert [name for name in names if FORBIDDEN.search(name)] == []


def test_larger_tables_take_flash_and_no_ram_on_avr(tmp_path):
    model = random_model(0, symbols=20, quantizers=1)
    quantizer = model.quantizers[0]
    doubled = replace(
        quantizer, points=quantizer.points * 2, distances=tuple(row * 2 for row in quantizer.distances) * 2
    )
    small = warpspot.build(model, tmp_path)
    large = warpspot.build(replace(model, quantizers=(doubled,)), tmp_path)
    assert large.static_ram_bytes == small.static_ram_bytes
    assert large.flash_bytes > small.flash_bytes + 20 * model.cells


def test_a_copied_project_builds_without_its_original(tmp_path, model):
    original = warpspot.build(model, tmp_path / "a", board="native")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    (tmp_path / "a/platform/builder/main.py").write_text("raise SystemExit('the original platform ran')")
    assert warpspot.build(tmp_path / "b").flash_bytes == original.flash_bytes


def test_generating_again_replaces_only_its_own_files(tmp_path, model):
    warpspot.generate(random_model(0), tmp_path / "used", board="native", name="old")
    (tmp_path / "used/notes.txt").write_text("mine")
    warpspot.generate(model, tmp_path / "used")
    assert (tmp_path / "used/notes.txt").read_text() == "mine"
    (tmp_path / "used/notes.txt").unlink()
    assert contents(tmp_path / "used") == contents(warpspot.generate(model, tmp_path / "fresh"))


def test_an_edited_file_is_never_overwritten(tmp_path, model):
    warpspot.generate(model, tmp_path)
    (tmp_path / "src/main.c").write_text("/* mine */")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=r"main\.c holds changes"):
        warpspot.generate(random_model(0), tmp_path)
    assert contents(tmp_path) == before


def test_someone_elses_project_is_left_alone(tmp_path, model):
    (tmp_path / "platformio.ini").write_text("[env:mine]")
    with pytest.raises(OutputError, match=r"platformio\.ini holds changes"):
        warpspot.generate(model, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["platformio.ini"]


def test_a_compile_error_is_shown(tmp_path, model):
    warpspot.generate(model, tmp_path, board="native")
    (tmp_path / "src/mine.c").write_text("#error not today")
    with pytest.raises(ToolError, match="not today"):
        warpspot.build(tmp_path)


def test_the_committed_example_is_what_its_model_generates(tmp_path):
    example = ROOT / "generated" / "example"
    sources = warpspot.generate(example / "wand.json", tmp_path) / "src" / "recogniser"
    for name in ("wand.c", "wand.h"):
        assert (sources / name).read_text() == (example / name).read_text()
