"""What terminals and sketches print around the numbers is taken away, which leaves a plain table."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from warpspot.recordings.units import parse_unit, standard_spelling
from warpspot.recordings.vocabulary import channel_name, sensor_in, standard_order

_HEAD_BYTES, _PROBE_BYTES = 8192, 256
_DECORATIONS = [
    (re.compile(pattern, re.MULTILINE), plain)
    for pattern, plain in [
        (rb"\r\r\n", b"\n"),  # a line end that Windows translated once more
        (rb"\x1b\[[\d;]*m", b""),  # colours
        (rb"^b'(.*?)(?:\\r)?(?:\\n)?'(?=\r?$)", rb"\1"),  # bytes, as Python prints them
        (rb"^(?:\d\d:\d\d:\d\d[.:]\d{3} -?> )+", b""),  # the times of Arduino's and PlatformIO's monitors
        (rb"^\[[-\d/ T]{0,12}\d:\d\d:[\d.:]+\] ?", b""),  # those of other terminals
        (rb"^[IDV] \(\d+\) \w+: ", b""),  # ESP-IDF's log
        (rb"^[(\[<{]([-+.,\deE \t]+)[)\]>}],?(?=\r?$)", rb"\1"),  # a printed tuple or list
        (rb"^([^,;\n]*,[^;\n]*);+(?=\r?$)", rb"\1"),
        (rb"\b([ag]?[xyz])[ \t]([-.\d]+,?[ \t][ag]?[xyz])[ \t]([-.\d]+,?[ \t][ag]?[xyz])[ \t]", rb"\1:\2:\3:"),
        (rb'^"([^",\n]*,[^",\n]*,[^"\n]*)"(?=\r?$)', rb"\1"),  # a spreadsheet took each line for one cell
    ]
]
_NAME = r"[A-Za-z][\w./]*+(?: ?\([^(),]{1,12}\))?"  # perhaps with its unit
_ASSIGN = r"\"? *[:=][ \t(]*"
_NUMBER = r"[-+]?(?>\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?(?=(?:m?g|m?dps|deg\w?|rad|[mu]?s|m|uT)?(?![\w.]))"
# Whatever else stands in a value's place is kept whole, so that hexadecimal is refused and a label is read.
_OTHER = r"[-+]?\d[\w.]*|nan\b|ovf\b|(?:(?<=[:=])|(?<=[:=] ))[A-Za-z][\w-]*+(?! *[:=])"
_FIELD = re.compile(rf"(?<![\w.^])(?:({_NAME}){_ASSIGN})?({_NUMBER}|{_OTHER})")
_NAMED_NUMBER = re.compile(rf"(?<![\w:]){_NAME}{_ASSIGN}[-+.\d]".encode())
_FIRST_WORD = re.compile(r"\W*([A-Za-z]*)")

LineKind = tuple[str, ...]  # of a line: its first word, then the name of each value, or ""


def plain_table(stream: BinaryIO) -> tuple[BinaryIO, int]:
    """The table, and how many lines were put above its first."""
    head = _head(stream)
    for pattern, plain in _DECORATIONS:
        middle = head[max(0, len(head) // 2 - _PROBE_BYTES) :][: 2 * _PROBE_BYTES]
        if 4 * len(pattern.findall(middle)) > middle.count(b"\n") > 0:
            stream = io.BytesIO(pattern.sub(plain, stream.read()))
            head = _head(stream)
    if 2 * (head.count(b":") + head.count(b"=")) <= head.count(b"\n"):
        return stream, 0
    lines = [line for line in head.splitlines() if line.strip()]
    if 2 * sum(bool(_NAMED_NUMBER.search(line)) for line in lines) <= len(lines):
        return stream, 0
    titles = usual_titles([line.decode("utf-8-sig", "replace") for line in lines])
    if not any(kind[1] for kind in titles):
        return stream, 0
    header = [title for own in titles.values() for title in own]
    rows = _rows(stream.read().decode("utf-8-sig", "replace").splitlines(), Assembler(list(titles)))
    headers = [",".join(header)] * all(header)
    return io.BytesIO("\n".join([*headers, *rows]).encode()), len(headers)


def undecorated(line: bytes) -> str:
    for pattern, plain in _DECORATIONS:
        line = pattern.sub(plain, line)
    return line.decode("utf-8", "replace").strip()


def _head(stream: BinaryIO) -> bytes:
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    return head


def parsed(line: str) -> tuple[LineKind, list[str]]:
    found = _FIELD.findall(line)
    return (_FIRST_WORD.findall(line)[0], *(name for name, _ in found)), [value for _, value in found]


def usual_titles(lines: list[str], fewest: int = 2) -> dict[LineKind, list[str]]:
    """For each kind of line that comes once a sample, in the order of the axes."""
    kinds = [parsed(line)[0] for line in lines]
    counts, examples = Counter(kinds), dict(zip(reversed(kinds), reversed(lines), strict=True))
    most = max(counts.values())
    usual = [kind for kind, count in counts.items() if count > 0.7 * most and kind[1:]]
    usual = [kind for kind in usual if kind[1]] or usual[:1]  # named values go before bare ones
    if most < fewest:
        return {}
    titles = [_titles(kind, examples[kind]) for kind in usual]
    is_tagged_row = len(usual) == 1 and not any(titles[0][1:])
    if not is_tagged_row and not all(map(all, titles)):
        return {}  # what the other values are would be a guess
    return {usual[at]: titles[at] for at in standard_order([channel_name(own[0]) for own in titles])}


def _titles(kind: LineKind, line: str) -> list[str]:
    """`Gyro X: 1, Y: 2, Z: 3` and `gyro: 1,2,3` both give gx, gy and gz. A value without a name gets ""."""
    names, leads = list(kind[1:]), _FIELD.split(line)[::3]
    last_unit = standard_spelling(leads[-1].strip(" )"))
    titles, sensor, unit = [], "", f" ({last_unit})" if len(names) <= 3 and parse_unit(last_unit) else ""
    for at, lead in enumerate(leads[:-1]):
        name, bracket, own_unit = names[at].partition("(")
        sensor = sensor_in(f"{lead} {name}")[0] or sensor
        if sensor_in(name)[0] and names[at + 1 : at + 3] == ["", ""]:
            name, names[at + 1], names[at + 2] = "x", "y" + bracket + own_unit, "z" + bracket + own_unit
        name = sensor + name if name.lower() in ("x", "y", "z") else name
        titles.append(name and name + (bracket + own_unit or unit))
    return titles


class Assembler:
    """Puts samples together, each of which may take several lines."""

    def __init__(self, kinds: list[LineKind]) -> None:
        self.kinds, self.unfinished = kinds, dict[LineKind, list[str]]()

    def take(self, kind: LineKind, values: list[str]) -> tuple[list[str] | None, int]:
        """A sample's values once it is whole, and how many earlier lines this one has left without a sample."""
        abandoned = len(self.unfinished) if kind == self.kinds[0] else 0
        lines = self.unfinished = ({} if abandoned else self.unfinished) | {kind: values}
        if len(lines) < len(self.kinds):
            return None, abandoned
        self.unfinished = {}
        return [value for each in self.kinds for value in lines[each]], abandoned


def _rows(lines: Iterable[str], assembler: Assembler) -> Iterator[str]:
    """A row for each sample. Lines of other kinds lose their numbers."""
    for line in lines:
        kind, values = parsed(line)
        if kind not in assembler.kinds:
            yield "skipped" if len(values) > 1 or any(kind[1:]) else line
            continue
        sample, abandoned = assembler.take(kind, values)
        yield from ["skipped"] * abandoned + ([",".join(sample)] if sample else [])
