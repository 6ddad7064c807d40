"""What a model has learned, for the report."""

from dataclasses import dataclass, field

from warpspot.recordings.recording import Floats


@dataclass(frozen=True)
class Explanation:
    learned: list[tuple[Floats | None, str]]  # for each label a curve per channel, if there is one, and a caption
    channel_shares: Floats
    fronts: dict[str, list[tuple[int, float, bool, int]]] = field(default_factory=dict)  # channels, F1, chosen, number


def explain_slopes(slopes: Floats, channel_weights: Floats) -> Explanation:
    """`slopes` has a curve in time for each label and channel."""
    caption = "The motion that the network's weights favour"
    curves = [(each.T - each.mean(axis=1), caption) for each in slopes]
    return Explanation(list(curves), channel_weights / (channel_weights.sum() or 1))
