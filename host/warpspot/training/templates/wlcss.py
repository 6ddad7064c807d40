"""The `wlcss` method: one k-means quantizer, and one elected template per gesture."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace

from warpspot.model.schema import Contract, Training
from warpspot.model.stages.decimator import Decimator, step_sums, to_levels
from warpspot.model.templates.runner import to_symbols
from warpspot.model.templates.schema import Spotter, Templates
from warpspot.progress import tracked
from warpspot.recordings.recording import Indices, Recording
from warpspot.training.scaling import fit_scalings
from warpspot.training.templates.election import electorate, votes
from warpspot.training.templates.quantizing import fit_quantizer
from warpspot.training.templates.sizing import SYMBOLS, Demands, outline
from warpspot.training.templates.thresholds import Sweep, SymbolStream
from warpspot.training.templates.training_stream import TrainingStream, join
from warpspot.training.trainer import Trainer

_FINALISTS = 3  # the best elected templates, which then compete on the stream
_CLUSTERED_STEPS = 10_000
_ENOUGH_FOUND = 0.7


class WlcssTrainer(Trainer):
    def fit(self, recordings: Sequence[Recording], sensor: Contract) -> Templates:
        random = np.random.default_rng(self.seed)
        stream = join(recordings, sensor, random)
        blank = outline(stream, self.board, Training("wlcss", self.board.name, self.seed, stream.examples), Demands())
        factor = blank.decimator.factor

        sums, gestures = step_sums(stream.counts, factor), stream.in_steps(factor)
        inside, outside = _sample_steps(gestures, len(sums), random)
        decimator = Decimator(factor, fit_scalings(sums[inside], sensor))
        levels = to_levels(sums, decimator)
        quantizer = fit_quantizer(levels[np.concatenate([inside, outside])], SYMBOLS, random)
        symbols = SymbolStream(to_symbols(levels, quantizer), quantizer, factor, stream.gestures)

        def best_sweep(spotter: Spotter) -> Sweep:
            voters, candidates = electorate(gestures[gestures[:, 0] == spotter.label, 1:], len(spotter.template))
            finalists = voters[
                candidates[np.argsort(-votes(symbols.values, voters, candidates), kind="stable")[:_FINALISTS]]
            ]
            sweeps = [
                symbols.sweep(replace(spotter, template=tuple(symbols.values[start:end].tolist())))
                for start, end in finalists
            ]
            return max(sweeps, key=lambda sweep: sweep.f1)

        with ThreadPoolExecutor(self.workers.jobs) as pool:
            jobs = [pool.submit(best_sweep, spotter) for spotter in blank.spotters]
            sweeps = [job.result() for job in tracked(jobs, "training")]
        spotters, found = symbols.settle(sweeps, blank.hold)
        training = replace(blank.training, advice=tuple(_advice(stream, found)))
        model = replace(blank, decimator=decimator, quantizers=(quantizer,), spotters=spotters, training=training)
        return model.checked()


def _advice(stream: TrainingStream, found: Indices) -> Iterator[str]:
    for index, (label, examples) in enumerate(zip(stream.labels, stream.examples, strict=True)):
        if (count := (found == index).sum()) < _ENOUGH_FOUND * examples:
            yield (
                f"the model finds only {count} of the {examples} examples of {label!r}; they may differ too much, "
                "as between people, or be too like stillness or another gesture"
            )


def _sample_steps(gestures: Indices, steps: int, random: np.random.Generator) -> tuple[Indices, Indices]:
    """Steps inside gestures, and no more outside, or long background would take every point."""
    is_gesture = np.zeros(steps, bool)
    for _, start, end in gestures:
        is_gesture[start:end] = True
    inside = random.permutation(np.flatnonzero(is_gesture))[:_CLUSTERED_STEPS]
    return inside, random.permutation(np.flatnonzero(~is_gesture))[: len(inside)]
