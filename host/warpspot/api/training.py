"""`train`: recordings become a model that fits a board."""

from collections.abc import Sequence
from pathlib import Path

from warpspot.errors import WarpspotError
from warpspot.files import PathLike, check_replaceable
from warpspot.hardware.boards import DEFAULT_BOARD, load_board
from warpspot.model.contract import derive_contract
from warpspot.model.schema import Model
from warpspot.model.storage import FORMAT, save_model
from warpspot.recordings.sources import Data, read
from warpspot.spotting.wlcss import train_wlcss

_METHODS = {"wlcss": train_wlcss}


def train(
    data: Data,
    output: PathLike | None = None,
    *,
    method: str = "wlcss",
    board: str = DEFAULT_BOARD,
    seed: int = 0,
    channels: Sequence[str] | None = None,
    background: Data = (),
    rate_hz: float | None = None,
    unit: str | None = None,
) -> Model:
    """Train a spotter for `board`, and save it to `output` if that is given."""
    if method not in _METHODS:
        raise WarpspotError(f"unknown method {method!r}; choose {', '.join(_METHODS)}")
    target = load_board(board)
    if output is not None:
        check_replaceable(Path(output), FORMAT)
    recordings = read(data, background=background, rate_hz=rate_hz, unit=unit)
    model = _METHODS[method](recordings, derive_contract(recordings, channels), target, seed)
    if output is not None:
        save_model(model, output)
    return model
