"""The settings by which gestures are cut out of a stream."""

from typing import Annotated

from msgspec import Meta

from warpspot.model.schema import Part, Word
from warpspot.recordings.recording import FEWEST_SAMPLES

MOST_SAMPLES = 4096


class Gate(Part, frozen=True, omit_defaults=True):
    """Motion is the distance of the first three channels from a running mean."""

    threshold: Annotated[int, Meta(ge=1, le=2**17)]  # in counts; a gesture goes on above half of it
    smoothing: Annotated[int, Meta(ge=0, le=12)]  # the mean follows by 2^-smoothing a sample
    linger: Word  # quiet samples that still belong to a gesture
    patience: Annotated[int, Meta(ge=1, lt=2**16)]  # quiet samples that end it
    shortest: Annotated[int, Meta(ge=FEWEST_SAMPLES, le=MOST_SAMPLES)]
    enabled: bool = True  # otherwise only the button cuts
    rejects: bool = False  # the model has one more output, for a cut of the gate's that is no gesture
