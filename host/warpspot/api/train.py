"""`train`: recordings become a model that fits a board."""

from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from warpspot.evaluation.folds import for_training
from warpspot.files import PathLike
from warpspot.model.file import check_model_output, save_model
from warpspot.model.schema import Model
from warpspot.progress import OnProgress
from warpspot.recordings.examples import fingerprints
from warpspot.recordings.importing.sources import Data
from warpspot.results import command, warn, warnings_so_far
from warpspot.training.methods import trainer_for
from warpspot.training.options import TrainingOptions, read_data


@command
def train(
    data: Data,
    output: PathLike | None = None,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[TrainingOptions],
) -> Model:
    """Train a model, and save it to `output` if that is given. It keeps the warnings as its advice."""
    path, trainer = None if output is None else Path(output), trainer_for(options)
    if path:
        check_model_output(path)
    recordings = for_training(read_data(data, options))
    model = trainer.train(trainer.prepared(recordings), path)
    warn(*model.training.advice)
    marks = b"".join(fingerprints(recordings))
    model = replace(model, training=replace(model.training, advice=tuple(warnings_so_far()), fingerprints=marks))
    if path:
        save_model(model, path)
    return model
