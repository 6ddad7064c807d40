"""The decorator of every hot loop."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk.

    The cache only notices edits to a kernel's own file, so kernels that call each other share one.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable, so each run compiles again
        compiled.enable_caching()
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """For what kernels call in their loops. It cannot allocate, which spares it the counting of references."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))  # type: ignore[call-overload]


def helper(function: Function) -> Function:
    """For what only kernels call. Python cannot, which spares much of the compiling."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))  # type: ignore[call-overload]
