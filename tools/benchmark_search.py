"""The speed and the accuracy of `--method mofsd`.

python tools/benchmark_search.py speed STREAM [WIDE.npz]    on one core; WIDE.npz holds samples `x` and classes `y`
python tools/benchmark_search.py accuracy STREAM [JOBS]     five-fold, on the Mega 2560
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import warpspot
from warpspot.evaluation.folds import in_folds
from warpspot.evaluation.metrics import measure
from warpspot.evaluation.outcomes import outcomes
from warpspot.hardware.boards import load_board
from warpspot.model.contract import derive_contract
from warpspot.recordings.labels import labelled_runs
from warpspot.training.methods import trainer_for
from warpspot.training.templates.mofsd.front import measure_selection
from warpspot.training.templates.mofsd.fusion import fused_per_sample
from warpspot.training.templates.mofsd.preparation import prepare
from warpspot.training.templates.mofsd.problem import LabelledSteps, SpotterProblem
from warpspot.training.templates.mofsd.protocol import DEFAULT, PAPER
from warpspot.training.templates.mofsd.searching import WEIGHTS
from warpspot.training.templates.optimiser.evolution import Optimiser

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import plain_search


class Timed(SpotterProblem):
    seconds = 0.0

    def evaluate(self, genomes):
        began = time.perf_counter()
        result = super().evaluate(genomes)
        self.seconds += time.perf_counter() - began
        return result


def seconds_each(action, genomes):
    action(genomes[0])
    began = time.perf_counter()
    results = [action(genome) for genome in genomes]
    return (time.perf_counter() - began) / len(genomes), results


def report_speed(title, job, evaluations=600):
    problem = Timed(job)
    search = Optimiser(problem, WEIGHTS, np.random.default_rng(0))
    search.run(len(WEIGHTS) + 20)
    began, problem.seconds = time.perf_counter(), 0.0
    search.run(search.state.evaluations + evaluations)
    elapsed = time.perf_counter() - began
    genomes = search.state.genomes[::10]
    fast, ours = seconds_each(problem.assess, genomes)
    plain, theirs = seconds_each(lambda genome: plain_search.assess(job, genome), genomes)
    assert np.allclose([each.objectives for each in ours], [each[0] for each in theirs], rtol=1e-9, atol=0)
    print(
        f"{title}: {evaluations / elapsed:,.0f} evaluations a second, {plain / fast:.1f} times the plain one; "
        f"the optimiser takes {1 - problem.seconds / elapsed:.0%}; "
        f"{len(job.parts[0].levels):,} steps in Z1, up to {len(job.blank.template)} cells"
    )


def tenfold(part):
    shifts = len(part.levels) * np.arange(10)[:, None, None]
    return LabelledSteps(np.tile(part.levels, (10, 1)), (part.spans + shifts).reshape(-1, 2))


def speed(stream, wide=None):
    sets = [warpspot.read(stream)]
    if wide:
        arrays = np.load(wide)
        gestures = labelled_runs([str(code or "") for code in arrays["y"].ravel()])
        commonest = max({each.label for each in gestures}, key=[each.label for each in gestures].count)
        names = tuple(f"c{index}" for index in range(arrays["x"].shape[1]))
        own = tuple(each for each in gestures if each.label == commonest)
        sets.append([warpspot.Recording(wide, names, ("",) * len(names), arrays["x"] * 1.0, 30, gestures=own)])
    for recordings in sets:
        for name, protocol in [("default", DEFAULT), ("paper", PAPER)]:
            prepared = prepare(
                recordings, derive_contract(recordings, None), load_board("native"), 0, protocol, "ur-caim"
            )
            job = sorted(prepared.jobs, key=lambda each: len(each.blank.template))[len(prepared.jobs) // 2]
            title = f"{len(recordings[0].channels)} channels, {name}"
            report_speed(title, job)
            if recordings is sets[0]:
                problem = SpotterProblem(replace(job, parts=tuple(map(tenfold, job.parts))))
                seconds, _ = seconds_each(
                    problem.assess, [problem.create(np.random.default_rng(each)) for each in range(50)]
                )
                print(f"{title}, ten times the stream: {1 / seconds:,.0f} evaluations a second")


def figures(results):
    metrics = measure([outcome for fold in results for outcome in fold])
    return (
        f"F_w {metrics.f_w:.3f}, without null {metrics.f_w_no_null:.3f}, kappa {metrics.kappa:.3f}, "
        f"event F1 {metrics.event_f1:.3f}"
    )


def accuracy(stream, jobs=None):
    train_sets, tests = in_folds(warpspot.read(stream), 5)
    options = {"method": "mofsd", "board": "mega2560", "workers": warpspot.Workers(jobs and int(jobs))}
    for title, protocol, criterion, evaluations, folds in [
        ("default", DEFAULT, "ur-caim", DEFAULT.evaluations, slice(5)),
        ("default", DEFAULT, "ameva", DEFAULT.evaluations, slice(5)),
        ("paper", PAPER, "ur-caim", 4000, slice(5)),
        ("paper", PAPER, "ameva", 4000, slice(5)),
        ("paper, criterion normalised", replace(PAPER, normalised=True), "ameva", 4000, slice(5)),
        ("paper, fold 1", PAPER, "ur-caim", 4000, slice(1)),
        ("paper, fold 1", PAPER, "ur-caim", PAPER.evaluations, slice(1)),
    ]:
        trainer = trainer_for(options | {"search": warpspot.Search(criterion, evaluations=evaluations)})
        trainer.protocol = protocol
        prepared_sets, models = zip(*trainer.search_each(train_sets[folds]), strict=True)
        results = [list(outcomes(model, test)) for model, test in zip(models, tests, strict=False)]
        kept = measure_selection(models)
        print(f"{title}, {criterion}, {evaluations:,} evaluations: {figures(results)}")
        print(f"  {kept.mean}, union {kept.union_channels:.1f}")
        if len(results) == 5:
            print(f"  folds 1-3: {figures(results[:3])}\n  folds 4-5: {figures(results[3:])}")
        if len(protocol.shares) > 1:
            fused = (
                fused_per_sample(model, *prepared.parts[-1], test)
                for model, prepared, test in zip(models, prepared_sets, tests, strict=False)
            )
            print(f"  with the paper's fusion: {figures(fused)}")
        sys.stdout.flush()


if __name__ == "__main__":
    {"speed": speed, "accuracy": accuracy}[sys.argv[1]](*sys.argv[2:])
