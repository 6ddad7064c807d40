"""A model as an Arduino and PlatformIO library, for boards that warpspot does not know."""

from pathlib import Path

from warpspot.firmware.output import write_folder
from warpspot.firmware.sources import inside, recogniser_files, render, sensor_files
from warpspot.hardware.target import Target
from warpspot.model.schema import Model


def write_library(model: Model, name: str, target: Target, folder: Path) -> None:
    wiring = target.wiring
    context = {"model": model, "name": name, "wiring": wiring}
    example = {"Spot.ino": render("library/sketch.ino.j2", **context), **(sensor_files(wiring) if wiring else {})}
    files = {
        "library.properties": render("library/library.properties.j2", **context),
        "library.json": render("library/library.json.j2", **context),
        **inside("src", recogniser_files(model, name)),
        **inside("examples/Spot", example),
    }
    write_folder(folder, files, options=target.given)
