import json
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import plain_search
import pytest
import warpspot
from msgspec import structs
from warpspot import Search, Workers
from warpspot.errors import DataError, ModelError, ToolError
from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import estimate
from warpspot.model.contract import derive_contract
from warpspot.model.file import model_json
from warpspot.recordings.native import native_csv
from warpspot.training.methods import trainer_for
from warpspot.training.templates.mofsd import criteria, preparation, protocol
from warpspot.training.templates.mofsd.choice import choose
from warpspot.training.templates.mofsd.problem import SpotterProblem

BRIEF, ALONE = Search(evaluations=400), Workers(1)


@pytest.fixture(scope="module")
def noisy():
    """Synthetic motion with three more channels, which hold only noise."""
    motion = warpspot.synthetic_motion(10, seed=1)
    samples = np.hstack([motion.samples, np.random.default_rng(0).normal(size=(len(motion), 3))])
    return replace(
        motion, channels=(*motion.channels, "p", "q", "r"), units=(*motion.units, "", "", ""), samples=samples
    )


@pytest.fixture(scope="module")
def searched(noisy):
    return warpspot.train(noisy, method="mofsd", search=BRIEF, workers=ALONE)


@pytest.mark.parametrize(
    ("table", "ameva", "ur_caim"),
    [
        ([[8, 2, 0], [2, 18, 70]], 20.740741, 0.045364),
        ([[8, 2, 0, 0], [2, 18, 70, 0]], 15.555556, 0.034023),
        ([[10, 0], [0, 90]], 50, 0.333323),
    ],
)
def test_the_criteria_on_worked_examples(table, ameva, ur_caim):
    assert criteria.ameva(np.array(table)) == pytest.approx(ameva, abs=1e-6)
    assert criteria.ur_caim(np.array(table)) == pytest.approx(ur_caim, abs=1e-6)


@pytest.mark.parametrize(("settings", "criterion"), [(protocol.DEFAULT, "ur-caim"), (protocol.PAPER, "ameva")])
def test_objectives_equal_the_plain_transcription(noisy, settings, criterion):
    jobs = preparation.prepare(
        [noisy], derive_contract([noisy], None), load_board("native"), 0, settings, criterion
    ).jobs
    random, feasible = np.random.default_rng(0), []
    for job in jobs:
        problem = SpotterProblem(job)
        for genome in [
            child for _ in range(8) for child in problem.breed(problem.create(random), problem.create(random), random)
        ]:
            fast, (objectives, violation, threshold) = problem.assess(genome), plain_search.assess(job, genome)
            assert (*fast.objectives, fast.violation) == pytest.approx((*objectives, violation), rel=1e-9)
            assert fast.threshold == threshold
            feasible.append(not violation)
    assert sum(feasible) > 20


def test_the_papers_parts_hold_70_15_and_15_percent_of_each_gesture():
    motion = [warpspot.synthetic_motion(20)]
    prepared = preparation.prepare(
        motion, derive_contract(motion, None), load_board("native"), 0, protocol.PAPER, "ameva"
    )
    assert [[len(each.spans) for each in job.parts] for job in prepared.jobs] == [[14, 3, 3]] * 4
    assert prepared.blank.decimator.factor == 1


def test_the_search_drops_useless_channels_and_finds_unseen_gestures(searched, unseen):
    assert {"p", "q", "r"} <= set(warpspot.front(searched).unused_channels)
    assert warpspot.evaluate(unseen, model=searched).event_f1 > 0.9  # which has no p, q or r


def test_no_member_of_a_front_dominates_another(searched):
    for members in warpspot.front(searched).gestures.values():
        gains = np.array(
            [(each.f1, each.likeness, each.criterion, each.entropy, -len(each.channels)) for each in members]
        )
        assert len(members) > 5
        assert not ((gains[:, None] >= gains).all(axis=2) & (gains[:, None] > gains + 1e-4).any(axis=2)).any()


def test_another_trade_off_is_chosen_without_searching(searched, cli):
    warpspot.save_model(searched, "searched.json")
    assert "* " in cli("front", "searched.json").stdout
    assert cli("choose", "searched.json", "-o", "other.json", "--member", "Flip=7").returncode == 0
    before, after = (warpspot.load_model(each).front.chosen for each in (searched, "other.json"))
    assert after == (before[0], 7, *before[2:])
    assert {len(each.channels) for each in warpspot.choose("other.json", most_channels=1).quantizers} == {1}
    assert {each.name for each in warpspot.choose(searched, channels=["ax", "az"]).sensor.channels} <= {"ax", "az"}
    assert warpspot.choose("other.json") == searched
    for wish, message in [
        ({"members": {"flop": 1}}, "no gesture 'flop'"),
        ({"members": {"flip": 999}}, "numbered from"),
        ({"channels": ["w"]}, "no channel 'w'"),
    ]:
        with pytest.raises(ModelError, match=message):
            warpspot.choose(searched, **wish)
    assert "only --method mofsd" in cli("front", "model.json").stderr


