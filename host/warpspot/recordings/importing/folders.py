"""The files under the paths that a user gives, with archives opened as folders. Nothing is unpacked to disk."""

import codecs
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from warpspot.errors import DataError, ToolError
from warpspot.results import warn

MAX_BYTES = 4 * 2**30  # of one file
MAX_UNPACKED_BYTES = 2**30  # of an archive, with those inside it
MAX_MEMBERS = 200_000
_ARCHIVES = (".zip", ".rar")
_MOST_NESTED = 3

_Member = tuple[str, int, Callable[[], BinaryIO]]  # name, size, opener


@dataclass(frozen=True, eq=False)
class File:
    path: str
    name: str
    open: Callable[[], BinaryIO]
    named: bool = False  # by the user, who therefore expects samples in it
    given_rate_hz: float | None = None  # by the user, which settles the unit of a clock that states none

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @cached_property
    def head(self) -> bytes:
        """Enough to tell its format by."""
        return self.read(1000).removeprefix(codecs.BOM_UTF8)

    def text(self) -> str:
        return self.read().decode("utf-8-sig", "replace")

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0] or self.name

    @property
    def suffix(self) -> str:
        return self.name[len(self.stem) :].lower()


@dataclass(eq=False)
class Folder:
    name: str
    parent: "Folder | None"
    depth: int  # below the path that was given; -1 above it
    files: list[File] = field(default_factory=list)
    others: list[File] = field(default_factory=list)  # beside files that were named one by one
    folders: dict[str, "Folder"] = field(default_factory=dict)

    def find(self, name: str) -> File | None:
        return next((file for file in [*self.files, *self.others] if file.name.lower() == name.lower()), None)

    def child(self, name: str) -> "Folder":
        return self.folders.setdefault(name, Folder(name, self, self.depth + 1))

    def walk(self) -> Iterator["Folder"]:
        yield self
        for _, folder in sorted(self.folders.items()):
            yield from folder.walk()


def list_folders(paths: Iterable[Path], seen: set[object]) -> list[Folder]:
    """A file in `seen` is left out, so that one named twice is not both trained and tested on."""
    roots: list[Folder] = []
    homes: dict[Path, Folder] = {}  # of the files that are named one by one
    for path in paths:
        if not path.exists():
            raise DataError(f"{path}: no such file or folder")
        whole = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name
        if path.is_dir() or path.suffix.lower() in _ARCHIVES:
            roots.append(Folder(whole.name if path.is_dir() else whole.stem, Folder(whole.parent.name, None, -1), 0))
            if path.is_dir():
                _list(str(path), roots[-1], seen)
            elif _is_new(str(path), seen):
                _unpack(_on_disk(str(path)), roots[-1], [0, 0])
        elif _is_new(str(path), seen):
            if whole.parent not in homes:
                others = [_on_disk(str(each)) for each in path.parent.iterdir()]
                homes[whole.parent] = Folder(
                    whole.parent.name, Folder(whole.parent.parent.name, None, -1), 0, [], others
                )
                roots.append(homes[whole.parent])
            homes[whole.parent].files.append(_on_disk(str(path), named=True))
    return [folder for root in roots for folder in root.walk()]


def _is_new(path: str, seen: set[object]) -> bool:
    status = os.stat(path)  # noqa: PTH116 - thousands of small files would feel the cost of Path
    key = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
    return key not in seen and not seen.add(key)  # type: ignore[func-returns-value]


def _on_disk(path: str, named: bool = False) -> File:
    def opened() -> BinaryIO:
        if os.path.getsize(path) > MAX_BYTES:  # noqa: PTH202
            raise DataError(f"{path} is larger than the limit of {MAX_BYTES // 2**30} GiB; split it")
        return open(path, "rb")  # noqa: PTH123

    return File(path, path.rpartition(os.sep)[2], opened, named)


