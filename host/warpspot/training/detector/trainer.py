"""The default spotter's trainer."""

from collections.abc import Iterator, Sequence

import numpy as np

from warpspot.errors import DataError
from warpspot.model.detector.schema import Detector
from warpspot.model.schema import Contract, Training
from warpspot.recordings.recording import Recording
from warpspot.training.detector.fitting import fit_network
from warpspot.training.detector.segments import Segments, gather
from warpspot.training.detector.sizing import outline
from warpspot.training.detector.thresholds import USUAL_FALSE_ALARMS, everyday_peaks, with_thresholds
from warpspot.training.detector.unlabelled import Unlabelled, unlabelled
from warpspot.training.network.augmenting import triples
from warpspot.training.options import Wishes
from warpspot.training.trainer import Trainer

_ENOUGH_BACKGROUND_S, _MOST_NAMED = 60, 20


class DetectorTrainer(Trainer):
    fastest_hz, has_trial = 200, True

    def fit(self, recordings: Sequence[Recording], sensor: Contract) -> Detector:
        random, wishes = np.random.default_rng(self.seed), self.options.get("wishes") or Wishes()
        if wishes.turns_about and not len(triples(sensor)):
            raise DataError("`turns_about` needs a sensor with channels for x, y and z, in that order")
        segments = gather(recordings, sensor, wishes.turns_about)
        found = unlabelled(segments)
        segments = segments.without(np.array([(each.start, each.end) for each in found], np.int64))
        examples, advice = tuple(np.bincount(segments.classes).tolist()), tuple(_advice(segments, found))
        training = Training("auto", self.board.name, self.seed, examples, advice)
        model = fit_network(outline(segments, self.board, training, wishes), segments, random)
        wish = USUAL_FALSE_ALARMS if wishes.false_alarms_per_hour is None else wishes.false_alarms_per_hour
        return with_thresholds(model, *everyday_peaks(model, segments, random), wish).checked()


def _advice(segments: Segments, found: list[Unlabelled]) -> Iterator[str]:
    if found:
        places = [f"{each.label!r} in {segments.place(each.start)}" for each in found[:_MOST_NAMED]]
        more = f", and {len(found) - _MOST_NAMED} more" if len(found) > _MOST_NAMED else ""
        yield f"what looks like a gesture without a label was left out of the background: {', '.join(places)}{more}"
    if (idle := np.diff(segments.idle).sum() / segments.sensor.rate_hz) < _ENOUGH_BACKGROUND_S:
        yield (
            f"there {'is no' if idle < 1 else f'are only {idle:.0f} s of'} motion without gestures, "
            "so synthetic motion stood in for it; "
            "a few minutes of real everyday motion as `background` are better at preventing false alarms"
        )
