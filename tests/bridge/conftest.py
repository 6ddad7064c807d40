import pytest
from warpspot.bridge import framed, lines, opening
from warpspot.device import link, ports
from warpspot.model.contract import conform
from warpspot.model.execution import run


@pytest.fixture
def port(tmp_path):
    return tmp_path / "tty"


@pytest.fixture(scope="session")
def counts(model, unseen):
    return conform(unseen, model.sensor)[0].counts


@pytest.fixture(scope="session")
def expected(model, counts):
    return run(model, counts).events


@pytest.fixture
def impatient(monkeypatch):
    for module in (framed, lines, opening, link, ports):
        monkeypatch.setattr(module, "PATIENCE_S", 1)
