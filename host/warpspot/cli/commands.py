"""What all commands share: groups of options, each option at most once, and flags in messages."""

import ast
import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, isfunction, signature
from itertools import chain
from typing import Any

import typer
from typer.core import TyperCommand

_RENAMED = {
    "rate_hz": "rate",
    "false_alarms_per_hour": "false_alarms",
    "max_delay_s": "max_delay",
    "model_rate_hz": "model_rate",
    "cool_down_s": "cool_down",
    "real_time": "fast",
}
_parameters: set[str] = set()


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for each in given:
            if given.count(each) > 1 and not each.multiple:
                ctx.fail(f"{each.opts[0]} was given {given.count(each)} times, and takes one value")
        return super().parse_args(ctx, args)


def command_of(app: typer.Typer) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A parameter of the type `Annotated[Value, function]` stands for that function's options, and gets its value."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def run(**given: Any) -> None:
            _call(function, given)

        parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in _flat(function)]
        vars(run).update(__signature__=Signature(parameters))
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        _parameters.update(run.__annotations__)
        return app.command(cls=_Command)(run)

    return register


def with_flags(message: str) -> str:
    """`sensor="none"` becomes --sensor none, and `unit={"a": "g"}` becomes --unit a=g."""

    def flag(match: re.Match[str]) -> str:
        if (name := _RENAMED.get(match[1], match[1])) not in _parameters:
            return match[0]
        value, own = ast.literal_eval(match[2] or "''"), f"--{name.replace('_', '-')}"
        pairs = value.items() if isinstance(value, dict) else [("", value)]
        own += "=" if str(value).startswith("-") else " "  # or the value would be taken for a flag
        return " ".join(f"{own}{place}{'=' * bool(place)}{each}".strip() for place, each in pairs)

    return re.sub(r"""`([a-z_]+)(?:=("[^"\\`]*"|'[^'\\`]*'|\{"": "[\w/]+", "\w+": "[\w/]+"\}))?`""", flag, message)


def _group(parameter: Parameter) -> Callable[..., Any] | None:
    return next(filter(isfunction, getattr(parameter.annotation, "__metadata__", ())), None)


def _flat(function: Callable[..., Any]) -> list[Parameter]:
    own = signature(function).parameters.values()
    return list(chain.from_iterable(_flat(group) if (group := _group(each)) else [each] for each in own))


def _call(function: Callable[..., Any], given: dict[str, Any]) -> Any:
    own = signature(function).parameters
    return function(**{name: _call(group, given) if (group := _group(own[name])) else given[name] for name in own})
