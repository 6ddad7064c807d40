"""The failures that a user can cause and mend. The command line prints them and exits with 2.

A message names an argument in backticks, as `rate_hz` or `sensor="none"`, and the command line shows its flag.
"""

from collections.abc import Collection, Mapping


class WarpspotError(Exception):
    """An expected failure; its text names the cause."""


class DataError(WarpspotError):
    """A recording cannot be read, or does not suit the job."""


class ModelError(WarpspotError):
    """A model is damaged, too new, or could overflow."""


class FitError(WarpspotError):
    """A model needs more than the board has."""


class SensorError(WarpspotError):
    """A sensor cannot give what a model needs."""


class OutputError(WarpspotError):
    """Writing the result would destroy something."""


class ToolError(WarpspotError):
    """A board, compiler or emulator is unknown, missing, or failed."""


class DeviceError(WarpspotError):
    """The device does not answer, or runs other firmware."""


class CancelledError(WarpspotError):
    """For a progress callback to raise, which stops the work."""


def refuse_unused(situation: str, **arguments: object) -> None:
    """An argument that was given must have an effect."""
    if given := [f"`{name}`" for name, value in arguments.items() if value is not None and value is not False]:
        raise WarpspotError(f"{' and '.join(given)} would have no effect {situation}")


def refuse_unknown(options: Mapping[str, object], known: Collection[str]) -> None:
    """As Python does for a function that lists its arguments."""
    if unknown := options.keys() - set(known):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
