import subprocess
import sys

import pytest
import warpspot
from hypothesis import settings
from samples import tight_cuts
from warpspot.recordings.native import native_csv

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def train_set():
    return warpspot.synthetic_motion(10, seed=1)


@pytest.fixture(scope="session")
def unseen():
    return warpspot.synthetic_motion(3, seed=2)


@pytest.fixture(scope="session")
def model(train_set):
    """The default spotter."""
    return warpspot.train(train_set)


@pytest.fixture(scope="session")
def templates(train_set):
    return warpspot.train(train_set, method="wlcss")


@pytest.fixture(scope="session")
def examples(train_set):
    return tight_cuts(train_set)


@pytest.fixture(scope="session")
def classifier(examples):
    return warpspot.train(examples, task="classify")


@pytest.fixture(scope="session", params=["model", "templates", "classifier"])
def recogniser(request):
    """Each kind of model that has events."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session", params=["model", "templates", "classifier", "capture"])
def any_kind(request):
    return warpspot.capture(sensor="adxl345") if request.param == "capture" else request.getfixturevalue(request.param)


@pytest.fixture
def workspace(tmp_path, monkeypatch, model, unseen):
    """A current folder that holds model.json and motion.csv."""
    monkeypatch.chdir(tmp_path)
    warpspot.save_model(model, "model.json")
    (tmp_path / "motion.csv").write_bytes(native_csv(unseen))
    return tmp_path


@pytest.fixture
def cli(workspace):
    def run(*arguments, **options):
        command = [sys.executable, "-m", "warpspot", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return run
