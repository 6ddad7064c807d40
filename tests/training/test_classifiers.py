import json
from dataclasses import replace

import numpy as np
import pytest
import warpspot
from msgspec import structs
from sklearn import ensemble, linear_model, naive_bayes, pipeline, preprocessing, svm, tree
from warpspot.errors import DataError, FitError, ModelError
from warpspot.model.classifier.estimators import scorer
from warpspot.recordings.labels import labelled
from warpspot.recordings.native import write_native
from warpspot.training.classifier.assemblers import assemble
from warpspot.training.classifier.lowering import Inputs, lower
from warpspot.training.methods import ESTIMATORS


def cut_out(repetitions, seed, subject=None, **options):
    motion = warpspot.synthetic_motion(repetitions, seed=seed, **options)
    return [replace(motion.cut(start, end), subject=subject) for _, start, end in motion.gestures]


def lowered_scores(fitted, codes, rows):
    inputs = Inputs(np.zeros(codes.shape[1]), np.ones(codes.shape[1]), codes)
    estimator, used = lower(assemble(fitted), len(fitted.classes_), inputs)
    return scorer(estimator)(None, np.ascontiguousarray(rows[:, used]))


@pytest.fixture(scope="module")
def blobs():
    random = np.random.default_rng(0)
    classes = np.arange(900) % 3
    return (30_000 + 3000 * (random.normal(size=(900, 5)) + random.normal(size=(3, 5))[classes])).astype(
        np.uint16
    ), classes


def test_each_side_of_every_threshold_reaches_the_same_impure_leaf(blobs):
    codes, classes = blobs
    fitted = tree.DecisionTreeClassifier(max_leaf_nodes=60, random_state=0).fit(codes, classes)
    rows, paths = [], fitted.decision_path(codes).toarray()
    for node in np.flatnonzero(fitted.tree_.feature >= 0):
        for offset in (-1, 0, 1):
            rows.append(codes[paths[:, node].argmax()].copy())
            rows[-1][fitted.tree_.feature[node]] = int(fitted.tree_.threshold[node]) + offset
    scores, shares = lowered_scores(fitted, codes, np.array(rows)), fitted.predict_proba(rows)
    assert ((shares > 0) & (shares < 1)).any()
    assert abs(scores - 255 * shares)[scores > 0].max() < 1
    assert np.array_equal(scores.argmax(axis=1), fitted.predict(rows))


def test_a_tie_goes_to_the_first_label_as_in_scikit_learn():
    codes = np.array([[1], [1], [9], [9]], np.uint16)
    fitted = ensemble.ExtraTreesClassifier(2).fit(codes, [2, 1, 0, 2])
    assert (
        lowered_scores(fitted, codes, codes).argmax(axis=1).tolist() == fitted.predict(codes).tolist() == [1, 1, 0, 0]
    )


@pytest.mark.parametrize("labels", [2, 3])
@pytest.mark.parametrize(
    "estimator",
    [
        ensemble.RandomForestClassifier(600, max_depth=2, random_state=0),  # past the recursion limit of a chain
        ensemble.BaggingClassifier(max_features=3, random_state=0),
        ensemble.GradientBoostingClassifier(n_estimators=30),
        naive_bayes.GaussianNB(),
        linear_model.RidgeClassifier(),
    ],
    ids=lambda each: type(each).__name__,
)
def test_lowering_keeps_the_answers(blobs, estimator, labels):
    codes, classes = blobs
    fitted = estimator.fit(codes[:600] * 1.0, classes[:600] % labels)
    assert (lowered_scores(fitted, codes[:600], codes).argmax(axis=1) == fitted.predict(codes * 1.0)).mean() > 0.99


@pytest.mark.parametrize("method", ESTIMATORS)
@pytest.mark.parametrize("board", ["uno", "nucleo_f401re"])
def test_each_of_the_seven_shrinks_to_its_board_and_verifies(tmp_path, method, board):
    train_set = cut_out(60, 1, noise_g=0.8, tilt_degrees=40)  # hard enough to grow large trees
    model = warpspot.train(train_set, method=method, board=board)
    assert warpspot.evaluate(cut_out(60, 2, noise_g=0.8, tilt_degrees=40), model=model).accuracy > 0.5
    result = warpspot.verify(model, train_set[:6], tmp_path, board=board)
    assert result.passed
    assert result.events == 6
    assert (b"warpspot_hilbert_skew" in result.elf.read_bytes()) <= model.keeps_samples <= (board != "uno")


