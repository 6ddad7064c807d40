"""A classifier on the host: of gestures that are cut out already, or of a stream with its gate or button."""

from collections.abc import Iterator

import numpy as np

from warpspot.model.arrays import Counts
from warpspot.model.classifier.estimators import scorer
from warpspot.model.classifier.features import packed, shape_features, to_codes
from warpspot.model.classifier.schema import Classifier
from warpspot.model.classifier.statistics import measures
from warpspot.model.contract import Stream, cut_outs
from warpspot.model.event import Event
from warpspot.model.runner import Runner
from warpspot.model.stages.cutter import Cut, Cutter
from warpspot.model.trace import Trace
from warpspot.recordings.recording import FEWEST_SAMPLES, Recording


class ClassifierRunner(Runner[Classifier]):
    def __init__(self, model: Classifier) -> None:
        self._model, self._score, self._cutter = model, scorer(model.estimator), Cutter(model.gate, model.longest)

    def feed(self, counts: Counts, finish: bool = False) -> Trace:
        return self._trace(self._cutter.feed(counts, finish), by_gate=self._cutter.by_gate)

    def press(self, held: bool) -> None:
        self._cutter.press(held)

    def streams(self, recording: Recording) -> list[Stream]:
        return [each for each in cut_outs(recording, self._model.sensor) if len(each.counts) >= FEWEST_SAMPLES]

    def run_each(self, pieces: list[Counts]) -> list[Trace]:
        kept = [each[: self._model.longest] for each in pieces]
        whole = self._trace([Cut(own, 0, len(own), len(each) - 1) for own, each in zip(kept, pieces, strict=True)])
        return [
            Trace({name: rows[index : index + 1] for name, rows in whole.stages.items()}, [event])
            for index, event in enumerate(whole.events)
        ]

    def warnings(self, recording: Recording, events: list[Event]) -> Iterator[str]:
        if len(events) < max(1, len(recording.gestures)):
            yield f"{recording.path}: skipped, with under {FEWEST_SAMPLES} samples"
        if any(event.end <= event.reported for event in events):
            yield f"{recording.path} is longer than the device's {self._model.longest} samples, so only those were used"

    def _trace(self, cuts: list[Cut], by_gate: bool = False) -> Trace:
        model = self._model
        if not cuts:
            return Trace.empty(model.stages)
        counts, spans = packed([cut.counts for cut in cuts])
        shape, codes = shape_features(model, counts, spans), np.empty((len(cuts), 0), np.uint16)
        if model.statistics:
            codes = to_codes(measures(counts, spans, np.array(model.shifts), model.keeps_samples), model.statistics)
        scores = self._score(shape, codes)
        # The gate's cuts may be no gesture, but a held button always gets one of the labels.
        winners = scores[:, : None if by_gate else len(model.labels)].argmax(axis=1)
        kept = np.flatnonzero(winners < len(model.labels))
        strengths = scores[kept, winners[kept]].clip(-32768, 32767).tolist()
        events = [Event(model.labels[winners[at]], *cuts[at][1:], own) for at, own in zip(kept, strengths, strict=True)]
        return Trace({"shape": shape[kept], "statistics": codes[kept], "scores": scores[kept]}, events)