def _list(path: str, folder: Folder, seen: set[object]) -> None:
    entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    unpacked = {entry.name for entry in entries if entry.is_dir()}
    for entry in entries:
        if _is_hidden(entry.name) or not (entry.is_dir() or entry.is_file()) or not _is_new(entry.path, seen):
            continue
        file = _on_disk(entry.path.removeprefix("." + os.sep))
        if entry.is_dir():
            _list(entry.path, folder.child(entry.name), seen)
        elif file.suffix in _ARCHIVES and file.stem in unpacked:
            warn(f"{file.path} was passed over for the folder of its name")
        elif file.suffix in _ARCHIVES:
            _unpack(file, folder.child(file.stem), [0, 0])
        else:
            folder.files.append(file)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX", "~$"))


def _unpack(archive: File, folder: Folder, used: list[int], nesting: int = 1) -> None:
    """`used` counts the bytes and the members so far."""
    if nesting > _MOST_NESTED:
        raise DataError(f"{archive.path} lies inside {_MOST_NESTED} archives, which is the limit")
    members = []
    for name, size, opened in (_zip_members if archive.suffix == ".zip" else _rar_members)(archive):
        used[:] = used[0] + size, used[1] + 1
        path = PurePosixPath(name.replace("\\", "/"))
        if used[0] > MAX_UNPACKED_BYTES or used[1] > MAX_MEMBERS:
            raise DataError(
                f"{archive.path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GiB or "
                f"{MAX_MEMBERS:,} files; unpack it yourself, and give the folder"
            )
        if path.is_absolute() or ".." in path.parts or name[1:2] == ":":
            raise DataError(f"{archive.path} holds {name!r}, which points outside its folder")
        if path.parts and not any(map(_is_hidden, path.parts)):
            members.append((path.parts, opened if archive.suffix == ".zip" else partial(io.BytesIO, opened().read())))
    # Zipping a folder puts everything inside one of its name.
    wrapped = all(len(parts) > 1 and parts[0] == members[0][0][0] for parts, _ in members)
    for parts, opened in sorted(members, key=lambda member: member[0]):
        home, file = folder, File("/".join([archive.path, *parts]), parts[-1], opened)
        folder.name = parts[0] if wrapped else folder.name
        for name in parts[wrapped:-1]:
            home = home.child(name)
        if file.suffix in _ARCHIVES:
            _unpack(file, home.child(file.stem), used, nesting + 1)
        else:
            home.files.append(file)


def _zip_members(archive: File) -> Iterator[_Member]:
    def read(member: zipfile.ZipInfo) -> BinaryIO:
        try:
            with opened.open(member) as file:
                return io.BytesIO(file.read(member.file_size + 1))  # bounded, since its size may be a lie
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise DataError(f"{archive.path}: {member.filename} cannot be unpacked: {error}") from None

    try:
        opened = zipfile.ZipFile(io.BytesIO(archive.read()))
    except zipfile.BadZipFile as error:
        raise DataError(f"{archive.path} is damaged, or not a zip: {error}") from None
    return ((each.filename, each.file_size, partial(read, each)) for each in opened.infolist() if not each.is_dir())


def _rar_members(archive: File) -> Iterator[_Member]:
    """Each member must be read before the next is asked for."""
    try:
        import libarchive
    except (OSError, AttributeError, TypeError):
        raise ToolError(f"reading {archive.path} needs libarchive: apt install libarchive13, or unpack it") from None

    def read(entry: "libarchive.ArchiveEntry") -> BinaryIO:
        try:
            return io.BytesIO(b"".join(entry.get_blocks()))
        except libarchive.ArchiveError as error:
            raise DataError(f"{archive.path} cannot be unpacked: {error.msg}") from None

    try:
        with libarchive.memory_reader(archive.read()) as entries:
            for entry in entries:
                if entry.isfile and entry.size:
                    yield str(entry.pathname), entry.size, partial(read, entry)
    except libarchive.ArchiveError as error:
        raise DataError(f"{archive.path} cannot be unpacked: {error.msg}") from None
