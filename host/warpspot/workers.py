"""Running jobs side by side, on this computer's cores or on a Dask cluster."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from warpspot.errors import ToolError, refuse_unused
from warpspot.progress import advance, report_to, tracked

Answer = TypeVar("Answer")

_CONNECT_S, _POLL_S = 10, 0.2
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None  # processes on this computer; None is one for each core
    scheduler: str | None = None  # the address of a Dask scheduler, which is then used instead

    def __post_init__(self) -> None:
        if self.scheduler:
            refuse_unused("beside `scheduler`", jobs=self.jobs)

    def map(self, job: Callable[..., Answer], arguments: Sequence[tuple[Any, ...]], stage: str) -> Iterator[Answer]:
        """The answers in the order of the arguments. If the caller fails or cancels, the jobs stop."""
        if not self.scheduler and 1 in (len(arguments), self.jobs):  # a new process would take a second to start
            yield from (job(*each) for each in tracked(arguments, stage))
            return
        with tempfile.TemporaryDirectory(prefix="warpspot-", ignore_cleanup_errors=True) as scratch:
            shares = np.memmap(path := Path(scratch, "progress"), float, "w+", shape=len(arguments) + 1)
            with _cluster(self.scheduler) if self.scheduler else _processes(self.jobs) as executor:
                futures = [executor.submit(_run, job, each, path, index) for index, each in enumerate(arguments)]
                for index, future in enumerate(futures):
                    while not wait([future], _POLL_S).done:
                        advance(stage, (index + float(shares[index:].sum())) / len(futures))
                    yield future.result()


def _run(job: Callable[..., Answer], arguments: tuple[Any, ...], shares: Path, index: int) -> Answer:
    if shares.exists():  # on another computer it does not, and only whole jobs count
        own = np.memmap(shares, float, "r+")[index : index + 1]
        report_to(lambda progress: own.fill(progress.done))
    return job(*arguments)


@contextmanager
def _processes(jobs: int | None) -> Iterator[Executor]:
    from joblib.externals import loky

    executor = loky.get_reusable_executor(
        jobs, timeout=300, initializer=_follow, initargs=[os.getpid()], env=_ONE_THREAD
    )
    try:
        yield executor
    except BaseException:
        executor.shutdown(kill_workers=True)
        raise


def _follow(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it even if that is killed outright."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_S)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # on Windows a launcher stands between the two
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise ToolError("`scheduler` needs Dask: pip install 'warpspot[dask]'") from None
    try:
        client: Any = Client(address, timeout=_CONNECT_S)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ToolError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
