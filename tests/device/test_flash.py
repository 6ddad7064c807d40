import asyncio
import gc
import os
import shutil
import socket
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace

import asyncssh
import pytest
import warpspot
from samples import random_templates
from warpspot.device import ports
from warpspot.device.emulators import qemu, simavr
from warpspot.device.emulators.setup import Setup
from warpspot.device.process import on_terminal
from warpspot.errors import DeviceError, SensorError, ToolError
from warpspot.hardware.boards import load_board
from warpspot.pytest_plugin import Device

BOOTLOADERS = Path("/usr/share/arduino/hardware/arduino/avr/bootloaders")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def bootloader(board, folder):
    if board == "mega2560":
        return BOOTLOADERS / "stk500v2/stk500boot_v2_mega2560.hex"
    # Debian's own build of Optiboot runs past the end of flash.
    flags = (
        "-Os -mmcu=atmega328p -DF_CPU=16000000L -DBAUD_RATE=115200 -DLED_START_FLASHES=0 -fno-inline-small-functions "
        "-fno-split-wide-types -mrelax -nostartfiles -nostdlib "
        "-Wl,--section-start=.text=0x7e00,--section-start=.version=0x7ffe"
    )
    subprocess.run(["avr-gcc", *flags.split(), BOOTLOADERS / "optiboot/optiboot.c", "-o", folder / "boot"], check=True)
    subprocess.run(["avr-objcopy", "-j", ".text", "-O", "ihex", folder / "boot", folder / "boot.hex"], check=True)
    return folder / "boot.hex"


@pytest.mark.parametrize("board", ["uno", "mega2560"])
def test_avrdude_uploads_through_the_bootloader(tmp_path, model, unseen, board):
    setup = Setup(bootloader(board, tmp_path), load_board(board), tmp_path, real_time=True)
    with simavr.start(setup) as port:
        result = warpspot.flash(model, tmp_path / "Ann's (new) project; é", board=board, port=port)
        assert result.model_hash == model.hash
        assert "sensor as: missing" in result.warnings[0]
        assert warpspot.verify(model, unseen.cut(0, 300), board=board, port=port, elf=result.elf).passed


def test_the_plugin_flashes_a_board_on_a_port_and_tests_it(tmp_path, model, unseen):
    with simavr.start(Setup(bootloader("uno", tmp_path), load_board("uno"), tmp_path, real_time=True)) as port:
        events = Device("uno", None, port, tmp_path).spot(model, unseen.cut(0, unseen.gestures[1].start))
    assert [event.label for event in events] == [unseen.gestures[0].label]


def test_capture_firmware_needs_no_model(cli, tmp_path):
    with simavr.start(Setup(bootloader("uno", tmp_path), load_board("uno"), tmp_path, real_time=True)) as port:
        result = cli("flash", "--port", port, "--sensor", "adxl345", "--rate", 100)
    assert warpspot.capture(sensor="adxl345", rate_hz=100).hash in result.stdout


def test_gdb_uploads_into_an_emulated_cortex_m4(tmp_path, model):
    address = f"127.0.0.1:{free_port()}"
    with on_terminal([*qemu.system_command(), "-S", "-gdb", f"tcp:{address}"]) as port:
        assert warpspot.flash(model, tmp_path, board="nucleo_f401re", port=port, gdb=address).model_hash == model.hash


@pytest.mark.parametrize("board", ["nucleo_f401re", "disco_f407vg"])
def test_openocd_accepts_the_boards_configuration(board):
    command = ["openocd", *load_board(board).upload_arguments, "-c", "echo [target names]", "-c", "shutdown"]
    assert "stm32f4x.cpu" in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_a_failed_upload_is_quoted(tmp_path, model, monkeypatch):
    script(tmp_path / "openocd", 'echo "open failed: $*"; exit 1')
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(ToolError, match=r"(?s)upload of .* failed.*open failed: -f board/st_nucleo_f4.cfg -c program"):
        warpspot.flash(model, tmp_path / "project", board="nucleo_f401re", port="loop://")


