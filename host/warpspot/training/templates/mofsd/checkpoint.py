"""The state of searches in files of plain arrays, from which they go on as if they had never stopped."""

import io
import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import joblib
import numpy as np
from platformdirs import user_cache_path

from warpspot.errors import DataError
from warpspot.files import PathLike, write_atomically
from warpspot.training.templates.mofsd.genome import Genome
from warpspot.training.templates.mofsd.problem import SearchJob
from warpspot.training.templates.optimiser.evolution import State
from warpspot.training.templates.optimiser.population import Population


class Checkpoint:
    """A folder with a file for each job. Without a name, it is in the user's cache."""

    def __init__(self, jobs: Sequence[SearchJob], folder: PathLike | None) -> None:
        self._marks = [_fingerprint(job) for job in jobs]
        self._folder = Path(folder or user_cache_path("warpspot") / f"search-{joblib.hash(''.join(self._marks))}")

    def save(self, index: int, state: State[Genome]) -> None:
        masks, points, penalties, windows = zip(*state.genomes, strict=True)
        counters = state.spare, state.unvisited, state.evaluations, state.random.bit_generator.state
        file = io.BytesIO()
        np.savez(
            file,
            *state.population,
            masks=masks,
            points=np.vstack(points),
            sizes=list(map(len, points)),
            penalties=penalties,
            windows=windows,
            counters=json.dumps([self._marks[index], *counters]),
        )
        write_atomically(self._path(index), file.getvalue())

    def load(self, index: int) -> State[Genome] | None:
        path, random = self._path(index), np.random.default_rng()
        if not path.exists():
            return None
        advice = f"delete {self._folder} to start afresh, or give another `checkpoint`"
        try:
            with np.load(path) as saved:
                mark, spare, unvisited, evaluations, random.bit_generator.state = json.loads(str(saved["counters"]))
                points = np.split(saved["points"], saved["sizes"].cumsum()[:-1])
                genomes = list(map(Genome, saved["masks"], points, saved["penalties"], saved["windows"].tolist()))
                population = Population(*(saved[f"arr_{field}"] for field in range(len(Population._fields))))
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError):
            raise DataError(f"{path} is damaged, or not a checkpoint; {advice}") from None
        if mark != self._marks[index]:
            raise DataError(f"{path} is the checkpoint of a search on other data or with other settings; {advice}")
        return State(population, genomes, random, spare, unvisited, evaluations)

    def discard(self) -> None:
        for index in range(len(self._marks)):
            self._path(index).unlink(missing_ok=True)
        with suppress(OSError):  # it holds other files too
            self._folder.rmdir()

    def _path(self, index: int) -> Path:
        return self._folder / f"search-{index}.npz"


def _fingerprint(job: SearchJob) -> str:
    arrays = [array.tobytes() for part in job.parts for array in part]
    return str(joblib.hash([arrays, repr((job.blank, job.protocol, job.criterion, job.seed))]))
