"""Seeded fuzzing of both frame decoders, and of the firmware behind the C one, under sanitizers."""

import random
import subprocess
from pathlib import Path

import pytest
import warpspot
from warpspot.device.frames import Frame, FrameReader, encode
from warpspot.files import TEMPLATES
from warpspot.streaming.lines import LineReader

SANITIZED = ["cc", "-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def hostile_stream(seed, kinds=range(256), count=4000):
    """Sound frames of awkward sizes, among damaged ones and noise."""
    chance, pieces = random.Random(seed), []
    for sequence in range(count):
        size = chance.choice([0, 1, 5, 6, 12, 60, 249, 250, 251, 252, 253, 504, 516, 517, 900, chance.randrange(600)])
        payload = bytes(chance.choices(chance.choice([range(256), range(1, 256), [0], [0, 255]]), k=size))
        piece = bytearray(encode(Frame(chance.choice(kinds), sequence % 256, payload)))
        for _ in range(chance.choice([0, 0, 0, 0, 0, 0, 1, 5])):
            at = chance.randrange(len(piece) + 1)
            piece[at : at + chance.randrange(3)] = chance.randbytes(chance.randrange(3))
        pieces.append(piece)
    return b"".join(pieces)


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    program, application = tmp_path_factory.mktemp("echo") / "echo", TEMPLATES / "application"
    sources = [Path(__file__).parent / "echo_frames.c", application / "frame.c"]
    subprocess.run([*SANITIZED, f"-I{application}", *sources, "-o", program], check=True)
    return program


@pytest.mark.parametrize("seed", range(5))
def test_both_decoders_accept_the_same_frames(echo, seed):
    stream = hostile_stream(seed)
    accepted = [frame for frame in FrameReader().feed(stream) if len(frame.payload) <= 516]
    echoed = FrameReader()
    assert echoed.feed(subprocess.run(echo, input=stream, capture_output=True, check=True).stdout) == accepted
    assert echoed.damaged == 0
    assert 2000 < len(accepted) < 3500


def test_no_request_harms_the_firmware(tmp_path, model):
    sources = warpspot.generate(model, tmp_path, board="native", sensor="mpu6050").folder.rglob("src/**/*.c")
    subprocess.run([*SANITIZED, *sources, "-o", tmp_path / "firmware"], check=True)
    stream = hostile_stream(0, kinds=[0, 1, 2, 3, 3, 4, 4, 4, 4, 5, 6, 7, 8, 0x84], count=20_000)
    result = subprocess.run([tmp_path / "firmware", "--i2c", "/dev/null"], input=stream, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert {frame.kind for frame in FrameReader().feed(result.stdout)} >= {
        0x81,
        0x82,
        0x83,
        0x84,
        0x85,
        0x86,
        0x87,
        0xFF,
    }


@pytest.mark.parametrize("reader", [FrameReader(), LineReader()])
def test_endless_noise_takes_no_memory(reader):
    for _ in range(200):
        assert reader.feed(b"\xa5" * 10_000) == []
    assert len(reader._unfinished) <= 4096
