"""A board behind a pseudo-terminal, with named ways to fail."""

import os
import select
import struct
import termios
import threading
import time
import tty
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from warpspot.device.frames import Frame, FrameReader, encode
from warpspot.device.link import PROTOCOL_VERSION, Kind
from warpspot.hardware.sensors import load_sensor, wire
from warpspot.model.kinds import start


@dataclass
class Faults:
    deaf_s: float = 0  # it resets on opening: noise, then silence
    drop: float = 0  # the chance for each byte
    flip: float = 0
    repeat: float = 0
    lose_samples: range = range(0)
    lose_events: bool = False
    overrun_at: int | None = None  # the board itself misses five samples there
    reboot_at: int | None = None
    unplug_at: int | None = None
    returns_as: Path | None = None
    silent: bool = False
    baud: int = termios.B115200
    protocol: int = PROTOCOL_VERSION
    wrong_events: bool = False
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def garble(self, data):
        if not (self.drop or self.flip or self.repeat):
            return data
        values, chances = np.frombuffer(data, np.uint8), self.random.random((3, len(data)))
        values = np.where(chances[0] < self.flip, values ^ 0x10, values)
        return np.repeat(values, (chances[1] >= self.drop) * (1 + (chances[2] < self.repeat))).tobytes()


class FakePort:
    """Serves `port` from a thread. Subclasses say what the board sends."""

    def __init__(self, port, faults):
        self.port, self.faults, self.stopping = port, faults, False
        self.chunking = np.random.default_rng(1)
        self.plug_in(port)

    def __enter__(self):
        self.thread = threading.Thread(target=self.serve)
        self.thread.start()
        return self

    def __exit__(self, *failure):
        self.stopping = True
        self.thread.join()
        self.unplug()

    def plug_in(self, port):
        self.ends = os.openpty()
        tty.setraw(self.ends[1])
        os.set_blocking(self.ends[0], False)
        self.port = port
        port.symlink_to(os.ttyname(self.ends[1]))

    def unplug(self):
        self.port.unlink(missing_ok=True)
        for end in self.ends:
            os.close(end)
        self.ends = ()

    def receive(self, timeout):
        return (
            self.faults.garble(os.read(self.ends[0], 4096)) if select.select(self.ends[:1], [], [], timeout)[0] else b""
        )

    def send(self, data):
        if termios.tcgetattr(self.ends[1])[4] != self.faults.baud:
            data = self.faults.random.bytes(len(data))
        data = b"" if self.faults.silent else self.faults.garble(data)
        while data and not self.stopping:
            with suppress(BlockingIOError):
                select.select([], self.ends[:1], [], 0.05)
                data = data[os.write(self.ends[0], data[: self.chunking.integers(1, 200)]) :]

    def replug(self):
        time.sleep(0.2)  # what was sent is read first
        self.unplug()
        time.sleep(0.3)
        self.plug_in(self.faults.returns_as or self.port)

    def paced(self, count, rate_hz):
        began = time.monotonic()
        for index in range(count):
            if self.stopping:
                return
            if (early := began + index / rate_hz - time.monotonic()) > 0:
                time.sleep(early)
            yield index


class FakeFirmware(FakePort):
    """warpspot's firmware, whose sensor gives `counts` once, at `rate_hz`, and is then still."""

    def __init__(self, port, model, counts, rate_hz=5000, **faults):
        super().__init__(port, Faults(**faults))
        self.model, self.counts, self.rate_hz, self.streaming = model, counts, rate_hz, False
        self.sent_events_at = []

    def serve(self):
        self.decoder = FrameReader()
        if self.faults.deaf_s:
            while not self.stopping and not self.receive(0.05):
                pass
            self.send(b"\xff\x00\xfe boot v1.2\r\n1,2\r\n\x1b[0m")
            time.sleep(self.faults.deaf_s)
            self.receive(0)
        while not self.stopping:
            self.answer(0.02)
            if self.streaming:
                self.stream()

    def answer(self, timeout):
        for request in self.decoder.feed(self.receive(timeout)):
            payload = {
                Kind.HELLO: struct.pack("<BQB?", self.faults.protocol, int(self.model.hash, 16), 1, True),
                Kind.DESCRIBE: wire(load_sensor("mpu6050"), self.model.sensor).description,
            }.get(request.kind, b"")
            self.send(b"\0" + encode(Frame(request.kind | 0x80, request.sequence, payload)))
            if request.kind == Kind.LIVE:
                self.streaming = request.payload == b"\1"

    def stream(self):
        faults, counts = self.faults, np.pad(self.counts, ((0, 3000), (0, 0)), mode="edge")
        events = {event.reported: event for event in start(self.model).feed(counts).events}
        phases = np.arange(len(counts)) % self.model.step
        for event in events.values() if self.model.has_button else ():
            phases[event.start + 1 : event.reported + 1] = 1
        self.sequence, missed = 0, 0
        self.frame(Kind.SENSOR, b"\0")
        for index in self.paced(len(counts), self.rate_hz):
            self.answer(0)
            if not self.streaming:
                return
            if index in (faults.reboot_at, faults.unplug_at):
                self.send(b'{"model":"0"}\r\n') if index == faults.reboot_at else self.replug()
                self.counts, faults.reboot_at, faults.unplug_at = counts[index:], None, None
                break
            missed += 5 * (index == faults.overrun_at)
            heading = struct.pack("<HB", (index + missed) % 2**16, phases[index])
            self.frame(Kind.SAMPLE, heading + counts[index].astype("<i2").tobytes(), index in faults.lose_samples)
            if event := events.get(index):
                label = (self.model.labels.index(event.label) + faults.wrong_events) % len(self.model.labels)
                times = (each + missed for each in (event.start, event.end, event.reported))
                self.frame(Kind.EVENT, struct.pack("<BIIIh", label, *times, event.score), faults.lose_events)
                self.sent_events_at.append(time.monotonic())
        self.streaming = False

    def frame(self, kind, payload, lost=False):
        if not lost:
            self.send(encode(Frame(kind, self.sequence % 256, payload)))
        self.sequence += 1


class FakeSketch(FakePort):
    """A sketch that prints `lines`, from the moment that the host first writes."""

    def __init__(self, port, lines, rate_hz=5000, **faults):
        super().__init__(port, Faults(**faults))
        self.lines, self.rate_hz = lines, rate_hz

    def serve(self):
        while not self.stopping and not self.receive(0.05):
            pass
        self.send(b"\r\n")
        for index in self.paced(len(self.lines), self.rate_hz):
            if index == self.faults.unplug_at:
                self.replug()
                time.sleep(0.3)
            self.send(self.lines[index])


class NoisyCable(FakePort):
    """Stands between the host and real firmware, which `connect` starts afresh."""

    def __init__(self, port, connect, **faults):
        super().__init__(port, Faults(**faults))
        self.connect = connect

    def serve(self):
        exchanges = 0
        while not self.stopping:
            with self.connect() as name, os.fdopen(os.open(name, os.O_RDWR | os.O_NOCTTY), "r+b", 0) as board:
                while not self.stopping:
                    ready = select.select([board, self.ends[0]], [], [], 0.05)[0]
                    if board in ready:
                        self.send(board.read(4096))
                    if self.ends[0] in ready:
                        board.write(self.receive(0))
                        exchanges += 1
                        if exchanges == self.faults.reboot_at:
                            break
