"""Where an Uno's cycles go: a profile of the real firmware on simavr.

python tools/benchmark_avr.py MODEL DATA
"""

import sys
import tempfile
from bisect import bisect
from collections import Counter
from pathlib import Path

import warpspot
from elftools.elf.elffile import ELFFile
from warpspot.device.emulators import simavr
from warpspot.device.emulators.setup import Setup
from warpspot.device.ports import connect
from warpspot.device.process import on_terminal
from warpspot.device.replay import replay
from warpspot.hardware.boards import load_board
from warpspot.model.contract import conform


def cycles_by_function(elf, profile):
    with elf.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        starts = sorted((each["st_value"], each.name) for each in symbols if each["st_size"])
    cycles = Counter()
    for line in profile.read_text().splitlines():
        address, count = map(int, line.split())
        cycles[starts[bisect(starts, (address + 1, "")) - 1][1]] += count
    return cycles


def main(model_path, data):
    model = warpspot.load_model(model_path)
    streams = [stream for each in warpspot.read(data) for stream in conform(each, model.sensor)]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        elf = warpspot.build(model, scratch / "project", board="uno").elf
        command = simavr.command(Setup(elf, load_board("uno"), scratch), "-p", str(scratch / "profile"))
        with on_terminal(command, grace_s=5) as port, connect(port) as link:
            batch = link.greet().batch
            replays = [replay(link, model, stream.counts, batch) for stream in streams]
        cycles = cycles_by_function(elf, scratch / "profile")

    steps = sum(len(each.trace.stages["levels"]) for each in replays)
    column = sum(count for name, count in cycles.items() if name.startswith("warpspot_column_"))
    total = sum(each.total_ticks for each in replays)
    points = sum(len(each.points) * len(each.channels) for each in model.quantizers)
    print(f"{steps:,} steps of {model.cells} cells in {len(model.spotters)} templates")
    print(f"per cell, with starts, resets and replays: {column / steps / model.cells:.1f} cycles")
    print(f"quantizer, {points} coordinates: {cycles['warpspot_quantize'] / steps:,.0f} cycles per step")
    print(f"peak search: {cycles['warpspot_spotter_update'] / steps / len(model.spotters):.0f} cycles per template")
    print(f"everything: {total / steps:,.0f} cycles per step, {total / steps / model.cells:.1f} per cell")


if __name__ == "__main__":
    main(*sys.argv[1:])
