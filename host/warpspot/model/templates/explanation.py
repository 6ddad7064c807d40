"""What a template spotter has learned."""

import numpy as np

from warpspot.model.explanation import Explanation
from warpspot.model.templates.schema import Templates
from warpspot.recordings.recording import Floats


def explain(model: Templates) -> Explanation:
    read = [channel for each in model.spotters for channel in model.quantizers[each.quantizer].channels]
    fronts = zip(model.labels, model.front.members, model.front.chosen, strict=True) if model.front else ()
    return Explanation(
        [_template(model, label) for label in range(len(model.labels))],
        np.bincount(read, minlength=len(model.sensor.channels)) / len(model.spotters),
        {
            label: [(len(each.channels), each.f1, number == chosen, number) for number, each in enumerate(members)]
            for label, members, chosen in fronts
        },
    )


def _template(model: Templates, label: int) -> tuple[Floats, str]:
    spotter = next((each for each in model.spotters if each.label == label), model.spotters[0])
    quantizer, steps = model.quantizers[spotter.quantizer], list(spotter.template)
    names = ", ".join(model.sensor.channels[index].name for index in quantizer.channels[:3])
    return np.array(quantizer.points, float)[steps], f"Its template of {len(steps)} steps, in {names}"
