"""A model in a few figures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import Cost, available, estimate
from warpspot.model.file import ModelSource, load_model
from warpspot.model.schema import Estimate, Model, Option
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
    held_out_in_words: list[str]  # with its confidence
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
        list(_in_words(model.training.held_out, model)) if model.training.held_out else [],
        list(model.training.options),
        warnings=list(model.training.advice),
    )


def _in_words(held: Estimate, model: Model) -> Iterator[str]:
    from warpspot.evaluation.confidence import hourly_bound, share_interval

    def share(value: float) -> str:
        return "{:.0%} (between {:.0%} and {:.0%})".format(
            value, *share_interval(round(value * held.examples), held.examples)
        )

    yield f"A trial run was scored on {held.examples:,} unseen examples, in {held.seconds:,.0f} s of motion."
    if not model.needs_button:
        bound = hourly_bound(round(held.false_alarms_per_hour * held.seconds / 3600), held.seconds)
        delay = "" if held.median_delay_s is None else f", with a median delay of {held.median_delay_s:.2f} s"
        yield f"{'Behind the gate, its' if model.has_button else 'Its'} recall was {share(held.recall)}{delay}."
        yield f"It had {held.false_alarms_per_hour:.1f} false alarms an hour (at most {bound:,.0f})."
    if held.button_accuracy is not None:
        yield f"With the button, its accuracy was {share(held.button_accuracy)}."
    yield from re.split(r"(?<=\.) ", held.basis) if held.basis else ()
