"""The example sketch, compiled against Debian's Arduino core and run on simavr."""

import json
import subprocess
from pathlib import Path

import pytest
import warpspot
from platformio.package.manifest.schema import ManifestSchema
from warpspot.device.emulators.registry import choose_emulator
from warpspot.device.emulators.sensor_playback import sensor_playback
from warpspot.device.ports import open_port
from warpspot.hardware.boards import load_board
from warpspot.hardware.sensors import load_sensor, wire
from warpspot.model.contract import conform

ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
CORE_FOLDERS = [ARDUINO / name for name in ("cores/arduino", "libraries/Wire/src", "variants/standard")]
FLAGS = "-mmcu=atmega328p -Os -ffunction-sections -fdata-sections -DF_CPU=16000000L -DARDUINO=10807 -DARDUINO_ARCH_AVR"


def compile_file(source, folder, *flags):
    language = {".c": ["-std=gnu11"], ".S": []}.get(source.suffix, ["-xc++", "-std=gnu++11", "-fno-exceptions"])
    includes = [f"-I{each}" for each in CORE_FOLDERS]
    output = folder / f"{source.name}.o"
    command = ["avr-gcc", *FLAGS.split(), "-DDECIMAL_DIG=9", *language, *includes, *flags, "-c", source, "-o", output]
    subprocess.run(command, check=True)
    return output


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    folder = tmp_path_factory.mktemp("core")
    sources = [path for each in CORE_FOLDERS for path in each.rglob("*") if path.suffix in (".c", ".cpp", ".S")]
    subprocess.run(
        ["avr-ar", "rcs", folder / "core.a", *(compile_file(each, folder, "-w") for each in sources)], check=True
    )
    return folder / "core.a"


def compile_sketch(library, core):
    strict = ["-Wall", "-Wextra", "-Werror", f"-I{library / 'src'}"]
    objects = [compile_file(each, library, *strict) for each in library.rglob("*.c")]
    objects.append(compile_file(library / "examples/Spot/Spot.ino", library, *strict, "-include", "Arduino.h"))
    subprocess.run(["avr-gcc", *FLAGS.split(), "-Wl,--gc-sections", *objects, core, "-o", library / "elf"], check=True)
    return library / "elf"


def next_label(port):
    port.timeout = 30
    return (
        next(line for line in iter(port.readline, None) if b"sensor" not in line and line != b"\r\n").decode().strip()
    )


@pytest.mark.parametrize("sensor", ["mpu6050", "none"])
def test_the_sketch_prints_the_gestures(tmp_path, core, model, unseen, sensor):
    elf = compile_sketch(warpspot.generate(model, tmp_path, library=True, sensor=sensor).folder, core)
    counts = conform(unseen.cut(0, unseen.gestures[2].start), model.sensor)[0].counts
    board = load_board("uno")
    with choose_emulator(board).run(elf, board) as emulated, open_port(emulated.port) as port:
        if sensor == "none":
            pause = b" " * 200  # about one period on the line, which a step of the network needs
            port.write(b"\n" * 200 + b"".join(b"%d,%d,%d\n" % tuple(row) + pause for row in counts))
        else:
            port.timeout = 30
            port.readline()
            emulated.play(sensor_playback(wire(load_sensor(sensor), model.sensor), counts))
        assert [next_label(port), next_label(port)] == [gesture.label for gesture in unseen.gestures[:2]]


def test_the_manifests_have_what_arduino_and_platformio_require(tmp_path, model):
    folder = warpspot.generate(model, tmp_path, library=True, name="wand").folder
    assert ManifestSchema().load_manifest(json.loads((folder / "library.json").read_text()))["name"] == "wand"
    keys = {line.split("=")[0] for line in (folder / "library.properties").read_text().splitlines()}
    assert keys >= {"name", "version", "author", "maintainer", "sentence", "paragraph", "url"}
