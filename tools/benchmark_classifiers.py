"""The accuracy of the classifiers in integers.

python tools/benchmark_classifiers.py auto LETTERS UWAVE SONY    the default method, for the Uno
python tools/benchmark_classifiers.py loose UWAVE                the same, with stillness around the gestures
python tools/benchmark_classifiers.py seven DATA                 the paper's seven, against floats and on boards
"""

import sys
import tempfile
from dataclasses import replace

import numpy as np
import warpspot
from warpspot.training.classifier.estimators import make_estimator
from warpspot.training.methods import ESTIMATORS
from warpspot.training.trainer import fit_quietly


def loosely_cut(recording, random):
    """With up to 2 s of noisy stillness at either end."""
    samples = np.pad(recording.samples, (random.integers(2 * recording.rate_hz, size=2), (0, 0)), mode="edge")
    samples += random.normal(0, 0.01 * np.linalg.norm(samples[0]), samples.shape)
    return replace(recording, samples=samples, gestures=(recording.gestures[0]._replace(end=len(samples)),))


def auto(letters, *others):
    for path in others:
        result = warpspot.evaluate(path, task="classify", mode="user-independent")
        users = list(result.subjects.values())
        print(
            f"{path}: user-independent {result.accuracy:.2%}; "
            f"users 1-5 {np.mean(users[:5]):.2%}, 6-8 {np.mean(users[5:]):.2%}"
        )
        print(f"{path}: mixed {warpspot.evaluate(path, task='classify', mode='mixed').accuracy:.2%}", flush=True)
    print(f"{letters}: {warpspot.evaluate(letters, task='classify').accuracy:.2%}")


def loose(uwave):
    recordings, random = warpspot.read(uwave), np.random.default_rng(0)
    train_set, test = (
        [each for each in recordings if (each.subject > "U6") == late and len(each) > 1] for late in (False, True)
    )
    loose_train_set, loose_test = ([loosely_cut(each, random) for each in part] for part in (train_set, test))
    for name, own in [("tight", train_set), ("loose", loose_train_set)]:
        model = warpspot.train(own, task="classify")
        on_tight, on_loose = (warpspot.evaluate(each, model=model).accuracy for each in (test, loose_test))
        print(f"{uwave}, users 7 and 8, trained on {name} cuts: tight {on_tight:.2%}, loose {on_loose:.2%}")


def seven(data):
    recordings = [each for each in warpspot.read(data) if len(each) > 1]
    train_set, test = [each for index, each in enumerate(recordings) if index % 4], recordings[::4]
    features, tested = (warpspot.GestureFeatures().transform(each) for each in (train_set, test))
    for name in ESTIMATORS:
        fitted = fit_quietly(make_estimator(name, 0), features, [each.label for each in train_set])
        model = warpspot.train(train_set, method=name, board="pi_zero")
        lowered = warpspot.train(train_set, method=fitted, board="pi_zero")
        scores = [warpspot.evaluate(test, model=each).accuracy for each in (lowered, model)]
        with tempfile.TemporaryDirectory() as folder:
            run = warpspot.verify(model, test, folder, board="pi_zero")
        print(
            f"{name}: float {fitted.score(tested, [each.label for each in test]):.2%}, lowered {scores[0]:.2%}, "
            f"trained on integers {scores[1]:.2%}; pi_zero {run.flash_bytes:,} bytes, {run.mismatches} mismatches",
            flush=True,
        )


if __name__ == "__main__":
    {"auto": auto, "loose": loose, "seven": seven}[sys.argv[1]](*sys.argv[2:])
