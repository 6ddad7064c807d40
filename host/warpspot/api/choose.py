"""`choose`: a model with other trade-offs from its front."""

from collections.abc import Mapping, Sequence

from warpspot.files import PathLike
from warpspot.model.file import ModelSource, load_model, save_model
from warpspot.model.schema import Model
from warpspot.training.methods import trainer_of
from warpspot.training.trade_offs import Choice


def choose(
    model: ModelSource,
    output: PathLike | None = None,
    *,
    members: Mapping[str, int] | None = None,
    channels: Sequence[str] | None = None,
    most_channels: int | None = None,
    board: str | None = None,
) -> Model:
    """Choose from the front again, without searching.

    `members` fixes gestures' members by number. The others are chosen afresh, within `channels` and with
    `most_channels` each, if one of these or `board` is given, and otherwise stay as they are.
    """
    model = load_model(model)
    chosen = trainer_of(model).choose(model, Choice(members or {}, channels, most_channels, board))
    if output is not None:
        save_model(chosen, output)
    return chosen
