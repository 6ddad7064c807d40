import pytest
import warpspot
from msgspec.structs import replace
from samples import as_recording, random_counts, random_model
from warpspot.errors import FitError
from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import estimate


@pytest.mark.parametrize("board", ["uno"])
@pytest.mark.parametrize(
    "shape",
    [
        {"channels": 1, "spotters": 1, "cells": 4, "quantizers": 1},
        {"channels": 3, "spotters": 3, "cells": 120, "quantizers": 1, "symbols": 24},
        {"channels": 6, "spotters": 26, "cells": 8, "quantizers": 1},
        {"channels": 30, "spotters": 5, "cells": 10, "quantizers": 5, "symbols": 40},
    ],
)
def test_the_estimate_bounds_a_run_in_which_every_spotter_fires_at_once(tmp_path, board, shape):
    model = random_model(3, **shape)
    eager = replace(model.spotters[0], threshold=-30_000, window=3)
    model = replace(model, spotters=tuple(replace(eager, label=each.label) for each in model.spotters))
    counts = random_counts(3, 1500, shape["channels"])
    run = warpspot.verify(model, as_recording(counts, model), tmp_path, board=board)
    cost = estimate(model, load_board(board))
    print(cost, run.flash_bytes, run.ram_bytes, run.cycles_per_sample)
    assert run.mismatches == 0
    assert 0.85 * cost.flash_bytes < run.flash_bytes <= cost.flash_bytes
    assert 0.85 * cost.ram_bytes < run.ram_bytes <= cost.ram_bytes
    assert 0.5 * cost.worst_cycles < run.cycles_per_sample.max <= cost.worst_cycles


@pytest.mark.parametrize(
    ("shape", "excess"),
    [
        ({"spotters": 12, "cells": 100}, "bytes of RAM"),
        ({"spotters": 3, "cells": 100, "symbols": 200}, "bytes of flash"),
        ({"rate_hz": 2000.0}, "cycles per sample at 2000 Hz"),
    ],
)
def test_a_model_too_large_is_refused_before_anything_is_written(tmp_path, shape, excess):
    with pytest.raises(FitError, match=rf"[\d,]+ {excess} too many"):
        warpspot.generate(random_model(0, **shape), tmp_path / "project")
    assert not (tmp_path / "project").exists()
