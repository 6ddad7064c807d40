"""The one way that warnings travel: to the logger `warpspot` at once, and into the result of the command."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import ParamSpec, TypeVar, cast

from warpspot.progress import OnProgress, report_to

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_warnings: ContextVar[list[str]] = ContextVar("warnings")
_held_back = ContextVar("held back", default=False)


@dataclass(frozen=True, kw_only=True)
class Result:
    warnings: list[str] = field(default_factory=list)


def warn(*texts: str) -> None:
    given = _warnings.get([])
    for text in texts:
        if text not in given:
            given.append(text)
            if not _held_back.get():
                logging.getLogger("warpspot").warning("%s", text)


@contextmanager
def held_back() -> Iterator[list[str]]:
    """The block's warnings go only into this list, for the caller to pass on in its own way, or to drop."""
    own: list[str] = []
    tokens = _warnings.set(own), _held_back.set(True)
    try:
        yield own
    finally:
        _warnings.reset(tokens[0])
        _held_back.reset(tokens[1])


def warnings_so_far() -> list[str]:
    return list(_warnings.get([]))


def command(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """All that the function calls reports to its argument `progress`, and warns into its result."""

    @wraps(function)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Returned:
        context, given = copy_context(), _warnings.get([])
        context.run(_warnings.set, given)
        context.run(report_to, cast(OnProgress | None, options.get("progress")))
        result = context.run(function, *arguments, **options)
        return cast(Returned, replace(result, warnings=list(given))) if isinstance(result, Result) else result

    return run
