"""The registry of the kinds of model.

A kind is a folder named as its tag, with `schema`, `runner`, `resource_use` and `explanation`, and a pair of C
templates under that name. The last three modules load when they are first needed, because kernels are slow to load.
"""

from pkgutil import resolve_name
from typing import Any, cast

from warpspot.model.capture.schema import Capture
from warpspot.model.capture.schema import capture_model as capture_model
from warpspot.model.classifier.schema import Classifier
from warpspot.model.detector.schema import Detector
from warpspot.model.explanation import Explanation
from warpspot.model.resource_use import ResourceUse
from warpspot.model.runner import Runner
from warpspot.model.schema import Model
from warpspot.model.templates.schema import Templates

KINDS: Any = Detector | Templates | Classifier | Capture


def start(model: Model) -> Runner[Model]:
    return cast(Runner[Model], _supplied(model, f"runner:{type(model).__name__}Runner"))


def resource_use(model: Model) -> ResourceUse:
    return cast(ResourceUse, _supplied(model, "resource_use:resource_use"))


def explain(model: Model) -> Explanation:
    return cast(Explanation, _supplied(model, "explanation:explain"))


def _supplied(model: Model, name: str) -> object:
    return resolve_name(f"warpspot.model.{model.kind}.{name}")(model)
