"""What a classifier asks of a processor."""

from collections import Counter

from warpspot.model.classifier.forest import Forest
from warpspot.model.classifier.schema import BINS, TRANSFORMED, Bayes, Classifier, Linear, Perceptron
from warpspot.model.resource_use import ResourceUse, layer_tables, layer_work


def resource_use(model: Classifier) -> ResourceUse:
    channels, labels, count = len(model.sensor.channels), model.outputs, len(model.statistics)
    own = ResourceUse(["cutter"], ram=model.feature_count + count + 4 * labels, work=Counter(channel=channels))
    if model.shape:
        own.parts.append("shape")
        own.ram += (2 * BINS + 4) * channels + 2 * model.shape_scratch
        own.work["bin"] = own.answer["bin"] = BINS * (3 + channels)
        own.answer["point"] = model.shape_features
    if count:
        own.parts.append("statistics")
        own.tables.append(6 * count + channels)
        own.pointers, own.ram = count, own.ram + 40 * channels
        own.work["sum"], own.answer["statistic"] = channels, count
    if model.keeps_samples:
        transformed = [each.channel for each in model.statistics if each.measure in TRANSFORMED]
        runs = sum(channel != before for before, channel in zip([-1, *transformed], transformed, strict=False))
        own.parts.append("hilbert")
        own.ram += model.longest * (2 * channels + 1)
        own.answer.update(lag=runs * model.longest**2 // 2, sum=2 * runs * model.longest)
    match model.estimator:
        case Perceptron(layers):
            own.parts.append("network")
            own.tables += layer_tables(layers)
            own.ram += sum(each.inputs for each in layers[1:])
            own.answer += layer_work(layers)
        case Linear(layer):
            own.parts.append("network")
            own.tables += layer_tables([layer])
            own.answer += layer_work([layer, layer])
        case Bayes():
            own.parts.append("bayes")
            own.tables += [4 * labels * count, 4 * labels]
            own.answer["normal"] = labels * count
        case Forest() as forest:
            own.parts.append("forest")
            own.tables += [*map(len, forest.codes), 2 * labels]
            own.pointers += len(forest.roots)
            own.answer["node"] = sum(forest.depths) + len(forest.roots) * (2 + max(map(len, forest.leaves)))
    return own
