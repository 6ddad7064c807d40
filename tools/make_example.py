"""Rewrites the examples: a small model of synthetic motion, its C, and a regression file."""

import tempfile
from pathlib import Path

import warpspot
from warpspot.evaluation.outcomes import outcomes
from warpspot.firmware.sources import recogniser_files
from warpspot.report.drawing import render
from warpspot.report.stream import rows

folder = Path(__file__).parents[1] / "generated" / "example"
model = warpspot.train(warpspot.synthetic_motion(labels=["flip", "punch"], rate_hz=16), folder / "wand.json")
for name in ("wand.c", "wand.h"):
    (folder / name).write_bytes(recogniser_files(model, "wand")[name])

motion = warpspot.synthetic_motion(1, labels=["flip", "punch"], rate_hz=16, seed=6)
regression = folder.parents[1] / "examples" / "hardware_in_the_loop" / "wand.regression.json"
with tempfile.TemporaryDirectory() as project:
    limits = {"max_flash": 24_000, "max_ram": 1700, "max_cycles": 200_000}  # room for other compilers
    assert warpspot.verify(model, motion, project, save=regression, **limits).passed

# The README's picture: the default spotter on synthetic motion that it has not seen.
detector, unseen = warpspot.train(warpspot.synthetic_motion()), warpspot.synthetic_motion(2, seed=3).cut(0, 1100)
[row], _ = rows(detector, outcomes(detector, [unseen]))
(folder.parents[1] / "docs" / "spotting.svg").write_bytes(render("strip.svg.j2", row=row))
