"""The 33 features of Krishna et al. (2018) in floating point, as the paper has them."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from warpspot.errors import DataError
from warpspot.model.classifier.schema import MEASURES
from warpspot.recordings.recording import FEWEST_SAMPLES, Floats, Indices, Recording

NAMES = (*MEASURES[:6], "hilbert_mean", *MEASURES[6:])


class GestureFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from gestures, as recordings or as arrays of samples, to eleven features a channel."""

    def fit(self, gestures: Any, labels: Any = None) -> Self:
        return self

    def transform(self, gestures: Iterable[ArrayLike | Recording]) -> Floats:
        arrays = (each.samples if isinstance(each, Recording) else np.asarray(each, float) for each in gestures)
        return np.array(list(map(paper_features, arrays)))

    def get_feature_names_out(self, channels: Iterable[str] | None = None) -> NDArray[np.str_]:
        return np.array(
            [f"{name}_{channel}" for name in NAMES for channel in ("xyz" if channels is None else channels)]
        )

    def __sklearn_is_fitted__(self) -> bool:
        return True


def partners(channels: int) -> Indices:
    """Each channel's pair: y for x, z for y, and x for z."""
    return np.array([each - 2 if each % 3 == 2 else min(each + 1, channels - 1) for each in range(channels)])


def paper_features(samples: Floats) -> Floats:
    count = len(samples)
    if samples.ndim != 2 or count < FEWEST_SAMPLES:
        raise DataError(
            f"a gesture needs at least {FEWEST_SAMPLES} rows of samples, and this has the shape {samples.shape}"
        )
    spectrum, other = np.fft.rfft(samples, axis=0), partners(samples.shape[1])
    turns = -1j * (np.arange(len(spectrum)) * 2 % count != 0)  # not the first term, nor an even count's last
    hilbert, scores = np.fft.irfft(turns[:, None] * spectrum, count, axis=0), _standardised(samples)
    hilbert *= scores.any(axis=0)
    return np.concatenate(
        [
            samples.mean(axis=0),
            (scores**3).mean(axis=0),
            (scores**4).mean(axis=0) - 3 * scores.any(axis=0),
            (scores * scores[:, other]).mean(axis=0),
            (samples * samples[:, other]).sum(axis=0),
            (abs(spectrum) ** 2).sum(axis=0),
            np.zeros(len(other)),  # the Hilbert mean, which would only be rounding noise
            (_standardised(hilbert) ** 3).mean(axis=0),
            hilbert.min(axis=0),
            hilbert.max(axis=0),
            (hilbert**2).sum(axis=0),
        ]
    )


def _standardised(samples: Floats) -> Floats:
    """Zeros for a constant channel."""
    return np.asarray((samples - samples.mean(axis=0)) / np.where(np.ptp(samples, axis=0), samples.std(axis=0), np.inf))
