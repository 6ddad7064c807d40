"""A model in a few figures."""

from dataclasses import dataclass

from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import Cost, available, estimate
from warpspot.model.file import ModelSource, load_model
from warpspot.model.schema import Estimate, Option
from warpspot.results import Result


@dataclass(frozen=True)
class ModelSummary(Result):
    hash: str
    examples: dict[str, int]  # per label
    channels: list[str]
    rate_hz: float
    design: str
    board: str
    estimated: Cost
    available: Cost
    held_out: Estimate | None
    options: list[Option]


def summarise(model: ModelSource) -> ModelSummary:
    """Describe a model, with its estimated cost on the board that it was trained for."""
    model = load_model(model)
    board, rate_hz = load_board(model.training.board), model.sensor.rate_hz
    return ModelSummary(
        model.hash,
        dict(zip(model.labels, model.training.examples, strict=False)),
        [channel.name for channel in model.sensor.channels],
        rate_hz,
        model.description,
        board.name,
        estimate(model, board),
        available(model, board),
        model.training.held_out,
        list(model.training.options),
        warnings=list(model.training.advice),
    )
