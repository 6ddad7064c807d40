import pytest
import warpspot
from hypothesis import given
from hypothesis import strategies as st
from samples import random_templates
from warpspot.device.frames import Frame, FrameReader, encode
from warpspot.device.link import Kind
from warpspot.device.ports import connect
from warpspot.device.process import on_terminal
from warpspot.errors import DeviceError

MODEL = random_templates(1)
frames = st.builds(Frame, st.integers(0, 255), st.integers(0, 255), st.binary(max_size=600))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return [str(warpspot.build(MODEL, tmp_path_factory.mktemp("native"), board="native").elf)]


@given(st.lists(frames, max_size=5), st.binary(max_size=20), st.integers(1, 50))
def test_frames_survive_noise_before_them_and_any_chunking(sent, noise, size):
    wire, decoder = noise + b"\0" + b"".join(map(encode, sent)), FrameReader()
    assert [frame for at in range(0, len(wire), size) for frame in decoder.feed(wire[at : at + size])] == sent


@given(frames, st.data())
def test_a_flipped_bit_never_gives_another_frame(frame, data):
    wire = bytearray(encode(frame))
    wire[data.draw(st.integers(0, len(wire) - 2))] ^= 1 << data.draw(st.integers(0, 7))
    assert FrameReader().feed(bytes(wire)) == []


def test_samples_are_refused_until_a_replay_has_begun(program):
    with on_terminal(program) as port, connect(port) as link:
        link.greet()
        with pytest.raises(DeviceError, match="refused SAMPLES"):
            link.request(Kind.SAMPLES, bytes(6))


def test_an_emulator_that_dies_is_quoted():
    with pytest.raises(DeviceError, match="status 3: farewell"):
        with on_terminal(["sh", "-c", "echo farewell >&2; exit 3"]) as port, connect(port) as link:
            link.greet()
