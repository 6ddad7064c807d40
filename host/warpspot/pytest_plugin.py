"""The `warpspot_device` fixture: one test, on an emulator in CI and on a board at the desk."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

import warpspot

if TYPE_CHECKING:  # every pytest run loads this file, so it imports nothing heavy
    from warpspot.api.verify import Verification
    from warpspot.files import PathLike
    from warpspot.model.file import ModelSource
    from warpspot.recordings.importing.sources import Data


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("warpspot")
    group.addoption("--warpspot-board", help="the board to build for, if not the model's own")
    group.addoption("--warpspot-emulator", help="the emulator, if not the board's usual one")
    group.addoption("--warpspot-port", help="flash and use the board on this port instead of an emulator")


@dataclass
class Device:
    board: str | None
    emulator: str | None
    port: str | None
    folder: Path
    _programs: dict[str, Path] = field(default_factory=dict)  # by model hash
    _flashed: str | None = None

    def verify(self, model: ModelSource, data: Data = (), *, regression: PathLike | None = None) -> Verification:
        """Run recordings or a regression file. A changed answer or a passed limit fails the test."""
        __tracebackhide__ = True
        from warpspot.cli.text import verification

        model = warpspot.load_model(model)
        elf = self._program(model)
        result = warpspot.verify(
            model, data, board=self.board, emulator=self.emulator, port=self.port, elf=elf, regression=regression
        )
        if not result.passed:
            pytest.fail("\n".join(verification(result)))
        return result

    def spot(self, model: ModelSource, data: Data) -> list[warpspot.Event]:
        """The device's events, which are also checked against the host's."""
        __tracebackhide__ = True
        recordings = warpspot.read(data)
        self.verify(model, recordings)
        return [event for each in warpspot.predict(model, recordings).recordings for event in each.events]

    def _program(self, model: warpspot.Model) -> Path:
        folder = self.folder / model.hash
        if self.port and self._flashed != model.hash:
            sensor = warpspot.generate(model, folder, board=self.board).sensor or "none"
            flashed = warpspot.flash(model, folder, board=self.board, port=self.port, sensor=sensor)
            self._programs[model.hash], self._flashed, self.port = flashed.elf, model.hash, flashed.port
        elif model.hash not in self._programs:
            self._programs[model.hash] = warpspot.build(model, folder, board=self.board).elf
        return self._programs[model.hash]


@pytest.fixture(scope="session")
def warpspot_device(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Device:
    """The board or emulator that the --warpspot-* options choose."""
    board, emulator, port = (request.config.getoption(f"--warpspot-{name}") for name in ("board", "emulator", "port"))
    return Device(board, emulator, port, tmp_path_factory.mktemp("warpspot"))