def test_a_model_that_the_sensor_cannot_feed_is_not_flashed(tmp_path):
    with pytest.raises(SensorError, match=r"'c0' has no known unit.*`sensor=.none.`"):
        warpspot.flash(random_templates(0), tmp_path / "project", port="loop://")
    assert not (tmp_path / "project").exists()


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """The home folder behind an ssh server on loopback, where systemctl only keeps a log."""
    home, remote, local = tmp_path / "home", tmp_path / "remote", tmp_path / "local"
    for folder in (home, remote, local):
        folder.mkdir()
    for name in ("systemctl", "loginctl"):
        script(remote / name, f'echo {name} "$@" >>log')
    key = asyncssh.generate_private_key("ssh-ed25519")
    key.write_private_key(tmp_path / "key")
    (tmp_path / "key").chmod(0o600)
    known = f"-o UserKnownHostsFile={tmp_path}/known -o StrictHostKeyChecking=accept-new"
    script(local / "ssh", f'exec {shutil.which("ssh")} -F none -i {tmp_path}/key -o BatchMode=yes {known} "$@"')
    monkeypatch.setenv("PATH", f"{local}:{os.environ['PATH']}")

    async def shell(session):
        command = session.command
        if command.startswith(".local/"):
            command = f"exec qemu-arm -cpu arm1176 {command} --i2c /dev/null"
        variables = {"HOME": str(home), "PATH": f"{remote}:{os.environ['PATH']}"}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        program = await asyncio.create_subprocess_shell(command, cwd=home, env=variables, **pipes)
        await session.redirect(stdin=program.stdin, stdout=program.stdout, stderr=program.stderr, send_eof=False)
        session.exit(await program.wait())

    async def listen():
        allowed = asyncssh.import_authorized_keys(key.export_public_key().decode())
        return await asyncssh.listen(
            "127.0.0.1", 0, server_host_keys=[key], authorized_client_keys=allowed, process_factory=shell, encoding=None
        )

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield home, f"pi@127.0.0.1:{server.get_port()}"
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    server.close()
    loop.run_until_complete(asyncio.sleep(0.2))  # lets the sessions end
    loop.close()
    gc.collect()  # or asyncssh's leftovers would be blamed on a later test


def test_the_pi_gets_its_program_and_a_service_over_ssh(tmp_path, model, unseen, pi):
    home, destination = pi
    result = warpspot.flash(model, tmp_path / "project", board="pi_zero", port=destination)
    assert result.model_hash == model.hash
    assert (home / ".local/bin/warpspot-firmware").read_bytes() == result.elf.read_bytes()
    assert "warpspot-firmware --json" in (home / ".config/systemd/user/warpspot.service").read_text()
    assert "systemctl --user restart warpspot.service" in (home / "log").read_text()
    assert warpspot.verify(model, unseen, board="pi_zero", port=result.port, elf=result.elf).passed


def usb(name, usb_id="2341:0043", serial_number="A"):
    vid, pid = (int(half, 16) for half in usb_id.split(":"))
    return SimpleNamespace(device=name, vid=vid, pid=pid, serial_number=serial_number, location="1-1")


def test_the_port_is_found_by_its_usb_id_and_again_under_a_new_name(monkeypatch):
    other = usb("other", "046D:C52B")
    listings = iter([[other, usb("old")], [other], [usb("old", serial_number="B"), usb("new")]])
    monkeypatch.setattr(ports, "comports", lambda: next(listings))
    port = ports.find_port(load_board("uno"), None)
    assert (port.name, port.current_name()) == ("old", "new")


@pytest.mark.parametrize(("names", "cause"), [("", "no USB port looks like"), ("ab", "a and b each look like")])
def test_the_port_is_never_guessed(monkeypatch, names, cause):
    monkeypatch.setattr(ports, "comports", lambda: [usb(name) for name in names])
    with pytest.raises(DeviceError, match=f"{cause} the Arduino Uno; name it with `port`"):
        ports.find_port(load_board("uno"), None)