def test_a_users_own_pipeline_is_adopted(examples):
    steps = warpspot.GestureFeatures(), preprocessing.StandardScaler(), linear_model.LogisticRegression()
    fitted, others = pipeline.make_pipeline(*steps).fit(examples, [each.label for each in examples]), cut_out(10, 3)
    model = warpspot.train(examples, method=fitted, board="pi_zero")
    assert [each.events[0].label for each in warpspot.predict(model, others).recordings] == fitted.predict(
        others
    ).tolist()
    features = warpspot.GestureFeatures().transform(examples)
    for wrong, cause in [
        (svm.SVC().fit(features, [each.label for each in examples]), "no integer form"),
        (steps[1], "must be fitted"),
    ]:
        with pytest.raises(ModelError, match=cause):
            warpspot.train(examples, method=wrong, board="pi_zero")


def test_auto_holds_with_stillness_and_shifts_around_the_gestures(classifier):
    random, tight = np.random.default_rng(0), cut_out(10, 3)
    padded = [np.pad(each.samples, (random.integers(150, size=2), (0, 0)), mode="edge") for each in tight]
    loose = [
        labelled(replace(each, samples=own + random.normal(0, 0.02, own.shape)), each.label)
        for each, own in zip(tight, padded, strict=True)
    ]
    assert [warpspot.evaluate(each, model=classifier).accuracy > 0.95 for each in (tight, loose)] == [True, True]
    assert [each.name for each in classifier.training.options if each.chosen] == ["network on the shape"]


def test_auto_takes_statistics_where_the_shape_says_nothing():
    random = np.random.default_rng(0)
    shivers = {str(size): [random.normal([0, 0, 1], size, (80, 3)) for _ in range(20)] for size in (0.2, 0.3, 0.45)}
    model = warpspot.train(shivers, task="classify", rate_hz=50)
    assert bool(model.statistics)
    assert max(each.accuracy for each in model.training.options) > 0.9


@pytest.mark.parametrize("mode", ["user-dependent", "mixed", "user-independent"])
def test_the_three_modes(workspace, cli, mode):
    write_native([each for seed in range(3) for each in cut_out(4, seed, f"p{seed}")], workspace / "people")
    result = json.loads(cli("evaluate", "people", "--method", "Ridge", "--mode", mode, "--jobs", 1, "--json").stdout)
    assert list(result["subjects"]) == ["p0", "p1", "p2"]
    assert np.sum(result["confusion"]) == 48
    assert result["accuracy"] > 0.9


def test_odd_input_has_a_defined_result(examples):
    flat = [replace(each, samples=each.samples * [1, 0, 1]) for each in examples]
    blip = labelled(replace(examples[0].cut(0, 1), path="blip.csv"), "flip")
    idle = labelled(replace(examples[0], samples=np.random.default_rng(0).normal([0, 0, 1], 0.02, (400, 3))), "Idle")
    model = warpspot.train([*flat, blip, idle], method="naive-bayes", board="nucleo_f401re")
    assert model.labels[0] == "Idle"
    assert "blip.csv: skipped, with under 4 samples" in model.training.advice
    result = warpspot.predict(model, [blip, idle, idle.cut(0, 60)])
    assert [len(each.events) for each in result.recordings] == [0, 1, 1]
    assert result.recordings[2].events[0].label == "Idle"
    assert "blip.csv: skipped" in result.warnings[0]
    assert "longer than the device's" in result.warnings[1]
    with pytest.raises(DataError, match="needs each example's subject"):
        warpspot.evaluate(examples, task="classify", mode="user-independent")
    with pytest.raises(DataError, match="from 2 to 64 gestures"):
        warpspot.train([each for each in examples if each.label == "flip"], task="classify")


def test_a_classifier_that_cannot_keep_up_with_its_samples_does_not_fit(classifier, tmp_path):
    """Its answer may take a tenth of a second, but gathering a sample must fit into one period."""
    with pytest.raises(FitError, match="cycles per sample at 1000 Hz too many"):
        warpspot.generate(
            structs.replace(classifier, sensor=structs.replace(classifier.sensor, rate_hz=1000.0)), tmp_path
        )
