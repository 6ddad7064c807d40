"""The default spotter, beyond what benchmark_spotting.py measures.

python tools/benchmark_auto.py DATA UWAVE.zip

DATA holds actrectut/subject1.csv, sony/gestures-dataset.zip, opportunity/S3-ADL3.npz,
skoda/skoda_left_14hz_pca3.npz, motion/taps.npz and motion/falls.npz.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import warpspot
from scipy.spatial.transform import Rotation
from warpspot import Gesture, Recording
from warpspot.evaluation.metrics import measure
from warpspot.evaluation.outcomes import outcomes
from warpspot.recordings.labels import labelled_runs
from warpspot.training.methods import trainer_for

AXES = ("ax", "ay", "az")
TRAINED = {"Sony": ("5", "8", "11", "13", "16", "19"), "uWave": ("1", "2", "3", "7")}
TRAINER = trainer_for({})


def turned(recording, gravity):
    turn, _ = Rotation.align_vectors([gravity], [recording.samples.mean(axis=0)])
    return replace(recording, samples=turn.apply(recording.samples))


def in_a_row(examples, random, noise):
    """Shuffled, and joined by noisy ramps of 2 s."""
    ramp, pieces, gestures, last = round(2 * examples[0].rate_hz), [], [], examples[0].samples[0]
    for each in (examples[index] for index in random.permutation(len(examples))):
        start = sum(map(len, pieces)) + ramp
        pieces += [np.linspace(last, each.samples[0], ramp) + random.normal(0, noise, (ramp, 3)), each.samples]
        gestures.append(Gesture(each.label, start, start + len(each)))
        last = each.samples[-1]
    samples = np.vstack([*pieces, last + random.normal(0, noise, (ramp, 3))])
    return replace(examples[0], samples=samples, gestures=tuple(gestures))


def per_hour(results):
    return sum(len(each.events) for each in results) / sum(
        len(each.recording) / each.rate_hz / 3600 for each in results
    )


def few_examples(source, examples, noise, hand, wrist):
    train_sets, tests, trained = [], [], TRAINED[source]
    for seed, subject in enumerate(sorted({each.subject for each in examples})):
        own, random = (
            [each for each in examples if each.subject == subject and len(each) > 1],
            np.random.default_rng(seed),
        )
        first = [each for label in trained for each in [one for one in own if one.label == label][:10]]
        gravity, cut = np.vstack([each.samples for each in first]).mean(axis=0), round(600 * hand.rate_hz)
        train_sets.append([*first, turned(hand.cut(0, cut), gravity)])
        later = [each for each in own if each.label in trained and each not in first]
        others = [each for each in own if each.label not in trained]
        quiet = [turned(each, gravity) for each in (hand.cut(cut, len(hand)), wrist)]
        strangers = [each for each in examples if each.label in trained and each.subject != subject and len(each) > 1]
        tests.append([*(in_a_row(each, random, noise) for each in (later, others, strangers[::7])), *quiet])
    for title, sets in [("with background", train_sets), ("without", [each[:-1] for each in train_sets])]:
        results = [outcomes(model, test) for model, test in zip(TRAINER.fit_each(sets), tests, strict=True)]
        for name, part in [("all users", results), ("users 1-5", results[:5]), ("users 6-8", results[5:])]:
            fired = sum(len(each[1].events) for each in part) / sum(len(each[1].recording.gestures) for each in part)
            print(
                f"{source}, {title}, {name}: recall {measure([each[0] for each in part]).recall:.1%}, "
                f"strangers {measure([each[2] for each in part]).recall:.1%}, "
                f"{per_hour([one for each in part for one in each[3:]]):.1f} false alarms/h, untrained fire {fired:.0%}"
            )


def people_left_out(path, groups, renamed=str, **options):
    """The archive has samples `x`, and for each its label's number `y`, its `recording` and its `subject`."""
    data, recordings = dict(np.load(path)), []
    names = ["", *map(renamed, data["labels"].tolist())]
    for rows in np.split(np.arange(len(data["y"])), np.flatnonzero(np.diff(data["recording"])) + 1):
        gestures, subject = labelled_runs(names[each] for each in data["y"][rows]), str(data["subject"][rows[0]])
        samples = data["x"][rows, :3].astype(float)
        recordings.append(
            Recording(path.stem, AXES, ("g",) * 3, samples, float(data["rate_hz"]), None, gestures, subject)
        )
    people = sorted({each.subject for each in recordings})
    tests = [[each for each in recordings if each.subject in people[first::groups]] for first in range(groups)]
    models = trainer_for(options).fit_each([[each for each in recordings if each not in test] for test in tests])
    result = measure([each for model, test in zip(models, tests, strict=True) for each in outcomes(model, test)])
    print(
        f"{path.stem}, people left out, {options}: event F1 {result.event_f1:.3f}, recall {result.recall:.1%}, "
        f"precision {result.precision:.1%}, {result.false_alarms_per_hour:.1f} false alarms/h"
    )


def fall_or_none(label):
    return "fall" * label.startswith("fall")


def stream(title, samples, codes, null, rate_hz, board):
    gestures = labelled_runs("" if code == null else str(code) for code in codes.ravel())
    counts = Counter(each.label for each in gestures)
    names = AXES if samples.shape[1] == 3 else tuple(f"c{index}" for index in range(samples.shape[1]))
    kept = tuple(each for each in gestures if counts[each.label] >= 3)
    result = warpspot.evaluate(
        Recording(title, names, ("",) * len(names), samples * 1.0, rate_hz, None, kept), board=board
    )
    print(f"{title}, {len(kept)} gestures, {board}: F_w {result.f_w:.3f}, event F1 {result.event_f1:.3f}")


def main(data, uwave):
    data, opportunity = Path(data), np.load(Path(data, "opportunity/S3-ADL3.npz"))
    hand = Recording("hand", AXES, ("mg",) * 3, warpspot.read(data / "actrectut/subject1.csv")[0].samples[:, :3], 32)
    wrist = Recording("wrist", AXES, ("mg",) * 3, opportunity["x"][:, :3] * 1.0, 30)
    few_examples("Sony", warpspot.read(data / "sony/gestures-dataset.zip"), 0.1, hand, wrist)
    few_examples("uWave", warpspot.read(uwave), 0.01, hand, wrist)
    people_left_out(data / "motion/taps.npz", 3)
    people_left_out(data / "motion/falls.npz", 4, fall_or_none)
    people_left_out(data / "motion/falls.npz", 4, fall_or_none, wishes=warpspot.Wishes(15))
    skoda = np.load(data / "skoda/skoda_left_14hz_pca3.npz")
    stream("Skoda", skoda["x"], skoda["y"], 32, 14, "uno")
    stream("OPPORTUNITY", opportunity["x"], opportunity["y"], 0, 30, "mega2560")


if __name__ == "__main__":
    main(*sys.argv[1:])
