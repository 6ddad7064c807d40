"""Long work tells a caller how far it has come, and stops when it is told to."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import warpspot
from warpspot import CancelledError, Search, Workers
from warpspot.results import Result, command, warn

WORK = {
    "training": lambda data, model, progress: warpspot.train(data, "new.json", workers=Workers(1), progress=progress),
    "searching": lambda data, model, progress: warpspot.train(
        data, "new.json", method="mofsd", search=Search(evaluations=500), progress=progress
    ),
    "replaying": lambda data, model, progress: warpspot.verify(model, data, board="native", progress=progress),
    "recording": lambda data, model, progress: warpspot.record(
        "data", seconds=60, play=data, real_time=False, progress=progress
    ),
}


def test_training_on_workers_reports_steadily_to_the_end(train_set):
    heard = []
    warpspot.train(train_set, progress=heard.append)
    shares = [each.done for each in heard if each.stage == "training"]
    assert shares == sorted(shares)
    assert len(set(shares)) > 4
    assert 0.6 < shares[-1] <= 1


@pytest.mark.parametrize("stage", WORK)
def test_work_is_cancelled_part_way_and_saves_no_model(workspace, train_set, model, stage):
    def cancel(progress):
        if progress.stage == stage and progress.done > 0.1:
            raise CancelledError(progress.done)

    with pytest.raises(CancelledError) as stopped:
        WORK[stage](train_set, model, cancel)
    assert stopped.value.args[0] < 0.9
    assert not (workspace / "new.json").exists()


def busy_children(process):
    return [each for each in process.children(recursive=True) if "LokyProcess" in " ".join(each.cmdline())]


def are_gone(processes):
    return all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(processes, timeout=10)[1])


def test_cancelling_stops_the_workers_and_the_next_run_is_whole(train_set, model):
    workers = []

    def cancel(progress):
        if progress.stage == "training" and progress.done > 0.1:
            workers.extend(busy_children(psutil.Process()))
            raise CancelledError

    with pytest.raises(CancelledError):
        warpspot.train(train_set, progress=cancel)
    assert workers
    assert are_gone(workers)
    assert warpspot.train(train_set) == model


def test_workers_end_when_training_is_killed(workspace):
    arguments = [sys.executable, "-m", "warpspot", "evaluate", "motion.csv", "--folds", "3", "--jobs", "2"]
    with psutil.Popen(arguments, stderr=subprocess.DEVNULL) as run:
        while len(workers := busy_children(run)) < 2 or min(each.cpu_times().user for each in workers) < 1:
            assert run.poll() is None
            time.sleep(0.1)
        run.kill()
    assert are_gone(workers)


def test_commands_in_two_threads_keep_their_own_warnings():
    @command
    def work(name):
        for _ in range(3):
            warn(name)
            time.sleep(0.01)
        return Result()

    with ThreadPoolExecutor() as pool:
        assert [each.warnings for each in pool.map(work, "ab")] == [["a"], ["b"]]
