"""The registry of training methods. Each one's libraries are loaded only when it is used."""

from pkgutil import resolve_name
from typing import NamedTuple, cast

from warpspot.errors import WarpspotError, refuse_unused
from warpspot.model.schema import Model
from warpspot.training.options import TrainingOptions, flattened
from warpspot.training.trainer import Trainer

ESTIMATORS = ("extra-trees", "random-forest", "gradient-boosting", "bagging", "decision-tree", "naive-bayes", "ridge")


class Method(NamedTuple):
    trainer: str
    options: tuple[str, ...] = ()  # that it alone takes
    keeps_front: bool = False


METHODS = {  # by task and name
    "spot": {
        "auto": Method("detector.trainer:DetectorTrainer", ("wishes",)),
        "wlcss": Method("templates.wlcss:WlcssTrainer"),
        "mofsd": Method("templates.mofsd.trainer:MofsdTrainer", ("search",), keeps_front=True),
    },
    "classify": {
        "auto": Method("classifier.trainer:AutoTrainer", ("gate",)),
        **dict.fromkeys(ESTIMATORS, Method("classifier.trainer:EstimatorTrainer", ("gate",))),
    },
}
_OWN_ESTIMATOR = {"classify": Method("classifier.trainer:AdoptingTrainer", ("gate",))}  # by task


def trainer_for(options: TrainingOptions) -> Trainer:
    """A method that suits only one task implies it."""
    task, name = options.get("task"), "auto" if options.get("method") is None else options["method"]
    methods = _OWN_ESTIMATOR
    if isinstance(name, str):
        letters = "".join(filter(str.isalpha, name.lower()))  # ExtraTrees and extra_trees are extra-trees
        name = next((each for own in METHODS.values() for each in own if each.replace("-", "") == letters), name)
        methods = {task: own[name] for task, own in METHODS.items() if name in own}
    task = task or next(iter(methods), "spot")
    if task not in METHODS:
        raise WarpspotError(f"unknown task {task!r}; choose {' or '.join(METHODS)}")
    if task not in methods:
        raise WarpspotError(f'unknown method {name!r} for `task="{task}"`; choose {", ".join(METHODS[task])}')
    for other_task, own in METHODS.items():
        for other_name, other in own.items():
            unused = flattened(options, *(set(other.options) - set(methods[task].options)))
            is_tasks = all(each.options == other.options for each in own.values())
            refuse_unused(f'without `task="{other_task}"`' + f' and `method="{other_name}"`' * (not is_tasks), **unused)
    trainer = resolve_name(f"warpspot.training.{methods[task].trainer}")
    return cast(Trainer, trainer(options | {"task": task, "method": name}))


def trainer_of(model: Model) -> Trainer:
    """For what a method can still do with a finished model. Only one that keeps a front has to be loaded."""
    method = METHODS[model.task].get(model.training.method)
    return trainer_for({"method": model.training.method}) if method and method.keeps_front else Trainer({})
