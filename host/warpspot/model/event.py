"""What a model reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    """A spotted gesture. Its times count samples from 0, and `end` is exclusive."""

    label: str
    start: int
    end: int
    reported: int  # the sample with which the device announces it
    score: int
