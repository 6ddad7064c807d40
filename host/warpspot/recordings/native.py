"""Writing the native CSV: time, one column per channel, the label, and perhaps the subject."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from warpspot.errors import OutputError
from warpspot.progress import tracked
from warpspot.recordings.recording import Recording


def native_csv(recording: Recording) -> bytes:
    """Without a rate there is no time column."""
    columns = {
        column_title(*each[:2]): map(repr, each[2])
        for each in zip(recording.channels, recording.units, recording.samples.T.tolist(), strict=True)
    }
    if recording.times is not None or recording.rate_hz:
        times = np.arange(len(recording)) / (recording.rate_hz or 1) if recording.times is None else recording.times
        columns = {"time [s]": map(repr, (times - times[0]).round(9).tolist()), **columns}
    labels = [csv_cell(recording.idle_label or "")] * len(recording)
    for label, start, end in recording.gestures:
        labels[start:end] = [csv_cell(label)] * (end - start)
    texts = {"label": labels} | ({"subject": [csv_cell(recording.subject)] * len(labels)} if recording.subject else {})
    rows = [map(csv_cell, [*columns, *texts]), *zip(*columns.values(), *texts.values(), strict=True)]
    return "".join(",".join(row) + "\n" for row in rows).encode()


def write_native(recordings: Sequence[Recording], folder: Path) -> None:
    """A file for each recording, under `training` and `testing` if there is a test split. It is all or none."""
    if folder.exists() and (not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir())):
        raise OutputError(f"{folder} is not empty, and a recording is never overwritten; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    split = any(each.held_out for each in recordings)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as draft:  # readers pass over a hidden folder
        for number, each in enumerate(tracked(recordings, "writing"), 1):
            part = "testing" if each.held_out else "training" if split else ""
            home = Path(draft, part, safe_name(each.label or each.idle_label or "streams"))
            home.mkdir(parents=True, exist_ok=True)
            (home / f"{number:05}.csv").write_bytes(native_csv(each))
        for home in list(Path(draft).iterdir()):
            home.rename(folder / home.name)


def safe_name(label: str) -> str:
    return re.sub(r"[^\w-]+", "_", label)[:60].strip("_") or "gesture"


def column_title(channel: str, unit: str) -> str:
    return f"{channel} [{unit}]" if unit else channel


def csv_cell(text: str) -> str:
    """Text that stays text. A spreadsheet would run `=1+1`, but not after a space, which reading strips."""
    text = " " + text if text.startswith(("=", "+", "-", "@")) else text
    return text if re.fullmatch(r"(\w[\w \[\]/]*)?", text) else '"' + text.replace('"', '""') + '"'
