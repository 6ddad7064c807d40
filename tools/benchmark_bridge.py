"""The serial bridge: its load, latency and memory against a fake board, and how busy `verify` keeps simavr.

python tools/benchmark_bridge.py MODEL DATA [SAMPLES]

The fake board sends DATA over and over, 1,000 samples a second in random chunks, from another process.
"""

import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import warpspot
from msgspec.structs import replace
from warpspot.device.emulators.registry import choose_emulator
from warpspot.device.frames import Frame, encode
from warpspot.device.ports import BAUD, connect
from warpspot.device.replay import replay
from warpspot.hardware.boards import load_board
from warpspot.model.contract import conform

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from fake_board import FakeFirmware

RATE_HZ = 1000


class Rechunking(FakeFirmware):
    """Holds back a random tail of what it sends, except after an event."""

    held = b""

    def frame(self, kind, payload, lost=False):
        self.held += encode(Frame(kind, self.sequence % 256, payload))
        self.sequence += 1
        cut = self.faults.random.integers(len(self.held) + 1) if kind == 0x40 else len(self.held)
        self.send(self.held[:cut])
        self.held = self.held[cut:]


def serve(port, model, counts, rate_hz, pipe):
    with Rechunking(port, model, counts, rate_hz) as board:
        pipe.send("ready")
        pipe.recv()
    pipe.send(board.sent_events_at)


def with_fake_board(model, counts, rate_hz, action):
    ours, theirs = multiprocessing.Pipe()
    with tempfile.TemporaryDirectory() as folder:
        port = Path(folder, "tty")
        multiprocessing.Process(target=serve, args=(port, model, counts, rate_hz, theirs), daemon=True).start()
        ours.recv()
        result = action(str(port))
        ours.send("stop")
        return result, ours.recv()


def report_streaming(model, counts, samples):
    model = replace(model, sensor=replace(model.sensor, rate_hz=float(RATE_HZ)))
    marks = []  # at each event: the time, the processor time, and the memory in use

    def follow(port):
        with warpspot.live(model, port=port, seconds=samples / RATE_HZ, on_warning=lambda text: None) as run:
            marks.extend((time.monotonic(), time.process_time(), me.memory_info().rss) for _ in run)
        return run.tally

    me = psutil.Process()
    tally, sent_at = with_fake_board(model, np.resize(counts, (samples, counts.shape[1])), RATE_HZ, follow)
    arrived, busy, memory = np.array(marks).T
    delays = 1000 * (arrived - sent_at[: len(arrived)])
    print(f"{tally.samples:,} samples at {RATE_HZ} Hz: {tally.lost} lost, {tally.disagreements} disagreements")
    print(f"load: {(busy[-1] - busy[0]) / (arrived[-1] - arrived[0]):.1%} of a core")
    print(f"memory: {memory[len(memory) // 10] / 2**20:.1f} MiB after a tenth, {memory[-1] / 2**20:.1f} MiB at the end")
    print(
        f"latency of {len(delays):,} events: median {np.median(delays):.1f} ms, "
        f"99 % within {np.percentile(delays, 99):.1f} ms, most {delays.max():.1f} ms, {(delays > 5).sum()} over 5 ms"
    )


def report_silence(model, counts):
    def wait(port):
        with connect(port) as link:
            began, busy = time.monotonic(), time.process_time()
            while time.monotonic() < began + 10:
                link.unasked()
            return (time.process_time() - busy) / (time.monotonic() - began)

    print(f"a silent port: {with_fake_board(model, counts, RATE_HZ, wait)[0]:.2%} of a core")


def report_line_capacity():
    size = len(encode(Frame(0x40, 0, bytes(3 + 2 * 6))))
    print(f"six channels: {size} bytes a sample, so {BAUD // 10 // size} samples a second at {BAUD:,} baud")


def report_simavr(model, counts):
    board = load_board("uno")
    with tempfile.TemporaryDirectory() as folder:
        elf = warpspot.build(model, folder).elf
        with choose_emulator(board).run(elf, board) as emulated, connect(emulated.port) as link:
            batch = link.greet().batch
            simavr = next(each for each in psutil.Process().children() if each.name() == "simavr")
            began, busy = time.monotonic(), sum(simavr.cpu_times()[:2])
            replay(link, model, counts, batch)
            seconds, busy = time.monotonic() - began, sum(simavr.cpu_times()[:2]) - busy
    print(f"replay of {len(counts):,} samples: {seconds:.1f} s, of which simavr is busy {busy / seconds:.0%}")


def main(model_path, data, samples=1_000_000):
    model = warpspot.load_model(model_path)
    counts = conform(warpspot.read(data)[0], model.sensor)[0].counts
    report_line_capacity()
    report_simavr(model, counts)
    report_silence(model, counts)
    report_streaming(model, counts, int(samples))


if __name__ == "__main__":
    main(*sys.argv[1:])
