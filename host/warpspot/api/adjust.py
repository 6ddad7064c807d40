"""`adjust`: a model that fires more or less readily, without training again."""

from collections.abc import Mapping

from warpspot.errors import WarpspotError
from warpspot.files import PathLike
from warpspot.model.file import ModelSource, load_model, save_model
from warpspot.model.schema import Model

_MOST_PERCENT, _LONGEST_COOL_DOWN_S = 1000, 60


def adjust(
    model: ModelSource,
    output: PathLike | None = None,
    *,
    sensitivity: float | Mapping[str, float] | None = None,
    cool_down_s: float | None = None,
) -> Model:
    """Set sensitivities, and the time after an event in which no gesture begins. What is not given stays.

    A sensitivity is in percent: 100 is as trained, 200 halves the threshold, and 0 turns the gesture off. In a mapping
    of labels, "" stands for all the others.
    """
    model = load_model(model)
    given = dict(sensitivity) if isinstance(sensitivity, Mapping) else {} if sensitivity is None else {"": sensitivity}
    if not given and cool_down_s is None:
        raise WarpspotError("there is nothing to adjust; give `sensitivity` or `cool_down_s`")
    if unknown := [label for label in given if label and label not in model.labels]:
        raise WarpspotError(f"the model has no gesture {unknown[0]!r}; it has {', '.join(model.labels)}")
    if not all(each == 0 or 10 <= each <= _MOST_PERCENT for each in given.values()):
        raise WarpspotError(f"`sensitivity` is in percent, from 10 to {_MOST_PERCENT}; 100 is as trained, and 0 is off")
    if not 0 <= (cool_down_s or 0) <= _LONGEST_COOL_DOWN_S:
        raise WarpspotError(f"`cool_down_s` must be from 0 to {_LONGEST_COOL_DOWN_S} s")
    percents = {label: round(own) for label in model.labels if (own := given.get(label, given.get(""))) is not None}
    adjusted = model.adjusted(percents, cool_down_s).checked()
    if output is not None:
        save_model(adjusted, output)
    return adjusted
