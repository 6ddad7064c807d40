import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import warpspot
from elftools.elf.elffile import ELFFile
from msgspec.structs import replace
from samples import ROOT, random_templates
from warpspot.errors import FitError, OutputError, ToolError
from warpspot.firmware.image import read_image
from warpspot.hardware.boards import board_names, load_board

FORBIDDEN = re.compile(r"__aeabi_[fd]|__fp_|__\w*[sd]f\d?(si|di)?$|^_?(malloc|calloc|free|sbrk|sqrtf?|powf?|expf?)")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files if ".pio" not in path.parts}


@pytest.mark.parametrize("board", board_names())
def test_plain_pio_run_builds_without_warnings_floats_or_a_heap(tmp_path, any_kind, board):
    folder = warpspot.generate(any_kind, tmp_path / "my gestures é", board=board).folder
    home = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "XDG_CACHE_HOME": str(Path.home() / ".cache")}
    result = subprocess.run([sys.executable, "-m", "platformio", "run"], cwd=folder, env=home, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    with (folder / ".pio/build" / board / "firmware.elf").open("rb") as file:
        names = [symbol.name for symbol in ELFFile(file).get_section_by_name(".symtab").iter_symbols()]
    assert f"{any_kind.c_name}_update" in names
    assert [name for name in names if FORBIDDEN.search(name)] == []


def test_larger_tables_take_flash_and_no_ram_on_avr(tmp_path):
    model = random_templates(0, symbols=20, quantizers=1)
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
    command = [sys.executable, "-m", "platformio", "run", "--project-dir", tmp_path / "b"]
    private = {"PLATFORMIO_CORE_DIR": str(tmp_path / "b/.pio/core")}
    subprocess.run(command, env=os.environ | private, capture_output=True, check=True)
    assert warpspot.build(tmp_path / "b").flash_bytes == original.flash_bytes


def test_generating_again_replaces_only_its_own_files(tmp_path, any_kind):
    warpspot.generate(random_templates(0), tmp_path / "used", board="native", name="old")
    (tmp_path / "used/notes.txt").write_text("mine")
    hook = (tmp_path / "used/src/on_gesture.c").read_text()
    (tmp_path / "used/src/on_gesture.c").write_text("my hook")
    warpspot.generate(any_kind, tmp_path / "used", board="uno", name="new")
    assert (tmp_path / "used/notes.txt").read_text() == "mine"
    assert (tmp_path / "used/src/on_gesture.c").read_text() == "my hook"
    (tmp_path / "used/notes.txt").unlink()
    (tmp_path / "used/src/on_gesture.c").write_text(hook)
    assert contents(tmp_path / "used") == contents(
        warpspot.generate(any_kind, tmp_path / "fresh", board="uno", name="new").folder
    )


def test_an_edited_file_is_never_overwritten(tmp_path, model):
    warpspot.generate(model, tmp_path)
    (tmp_path / "src/main.c").write_text("/* mine */")
    before = contents(tmp_path)
    with pytest.raises(OutputError, match=r"main\.c holds changes"):
        warpspot.generate(random_templates(0), tmp_path)
    assert contents(tmp_path) == before


def test_someone_elses_project_is_left_alone(tmp_path, model):
    (tmp_path / "platformio.ini").write_text("[env:mine]")
    with pytest.raises(OutputError, match=r"platformio\.ini holds changes"):
        warpspot.generate(model, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["platformio.ini"]


@pytest.mark.parametrize("name", ["a$b", "a`b`"])
def test_a_path_that_a_shell_would_rewrite_is_refused(tmp_path, model, name):
    with pytest.raises(OutputError, match="cannot build in a path with"):
        warpspot.generate(model, tmp_path / name)


def test_a_hook_that_fills_the_ram_is_refused(tmp_path, model):
    room = 2048 - warpspot.build(model, tmp_path).static_ram_bytes
    hook = (tmp_path / "src/on_gesture.c").read_text()
    (tmp_path / "src/on_gesture.c").write_text(
        hook.replace("(void)label;", f"static volatile char log[{room}]; log[0] = *label;")
    )
    with pytest.raises(FitError, match="128 bytes of RAM too many"):
        warpspot.build(tmp_path)


def test_a_compile_error_is_shown(tmp_path, model):
    warpspot.generate(model, tmp_path, board="native")
    (tmp_path / "src/mine.c").write_text("#error not today")
    with pytest.raises(ToolError, match="not today"):
        warpspot.build(tmp_path)


def test_a_program_for_armv7_is_refused_for_the_pi_zero(tmp_path, model):
    elf = warpspot.build(model, tmp_path, board="nucleo_f401re").elf
    with pytest.raises(ToolError, match="ARMv7E-M, but pi_zero needs ARMv6"):
        read_image(elf, load_board("pi_zero"))


def test_the_pi_program_also_builds_with_a_bare_compiler(tmp_path, model):
    warpspot.generate(model, tmp_path, board="pi_zero")
    subprocess.run("cc -O2 -o firmware src/*.c src/recogniser/*.c", shell=True, cwd=tmp_path, check=True)
    command = [tmp_path / "firmware", "--i2c", "/dev/null"]
    output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
    assert json.loads(output.splitlines()[0]) == {"model": model.hash}


def test_the_platformio_toolchain_is_taken_from_its_package(tmp_path, model):
    """A local folder stands in for the package, so that nothing is downloaded."""
    folder = warpspot.generate(model, tmp_path / "project", toolchain="platformio").folder
    wanted = json.loads((folder / "platform/platform.json").read_text())["packages"]["toolchain-atmelavr"]
    package = tmp_path / "package"
    (package / "bin").mkdir(parents=True)
    (package / "package.json").write_text(json.dumps({"name": "toolchain-atmelavr", "version": wanted["version"][1:]}))
    (package / "bin/avr-gcc").write_text(f'#!/bin/sh\ntouch {package}/used\nexec {shutil.which("avr-gcc")} "$@"\n')
    (package / "bin/avr-gcc").chmod(0o755)
    override = f"tool-scons\n  platformio/toolchain-atmelavr @ symlink://{package}\nboard"
    (folder / "platformio.ini").write_text(
        (folder / "platformio.ini").read_text().replace("tool-scons\nboard", override)
    )
    assert str(package) in (folder / "platformio.ini").read_text()
    assert warpspot.build(folder).flash_bytes > 0
    assert (package / "used").exists()


def test_the_committed_example_is_what_its_model_generates(tmp_path):
    example = ROOT / "generated" / "example"
    sources = warpspot.generate(example / "wand.json", tmp_path).folder / "src" / "recogniser"
    for name in ("wand.c", "wand.h"):
        assert (sources / name).read_text() == (example / name).read_text()