def test_cheaper_members_are_chosen_for_a_smaller_board(searched):
    front, uno = searched.front, load_board("uno")
    small = structs.replace(uno, flash_bytes=estimate(searched, uno).flash_bytes - 300)
    fitted = choose(searched, front, [range(len(each)) for each in front.members], small)
    assert estimate(fitted, small).flash_bytes <= small.flash_bytes


@pytest.mark.parametrize("board", ["mega2560", "nucleo_f401re"])
def test_the_chosen_model_verifies(searched, unseen, tmp_path, board):
    result = warpspot.verify(searched, unseen, tmp_path, board=board)
    assert result.passed
    assert result.events > 8


def test_the_model_does_not_depend_on_the_workers(noisy, searched):
    from distributed import LocalCluster

    assert warpspot.train(noisy, method="mofsd", search=BRIEF, workers=Workers(2)) == searched
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        workers = Workers(scheduler=cluster.scheduler_address)
        assert warpspot.train(noisy, method="mofsd", search=BRIEF, workers=workers) == searched
    with pytest.raises(ToolError, match="no Dask scheduler"):
        warpspot.train(noisy, method="mofsd", workers=Workers(scheduler="nonsense://"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_search_resumes_to_the_same_bytes(workspace, cli, stop):
    motion = warpspot.synthetic_motion(4, labels=["flip", "punch"])
    (workspace / "two.csv").write_bytes(native_csv(motion))
    options = ["-o", "found.json", "--method", "mofsd", "--evaluations", "2501", "--jobs", "1"]
    with subprocess.Popen(
        [sys.executable, "-m", "warpspot", "train", "two.csv", *options], stderr=subprocess.PIPE
    ) as run:
        while run.poll() is None and not (workspace / "found.json.search" / "search-0.npz").exists():
            time.sleep(0.005)
        run.send_signal(stop)
        assert b"Traceback" not in run.communicate()[1]
    assert not (workspace / "found.json").exists()
    assert "search-0.npz is the checkpoint of a search on other data" in cli("train", "motion.csv", *options).stderr
    assert cli("train", "two.csv", *options).returncode == 0
    whole = warpspot.train("two.csv", method="mofsd", search=Search(evaluations=2501), workers=ALONE)
    assert (workspace / "found.json").read_bytes() == model_json(whole)
    assert not list(workspace.glob("found.json.search/*.npz"))


def test_evaluate_gives_the_papers_figures(workspace, cli, noisy):
    (workspace / "noisy.csv").write_bytes(native_csv(noisy))
    arguments = [
        "evaluate",
        "noisy.csv",
        "--method",
        "mofsd",
        "--paper",
        "--evaluations",
        210,
        "--folds",
        4,
        "--jobs",
        1,
    ]
    result = json.loads(cli(*arguments, "--json").stdout)
    assert min(result["f_w"], result["per_sample_fusion"]["f_w"]) > 0.6
    assert result["selection"]["union_reduction"] <= result["selection"]["gestures"]["flip"]["reduction"]


def test_bad_input_names_its_cause(noisy, unseen, tmp_path):
    def train(recording, **settings):
        search = Search(evaluations=210, checkpoint=tmp_path, **settings)
        return warpspot.train(recording, method="mofsd", search=search, workers=ALONE)

    with pytest.raises(DataError, match="'circle' has 3 examples, too few"):
        train(unseen, paper=True)
    dead = noisy.samples.copy()
    dead[:, 3] = 7
    assert "'p' is constant in synthetic" in train(replace(noisy, samples=dead)).training.advice[-1]
    dead[:, 3] = np.nan
    with pytest.raises(DataError, match=r"synthetic has no row .* 'p'"):
        train(replace(noisy, samples=dead))
    still = noisy.samples.copy()
    for label, start, end in noisy.gestures:
        if label == "flip":
            still[start - 9 : end + 9] = 0
    trainer = trainer_for({"method": "mofsd", "search": Search(evaluations=210, checkpoint=tmp_path), "workers": ALONE})
    with pytest.raises(DataError, match="no feasible spotter was found for 'flip':"):
        trainer.train([replace(noisy, samples=still)], None)
    (tmp_path / "search-0.npz").write_text("half a file")
    with pytest.raises(DataError, match=r"search-0\.npz is damaged"):
        train(noisy)
