"""The model file: one JSON object."""

import re
from pathlib import Path
from typing import cast

import msgspec

from warpspot.errors import ModelError
from warpspot.files import PathLike, check_replaceable, read_versioned, write_atomically
from warpspot.model.kinds import KINDS
from warpspot.model.schema import FORMAT_VERSION, Model

FORMAT = "warpspot-model"
MAX_BYTES = 64 * 2**20

ModelSource = Model | PathLike


def load_model(source: ModelSource) -> Model:
    if isinstance(source, Model):
        return source.checked()
    model = read_versioned(Path(source), cast(type[Model], KINDS), FORMAT, FORMAT_VERSION, MAX_BYTES, ModelError)
    return msgspec.structs.replace(model, version=FORMAT_VERSION)


def check_model_output(path: Path) -> None:
    check_replaceable(path, FORMAT, FORMAT_VERSION)


def save_model(model: Model, path: PathLike) -> None:
    check_model_output(Path(path))
    write_atomically(Path(path), model_json(model))


def model_json(model: Model) -> bytes:
    text = msgspec.json.format(msgspec.json.encode(model.checked()), indent=1)
    # Each list of numbers goes on one line. A string cannot hold a raw line break, so none is touched.
    return re.sub(rb"\[\n[-\d,\s]+\]", lambda numbers: b"".join(numbers[0].split()), text) + b"\n"
