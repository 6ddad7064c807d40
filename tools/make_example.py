"""Rewrites generated/example, a small model of synthetic motion and the C that it becomes."""

from pathlib import Path

import warpspot
from warpspot.firmware.sources import recogniser_files

folder = Path(__file__).parents[1] / "generated" / "example"
model = warpspot.train(warpspot.synthetic_motion(labels=["flip", "punch"], rate_hz=16), folder / "wand.json")
for name in ("wand.c", "wand.h"):
    (folder / name).write_bytes(recogniser_files(model, "wand")[name])
