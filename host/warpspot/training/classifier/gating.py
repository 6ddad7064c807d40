"""The motion gate: fitting it to streams, learning from its cuts, and checking that it works."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from warpspot.evaluation.accuracy import accuracy
from warpspot.evaluation.matching import match
from warpspot.model.classifier.features import packed
from warpspot.model.classifier.schema import Classifier
from warpspot.model.contract import LabelledStream, labelled_streams
from warpspot.model.playback import played
from warpspot.model.schema import MAX_LABELS, Contract
from warpspot.model.stages.cutter import Cut, Cutter
from warpspot.model.stages.gate import MOST_SAMPLES, Gate
from warpspot.recordings.labels import is_gesture
from warpspot.recordings.recording import FEWEST_SAMPLES, Indices, Recording
from warpspot.recordings.segmenting import LOOSE_S
from warpspot.results import held_back
from warpspot.training.classifier.examples import Examples

NO_GESTURE = "(no gesture)"  # the last label, until training ends

_THRESHOLDS, _PATIENCES_S = 2 ** np.arange(-1, 3.5, 0.5), (0.15, 0.25, 0.4, 0.6)  # the first are factors
_FALSE_CUT = 0.25  # of a gesture, since most are then rejected
_WORTH_CHANGING = 0.02
_FEWEST_FALSE_CUTS = 4
_GOOD_ENOUGH = 0.8  # of the accuracy with the button
_CHECKED = 400  # recordings


class GateData:
    """The streams, the loose takes, and perhaps the tight cuts, which the gate cuts otherwise than the labels."""

    def __init__(self, recordings: Sequence[Recording], sensor: Contract, with_tight_cuts: bool) -> None:
        self._rate_hz, self._streams, owners, known = sensor.rate_hz, list[LabelledStream](), [], 0
        for each in recordings:
            for stream in (
                labelled_streams(each, sensor) if each.gestures and is_gesture(each.gestures[0].label) else ()
            ):
                beside = len(stream.counts) - sum(end - start for _, start, end in stream.gestures)
                if with_tight_cuts or beside >= LOOSE_S * sensor.rate_hz:
                    self._streams.append(stream)
                    owners += [known + index for index in stream.indices]
            known += len(each.gestures)
        self._owners = np.array(owners, np.int64)  # of each gesture, among all examples
        self._is_real = any(not each.has_takes for each in self._streams)
        if self._streams:
            self._counts, firsts = played(self._streams, sensor.rate_hz)
            spans = [
                (0, first + own.start, first + own.end)
                for each, first in zip(self._streams, firsts, strict=True)
                for own in each.gestures
            ]
            self._gestures = np.array(spans, np.int64).reshape(-1, 3)

    def tuned(self, gate: Gate) -> Gate:
        """The one whose cuts are most like the labels. Only real streams show what lies between gestures."""
        if not self._is_real or not len(self._gestures):
            return gate
        best = max(self._neighbours(gate), key=self._likeness)
        return best if self._likeness(best) > self._likeness(gate) + _WORTH_CHANGING else gate

    def with_cuts(self, examples: Examples, gate: Gate) -> Examples:
        """The gate's cuts become further examples: of the gesture that they found, or else of none."""
        if not self._streams or not len(self._gestures):
            return examples
        cuts, spans, matches = self._cuts(gate)
        nearest = np.searchsorted(self._gestures[:, 1], spans[:, 1]).clip(max=len(self._gestures) - 1)
        places = np.searchsorted(examples.numbers, self._owners[np.where(matches >= 0, matches, nearest)]).clip(
            max=len(examples.numbers) - 1
        )
        starts, ends = self._gestures[:, 1:].T
        inside = np.array(
            [
                (np.minimum(ends, end) - np.maximum(starts, start)).clip(0).sum() / (end - start)
                for _, start, end in spans
            ]
        )
        is_false = (matches < 0) & (inside < 0.5)
        rejects = is_false.sum() >= _FEWEST_FALSE_CUTS and len(examples.labels) < MAX_LABELS
        kept = np.flatnonzero((matches >= 0) | (is_false & rejects))
        counts, all_spans = packed([*examples.pieces, *(cuts[at].counts for at in kept)])
        classes = np.where(is_false, len(examples.labels), examples.classes[places])[kept]
        return replace(
            examples.only(np.append(np.arange(len(examples.spans)), places[kept])),
            labels=(*examples.labels, *[NO_GESTURE] * int(rejects)),
            counts=counts,
            spans=all_spans,
            classes=np.append(examples.classes, classes),
        )

    def _neighbours(self, gate: Gate) -> Iterator[Gate]:
        usual_shortest = round(np.percentile(np.diff(self._gestures[:, 1:]), 5) / 3)
        for factor, change, seconds in product(_THRESHOLDS, (-1, 0, 1), _PATIENCES_S):
            threshold, smoothing = (
                int(np.clip(gate.threshold * factor, 1, 2**17)),
                int(np.clip(gate.smoothing + change, 1, 12)),
            )
            shortest = int(np.clip(usual_shortest, FEWEST_SAMPLES, MOST_SAMPLES))
            yield Gate(
                threshold, smoothing, gate.linger, max(gate.linger + 1, round(seconds * self._rate_hz)), shortest
            )

    def _cuts(self, gate: Gate) -> tuple[list[Cut], Indices, Indices]:
        """Also their spans, and the gesture that each has found, or -1."""
        cuts = Cutter(gate, MOST_SAMPLES).feed(self._counts, finish=True)
        spans = np.array([(0, each.start, each.end) for each in cuts], np.int64).reshape(-1, 3)
        return cuts, spans, match(spans, self._gestures)

    def _likeness(self, gate: Gate) -> float:
        _, spans, matches = self._cuts(gate)
        edges = np.stack([spans[matches >= 0, 1:], self._gestures[matches[matches >= 0], 1:]])
        shared, union = (edges[..., 1].min(0) - edges[..., 0].max(0)), (edges[..., 1].max(0) - edges[..., 0].min(0))
        return float((shared / union).sum() / (len(self._gestures) + _FALSE_CUT * (matches < 0).sum()))


def gated_f1(model: Classifier, recordings: Sequence[Recording]) -> tuple[float, bool]:
    """The event F1 behind the gate, and whether that is near enough to the accuracy with the button."""
    labelled = [each for each in recordings if each.gestures]
    with held_back():  # the advice has them already
        result = accuracy([model], [labelled[:: len(labelled) // _CHECKED + 1]], "")
    assert result.gated
    return result.gated.event_f1, result.gated.event_f1 >= _GOOD_ENOUGH * result.button_accuracy
