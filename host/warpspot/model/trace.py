"""The output of every stage of a model, which `verify` compares between the host and the device."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpspot.model.event import Event


class Stage(NamedTuple):
    name: str
    dtype: str  # on the wire
    columns: list[str]  # in words


def row_type(stages: Sequence[Stage]) -> np.dtype[np.void]:
    return np.dtype([(each.name, each.dtype, (len(each.columns),)) for each in stages])


@dataclass(frozen=True, eq=False)
class Trace:
    stages: Mapping[str, NDArray[np.integer]]  # a row for each step or each event, by the model's cadence
    events: list[Event]

    @classmethod
    def empty(cls, stages: Sequence[Stage]) -> "Trace":
        return cls({each.name: np.empty((0, len(each.columns)), np.int64) for each in stages}, [])
