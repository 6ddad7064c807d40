from warpspot.model.capture.schema import Capture
from warpspot.model.runner import Runner


class CaptureRunner(Runner[Capture]):
    """It never has an event."""
