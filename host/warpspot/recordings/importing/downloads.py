"""Public data sets by name. Each is downloaded once, into the user's cache."""

from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from warpspot.errors import DataError


class Download(NamedTuple):
    url: str
    sha256: str | None  # None where the archive is made on request


DOWNLOADS = {
    "uwave": Download(
        "http://zhen-wang.appspot.com/rice/files/uwave/uWaveGestureLibrary.zip",
        "044855038932dfe6a83ba67e327a93a75dd0fd383543643298dd205e7eac70be",
    ),
    # A mirror; the hash is the official file's.
    "sony": Download(
        "https://github.com/raoulg/gestures/raw/main/gestures-dataset.zip",
        "4a6c5ac1d408f8405d456e0404b424b905ea49425c663fb08f0c3ab341efd32d",
    ),
    "letters": Download("https://github.com/federico-terzi/gesture-keyboard/archive/HEAD.zip", None),
}


def located(path: Path) -> Path:
    """The path itself, unless there is none and it names a data set."""
    name = str(path).lower()
    if name not in DOWNLOADS or path.exists():
        return path
    import pooch

    url, sha256 = DOWNLOADS[name]
    try:
        downloader = pooch.HTTPDownloader(timeout=30)
        return Path(pooch.retrieve(url, sha256, f"{name}.zip", user_cache_path("warpspot"), downloader=downloader))
    except (OSError, ValueError) as error:
        raise DataError(
            f"{name} could not be downloaded from {url}: {error}; fetch it yourself, and give the file"
        ) from None
