"""One model and recording on every board, and the time to rebuild after retraining.

python tools/benchmark_boards.py DATA [TRAINING OPTIONS]
"""

import json
import subprocess
import sys
import tempfile
import time

from warpspot.device.emulators.registry import EMULATORS
from warpspot.hardware.boards import board_names, load_board


def timed(*arguments):
    began = time.monotonic()
    output = subprocess.run([sys.executable, "-m", "warpspot", *arguments, "--json"], capture_output=True, check=True)
    return json.loads(output.stdout), time.monotonic() - began


def main(data, *options):
    with tempfile.TemporaryDirectory() as scratch:
        model, retrained = f"{scratch}/model.json", f"{scratch}/retrained.json"
        timed("train", data, "-o", model, *options)
        timed("train", data, "-o", retrained, "--seed", "1", *options)
        print("| board | emulator | mismatches | flash | RAM | mean / worst per sample | verify | rebuild |")
        for board in board_names():
            project = ["--board", board, "-o", f"{scratch}/{board}"]
            timed("build", retrained, *project, "--name", "model")
            _, rebuild_s = timed("build", model, *project)
            for key in load_board(board).family.emulators:
                run, verify_s = timed("verify", model, data, *project, "--emulator", EMULATORS[key].name)
                unit = "cycles" if run["cycles_per_sample"] else "instructions"
                work = run[f"{unit}_per_sample"]
                print(
                    f"| {board} | {run['target']} | {run['mismatches']} of {run['samples']:,} samples "
                    f"| {run['flash_bytes']:,} | {run['ram_bytes']:,} | "
                    + (f"{work['mean']:,.0f} / {work['max']:,} {unit}" if work else "")
                    + f" | {verify_s:.1f} s | {rebuild_s:.1f} s |",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
