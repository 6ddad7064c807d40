"""The default spotter's trainer."""

from collections.abc import Sequence

from warpspot.model.detector.schema import Detector
from warpspot.model.schema import Contract
from warpspot.recordings.recording import Recording
from warpspot.training.detector.fitting import fit_detector
from warpspot.training.options import Wishes
from warpspot.training.trainer import Trainer


class DetectorTrainer(Trainer):
    fastest_hz, has_trial = 200, True

    def fit(self, recordings: Sequence[Recording], sensor: Contract) -> Detector:
        return fit_detector(recordings, sensor, self.board, self.seed, self.options.get("wishes") or Wishes())
