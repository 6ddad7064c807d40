"""What a template spotter asks of a processor."""

from collections import Counter

from warpspot.model.resource_use import ResourceUse
from warpspot.model.templates.schema import Templates


def resource_use(model: Templates) -> ResourceUse:
    channels, spotters, quantizers = len(model.sensor.channels), model.spotters, model.quantizers
    coordinates = [len(each.channels) * (len(each.points) + 1) for each in quantizers]
    costs = [len(quantizers[each.quantizer].points) * (len(each.template) + 1) for each in spotters]
    return ResourceUse(
        ["templates", "arbiter", "column", "decimator", "quantizer", "spotter"],
        [*costs, *coordinates, 12 * channels, 12 * len(spotters) + 2 * len(quantizers)],
        pointers=len(spotters) + 2 * len(quantizers),
        ram=2 * model.cells + 6 * channels + 8 * len(spotters) + model.history * len(quantizers),
        stamps=model.cells,
        stamped_steps=max(each.longest for each in spotters),
        # At worst every spotter fires at once: a column, a reset, a replay, and the starts are clipped.
        work=Counter(
            channel=channels,
            coordinate=sum(coordinates),
            column=sum(each.window + 3 for each in spotters),
            cell=sum((each.window + 3) * len(each.template) for each in spotters),
        ),
    )
