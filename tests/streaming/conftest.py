import numpy as np
import pytest
from warpspot.device import link, ports
from warpspot.model.contract import conform
from warpspot.model.kinds import start
from warpspot.streaming import framed, lines, opening


@pytest.fixture
def port(tmp_path):
    return tmp_path / "tty"


@pytest.fixture(scope="session")
def counts(model, unseen):
    """They end in stillness, so that no gesture is left undecided."""
    return np.pad(conform(unseen, model.sensor)[0].counts, ((0, 50), (0, 0)), mode="edge")


@pytest.fixture(scope="session")
def expected(model, counts):
    return start(model).feed(counts).events


@pytest.fixture
def impatient(monkeypatch):
    for module in (framed, lines, opening, link, ports):
        monkeypatch.setattr(module, "PATIENCE_S", 1)


@pytest.fixture(scope="session")
def own_events(recogniser, counts):
    return start(recogniser).feed(counts).events
