"""What a detector asks of a processor."""

from collections import Counter

from warpspot.model.detector.schema import PHASES, Detector
from warpspot.model.resource_use import ResourceUse, layer_tables, layer_work


def resource_use(model: Detector) -> ResourceUse:
    channels, paths, taps = len(model.sensor.channels), PHASES * len(model.labels), model.layers[0].inputs
    return ResourceUse(
        ["detector", "decimator", "decoder", "network"],
        [*layer_tables(model.layers), 12 * channels, len(model.taps), 2 * len(model.labels)],
        pointers=2 * len(model.layers),
        ram=6 * channels + 2 * taps + 6 * paths + sum(each.inputs for each in model.layers),
        work=Counter(channel=channels, tap=taps, path=paths) + layer_work(model.layers),
    )
