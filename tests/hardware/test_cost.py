import pytest
import warpspot
from msgspec.structs import replace
from samples import as_recording, random_counts, random_templates
from warpspot.errors import FitError
from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import estimate, table_bytes
from warpspot.model.schema import Channel


@pytest.mark.parametrize("board", ["uno", "mega2560", "nucleo_f401re"])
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
    model = random_templates(3, **shape)
    eager = replace(model.spotters[0], threshold=-30_000, window=3, gain=200)
    model = replace(model, spotters=tuple(replace(eager, label=each.label) for each in model.spotters))
    if shape["channels"] <= 6:  # so that the sensor's driver is in the build
        names = zip(
            ["ax", "ay", "az", "gx", "gy", "gz"], ["g"] * 3 + ["deg/s"] * 3, [1 / 2048] * 3 + [1 / 16] * 3, strict=True
        )
        channels = tuple(Channel(name, unit, scale, 2.0, 0.0) for name, unit, scale in names)
        model = replace(model, sensor=replace(model.sensor, channels=channels[: shape["channels"]]))
    counts = random_counts(3, 1500, shape["channels"])
    run = warpspot.verify(model, as_recording(counts, model), tmp_path, board=board)
    cost = estimate(model, load_board(board))
    print(
        "COST", board, shape, cost, run.flash_bytes, run.ram_bytes, run.cycles_per_sample or run.instructions_per_sample
    )
    assert run.mismatches == 0
    assert 0.7 * cost.flash_bytes < run.flash_bytes <= cost.flash_bytes
    assert 0.85 * cost.ram_bytes < run.ram_bytes <= cost.ram_bytes
    if run.cycles_per_sample:
        assert 0.7 * cost.worst_cycles < run.cycles_per_sample.max <= cost.worst_cycles
    else:  # loads and branches take two cycles or more
        assert 1.4 * run.instructions_per_sample.max <= cost.worst_cycles


def test_tables_just_inside_avrs_limits_run(tmp_path):
    model = sized(tables=2, cells=125)
    assert 64_000 < table_bytes(model, pointer_bytes=2) <= 65_000
    result = warpspot.verify(model, as_recording(random_counts(0, 3000), model), tmp_path, board="mega2560")
    assert result.passed
    assert result.events > 0


@pytest.mark.parametrize(
    ("tables", "cells", "excess"), [(1, 129, "253 bytes in one table too many"), (3, 90, "bytes of tables too many")]
)
def test_tables_past_avrs_limits_are_refused(tmp_path, tables, cells, excess):
    with pytest.raises(FitError, match=excess):
        warpspot.generate(sized(tables, cells), tmp_path, board="mega2560")


def sized(tables, cells):
    model = random_templates(0, spotters=tables, symbols=254, quantizers=1, channels=3)
    quantizer = replace(model.quantizers[0], channels=(0,), points=tuple((level,) for level in range(254)))
    template = tuple(range(253, 253 - cells, -1))
    spotters = tuple(replace(each, template=template, penalty=2, threshold=-200) for each in model.spotters)
    return replace(model, quantizers=(quantizer,), spotters=spotters)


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
        warpspot.generate(random_templates(0, **shape), tmp_path / "project")
    assert not (tmp_path / "project").exists()
