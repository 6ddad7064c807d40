import re

import pytest
import warpspot
from samples import as_recording, random_counts, random_model
from warpspot.errors import DeviceError, ToolError


def test_an_uno_reports_its_cost(tmp_path, model, unseen):
    result = warpspot.verify(model, [unseen, unseen.cut(0, 777)], tmp_path)
    assert (result.samples, result.mismatches, result.passed) == (len(unseen) + 777, 0, True)
    assert result.events > len(unseen.gestures)
    assert 50 < result.stack_bytes < result.ram_bytes < 2048
    assert 10 * model.cells < result.cycles_per_sample.mean < result.cycles_per_sample.max < 16e6 / 50


def test_one_changed_table_byte_fails_the_check(cli, workspace):
    source = warpspot.generate("model.json", "project").folder / "src/recogniser/model.c"
    last_cells = list(re.finditer(r"254(?=,\s+255,)", source.read_text()))
    text, cell = source.read_text(), last_cells[1]
    source.write_text(f"{text[: cell.start()]}0{text[cell.end() :]}")
    result = cli("verify", "model.json", "motion.csv", "--elf", warpspot.build("project").elf)
    assert result.returncode == 1
    assert re.search(r"first at sample \d+ of motion.csv, in the score of 'flip'", result.stdout)


def test_firmware_of_another_model_or_board_is_refused(tmp_path, model):
    other = random_model(0)
    vectors, elf = as_recording(random_counts(0, 10), other), warpspot.build(model, tmp_path, board="native").elf
    with pytest.raises(DeviceError, match=f"holds model {model.hash}, not {other.hash}"):
        warpspot.verify(other, vectors, board="native", elf=elf)
    with pytest.raises(ToolError, match="uno needs EM_AVR"):
        warpspot.verify(other, vectors, board="uno", elf=elf)
