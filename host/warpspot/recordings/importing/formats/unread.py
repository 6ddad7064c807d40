"""The files that no format has taken yet."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from warpspot.errors import DataError
from warpspot.progress import tracked
from warpspot.recordings.importing.folders import File, Folder
from warpspot.recordings.importing.naming import Found
from warpspot.recordings.importing.tables.layout import NoRowsError
from warpspot.results import warn

TABLES = (".csv", ".tsv", ".txt")
_SUFFIXES = {*TABLES, ".log", ".dat", ".json", ".jsonl", ".cbor", ".grt", ".ts"}
_UNREAD = {".xls", ".xlsx", ".ods", ".numbers", ".npy", ".npz", ".mat", ".parquet", ".sqlite", ".gz", ".tgz", ".7z"}
_SIDE_FILES = re.compile(
    r"(licen[cs]e|copying|readme|notice|notes|info|meta(data)?|requirements|column_names|label_legend)(-\D*|\..*|)",
    re.IGNORECASE,
)

Reader = Callable[[File, Folder], Found | None]  # None for a file of another format


class Unread:
    def __init__(self, folders: Sequence[Folder]) -> None:
        self.folders, self._taken = folders, set[str]()
        self._files = {folder: list(_sample_files(folder)) for folder in folders}

    def files(self, folder: Folder) -> list[File]:
        return [file for file in self._files[folder] if file.path not in self._taken]

    def take(self, files: Iterable[File]) -> None:
        self._taken.update(file.path for file in files)

    def read_each(self, reader: Reader) -> Iterator[Found]:
        for folder in tracked(self.folders, "reading"):
            for file in self.files(folder):
                yield from self.read(reader, file, folder)

    def read(self, reader: Reader, file: File, folder: Folder) -> list[Found]:
        """A file without samples is passed over, unless the user named it."""
        try:
            if (found := reader(file, folder)) is None:
                return []
            if not found.recordings:
                raise NoRowsError(f"{file.path} has no rows of numbers")
        except NoRowsError as error:
            if file.named:
                raise
            if file.suffix != ".json":
                warn(f"{error}, so it was passed over")
            found = None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, msgspec.ValidationError) as error:
            raise DataError(f"{file.path} is damaged: {type(error).__name__}: {error}") from None
        self.take([file])
        return [found] if found else []


def _sample_files(folder: Folder) -> Iterator[File]:
    """UEA's archives hold each set in several formats, and a spreadsheet often lies beside its CSV."""
    sets = {file.stem for file in folder.files if file.suffix == ".ts"}
    tables = {file.stem for file in folder.files if file.suffix in TABLES}
    for file in [] if folder.name == "meta" and folder.find("device.csv") else folder.files:  # phyphox's
        if file.suffix in _UNREAD and file.named:
            raise DataError(f"{file.path}: {file.suffix} files are not read; save it as CSV")
        if file.suffix in _UNREAD and file.stem not in tables:
            warn(f"{file.path} was passed over: {file.suffix} files are not read; save it as CSV")
        is_twin = file.suffix != ".ts" and file.stem in sets
        if file.named or (file.suffix in _SUFFIXES and not is_twin and not _SIDE_FILES.fullmatch(file.name)):
            yield file
