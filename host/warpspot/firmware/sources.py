"""The C that a model becomes: its tables, and the runtime that reads them."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from warpspot.errors import OutputError
from warpspot.files import TEMPLATES
from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import table_bytes, text_size
from warpspot.hardware.sensors import Wiring
from warpspot.model.file import ModelSource
from warpspot.model.kinds import resource_use
from warpspot.model.schema import Model

RUNTIME_VERSION = 2  # WARPSPOT_RUNTIME_VERSION

# These would collide with the application's own names, or hide a header that Arduino needs.
_TAKEN_NAMES = ("frame", "hal", "i2c", "live", "math", "recogniser", "replay", "sensor", "string", "text", "time")

Files = dict[str, bytes]  # by relative path


def recogniser_files(model: Model, name: str) -> Files:
    """All that a user's own firmware needs."""
    avr = load_board("mega2560").family
    parts = resource_use(model).parts
    runtime = {"warpspot.h", *(f"warpspot_{part}.{suffix}" for part in ["port", *parts] for suffix in "ch")}
    files = {path: content for path, content in copied(TEMPLATES / "runtime").items() if path in runtime}
    context = {
        "model": model,
        "name": name,
        "hash": model.hash,
        "channels": len(model.sensor.channels),
        "headers": [f"warpspot_{part}.h" for part in parts if f"warpspot_{part}.h" in files],
        "runtime_version": RUNTIME_VERSION,
        "text_size": text_size(model),
        "label_constants": _constants(model.labels),
        "too_large_for_avr": table_bytes(model, avr.pointer_bytes) > avr.table_bytes,
    }
    return files | {f"{name}.{suffix}": render(f"model/{model.kind}.{suffix}.j2", **context) for suffix in "hc"}


def sensor_files(wiring: Wiring | None) -> Files:
    """The driver, or only its headers if there is no sensor."""
    files = copied(TEMPLATES / "sensor")
    if wiring is None:
        return {path: content for path, content in files.items() if path.endswith(".h")}
    return files | {"sensor_tables.h": render("sensor/sensor_tables.h.j2", wiring=wiring)}


def c_name(given: str | None, model: ModelSource) -> str:
    """The prefix of the model's files and symbols: the given one, or else after the model file."""
    stem = model.c_name if isinstance(model, Model) else Path(model).stem
    name = given or re.sub(r"[^a-z0-9]+", "_", stem.lower())
    if re.fullmatch(r"(?!warpspot|std)[a-z][a-z0-9_]{0,39}", name) and name not in _TAKEN_NAMES:
        return name
    if given:
        raise OutputError(
            f"{given!r} cannot name the model in C; use lower-case letters, digits and _, "
            f"and none of warpspot, {', '.join(_TAKEN_NAMES)}"
        )
    return Model.c_name


def copied(folder: Path) -> Files:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.suffix not in (".j2", ".pyc")
    }


def inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": content for path, content in files.items()}


def render(template: str, **context: object) -> bytes:
    return _environment().get_template(template).render(context).encode()


def c_string(text: str) -> str:
    """A literal that is also safe inside a comment, and free of trigraphs."""
    return '"' + re.sub(rb"[^\w .,:;+()/-]", lambda byte: b"\\%03o" % ord(byte[0]), text.encode()).decode() + '"'


def _c_row(numbers: Sequence[int]) -> str:
    return "\n    ".join(re.findall(r"\S.{0,94},|\S+", " ".join(f"{number}," for number in numbers)))


def _constants(labels: Sequence[str]) -> list[str]:
    """An identifier's tail for each label, numbered if the names alone would collide."""
    names = [re.sub(r"[^A-Z0-9]+", "_", label.upper()).strip("_") for label in labels]
    if all(names) and len(set(names)) == len(names):
        return names
    return [f"{index}_{name}".rstrip("_") for index, name in enumerate(names)]


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(c_string=c_string, c_row=_c_row, hex="0x{:02X}".format)
    return environment
