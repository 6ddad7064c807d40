"""The failures that a user can cause and mend. The command line prints them and exits with 2."""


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
