"""What a detector asks of a processor."""

from collections import Counter

from warpspot.model.detector.schema import PHASES, Detector
from warpspot.model.resource_use import ResourceUse, layer_tables, layer_work


def resource_use(model: Detector) -> ResourceUse:
    channels, labels, taps = len(model.sensor.channels), len(model.labels), model.layers[0].inputs
    inputs, means = [each.inputs for each in model.layers], channels * bool(model.decimator.baseline)
    moved = model.history + sum(inputs[1:])
    return ResourceUse(
        ["detector", "decimator", "decoder", "network", *["roots"] * bool(means)],
        [*layer_tables(model.layers), 12 * channels, len(model.taps), 8 * labels],
        pointers=3 * len(model.layers),
        ram=6 * channels
        + 4 * means
        + 2 * taps
        + 2 * model.decoder.outputs
        + (4 * PHASES + 2) * labels
        + max(inputs)
        + model.history,
        work=Counter(
            channel=channels + 2 * means, tap=taps, path=(PHASES + 1) * labels, byte=moved, layer=len(model.layers)
        )
        + layer_work(model.layers),
    )
