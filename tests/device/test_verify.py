import re
from dataclasses import replace

import pytest
import warpspot
from samples import as_recording, random_counts, random_templates
from warpspot.device.comparison import compare_events
from warpspot.errors import DeviceError, ToolError


def test_an_uno_reports_its_cost(tmp_path, model, unseen):
    result = warpspot.verify(model, [unseen, unseen.cut(0, 777)], tmp_path)
    assert result.samples == len(unseen) + 777
    assert result.mismatches == 0
    assert result.passed
    assert result.events > len(unseen.gestures)
    assert 50 < result.stack_bytes < result.ram_bytes < 2048
    assert 1000 < result.cycles_per_sample.mean < result.cycles_per_sample.max < 16e6 / 50


def test_one_changed_table_entry_fails_the_check(cli, workspace):
    source = warpspot.generate("model.json", "project").folder / "src/recogniser/model.c"
    text = source.read_text()
    first_bias = re.search(r"biases_2\[\] WARPSPOT_FLASH = \{\s+(-?\d+)", text)
    source.write_text(f"{text[: first_bias.start(1)]}{int(first_bias[1]) + 256}{text[first_bias.end(1) :]}")
    result = cli("verify", "model.json", "motion.csv", "--elf", warpspot.build("project").elf)
    assert result.returncode == 1
    assert re.search(r"first at sample \d+ of motion.csv, in the network's null output", result.stdout)


def test_firmware_of_another_model_or_board_is_refused(tmp_path, model):
    other = random_templates(0)
    vectors, elf = as_recording(random_counts(0, 10), other), warpspot.build(model, tmp_path, board="native").elf
    with pytest.raises(DeviceError, match=f"holds model {model.hash}, not {other.hash}"):
        warpspot.verify(other, vectors, board="native", elf=elf)
    with pytest.raises(ToolError, match="uno needs EM_AVR"):
        warpspot.verify(other, vectors, board="uno", elf=elf)


@pytest.mark.parametrize("field", ["start", "end", "reported", "score"])
def test_an_event_that_differs_in_any_field_is_a_mismatch(field):
    event = warpspot.Event("wave", 1, 5, 9, 70)
    assert compare_events([event], [replace(event, **{field: 3})])[0] == 1
