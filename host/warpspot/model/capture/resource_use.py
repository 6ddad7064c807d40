from warpspot.model.capture.schema import Capture
from warpspot.model.resource_use import ResourceUse


def resource_use(model: Capture) -> ResourceUse:
    return ResourceUse([])
