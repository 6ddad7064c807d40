"""What users stored with each release still opens whole. tools/pin_release.py wrote the files."""

import json
from pathlib import Path

import pytest
import warpspot

PINNED = [
    pytest.param(events.parent, name, pinned, id=f"{events.parent.name}-{name}")
    for events in sorted(Path(__file__).parent.glob("released/*/events.json"))
    for name, pinned in json.loads(events.read_text()).items()
]


@pytest.mark.parametrize(("folder", "name", "pinned"), PINNED)
def test_a_model_gives_the_same_events(folder, name, pinned):
    events = warpspot.predict(folder / f"{name}.json", folder / "motion.csv").recordings[0].events
    assert [vars(each) for each in events] == pinned["events"]


@pytest.mark.parametrize(("folder", "name", "pinned"), PINNED)
def test_a_model_keeps_the_hash_that_flashed_boards_give(folder, name, pinned):
    assert warpspot.load_model(folder / f"{name}.json").hash == pinned["hash"]


@pytest.mark.parametrize(("folder", "name", "pinned"), PINNED)
def test_a_regression_file_passes_on_its_board_within_its_limits(tmp_path, folder, name, pinned):
    model, saved = warpspot.load_model(folder / f"{name}.json"), folder / f"{name}.regression.json"
    result = warpspot.verify(model, output=tmp_path, board=model.training.board, regression=saved)
    assert result.passed
    assert result.events == len(pinned["events"])


def test_every_kind_and_estimator_of_the_first_release_is_pinned():
    files = [json.loads((each.values[0] / f"{each.values[1]}.json").read_text()) for each in PINNED]
    kinds = {each.get("estimator", each)["kind"] for each in files}
    assert kinds >= {"detector", "templates", "network", "linear", "bayes", "forest"}
