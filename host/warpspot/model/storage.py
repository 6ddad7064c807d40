"""The model file: one JSON object."""

import re
from pathlib import Path

import msgspec

from warpspot.errors import ModelError, OutputError
from warpspot.files import PathLike, write_atomically
from warpspot.model.schema import FORMAT_VERSION, Model

MAX_BYTES = 64 * 2**20

ModelSource = Model | PathLike


class _Heading(msgspec.Struct):
    format: str = ""
    version: int = 0


def load_model(source: ModelSource) -> Model:
    if isinstance(source, Model):
        return source.checked()
    path = Path(source)
    if not path.is_file():
        raise ModelError(f"{path}: no such model file")
    if path.stat().st_size > MAX_BYTES:
        raise ModelError(f"{path} is not a warpspot model: it is larger than {MAX_BYTES // 2**20} MiB")
    content = path.read_bytes()
    try:
        heading = msgspec.json.decode(content, type=_Heading)
        if heading.format == "warpspot-model" and heading.version == FORMAT_VERSION:
            return msgspec.json.decode(content, type=Model)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, ModelError) as error:
        raise ModelError(f"{path} is damaged, or not a warpspot model: {error}") from None
    if heading.version > FORMAT_VERSION and heading.format == "warpspot-model":
        raise ModelError(
            f"{path} has the newer format version {heading.version}, and this warpspot reads "
            f"version {FORMAT_VERSION}; upgrade warpspot"
        )
    raise ModelError(f"{path} is not a warpspot model: its format or version is missing")


def check_replaceable(path: Path) -> None:
    """Refuse to put a model in the place of anything but a model."""
    if path.is_dir():
        raise OutputError(f"{path} is a folder; name a file, such as {path / 'model.json'}")
    if path.exists():
        with path.open("rb") as file:
            head = file.read(4096)
        if head.strip() and b"warpspot-model" not in head:
            raise OutputError(f"{path} exists and is not a model; choose another name")


def save_model(model: Model, path: PathLike) -> None:
    check_replaceable(Path(path))
    write_atomically(Path(path), model_json(model))


def model_json(model: Model) -> bytes:
    text = msgspec.json.format(msgspec.json.encode(model.checked()), indent=1)
    # Each list of numbers goes on one line. A string cannot hold a raw line break, so none is touched.
    return re.sub(rb"\[\n[-\d,\s]+\]", lambda numbers: b"".join(numbers[0].split()), text) + b"\n"
