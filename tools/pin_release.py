"""Saves what users of this release store, as fixtures that every later release must still open.

    python tools/pin_release.py tests/released/VERSION

Run it once, with the released code, and never edit what it wrote. The motion is synthetic.
"""

import sys
import tempfile
from pathlib import Path

import msgspec
import warpspot
from sklearn import linear_model, pipeline, preprocessing

RATE_HZ = 16
ESTIMATORS = ["extra-trees", "random-forest", "gradient-boosting", "bagging", "decision-tree", "naive-bayes", "ridge"]


def models():
    stream = warpspot.synthetic_motion(6, labels=["flip", "punch", "shake"], rate_hz=RATE_HZ)
    examples = [stream.cut(start, end) for _, start, end in stream.gestures]
    yield "detector", warpspot.train(stream)
    yield "wlcss", warpspot.train(stream, method="wlcss")
    yield "mofsd", warpspot.train(stream, method="mofsd", search=warpspot.Search(evaluations=210))
    yield "network", warpspot.train(examples, task="classify")
    for name in ESTIMATORS:
        yield name, warpspot.train(examples, method=name, board="nucleo_f401re" if name == "naive-bayes" else "uno")
    steps = warpspot.GestureFeatures(), preprocessing.StandardScaler(), linear_model.LogisticRegression()
    fitted = pipeline.make_pipeline(*steps).fit(examples, [each.label for each in examples])
    yield "own-estimator", warpspot.train(examples, method=fitted, board="nucleo_f401re")
    yield "capture", warpspot.capture(sensor="adxl345", rate_hz=RATE_HZ)


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    motion, pinned = folder / "motion.csv", {}
    with tempfile.TemporaryDirectory() as scratch:
        unseen = warpspot.synthetic_motion(2, labels=["flip", "punch", "shake"], rate_hz=RATE_HZ, seed=6)
        warpspot.inspect(unseen, Path(scratch, "native"))
        motion.write_bytes(next(Path(scratch).rglob("*.csv")).read_bytes())
        for name, model in models():
            warpspot.save_model(model, folder / f"{name}.json")
            saved = folder / f"{name}.regression.json"
            assert warpspot.verify(model, motion, Path(scratch, name), board=model.training.board, save=saved).passed
            pinned[name] = {"hash": model.hash, "events": warpspot.predict(model, motion).recordings[0].events}
    (folder / "events.json").write_bytes(msgspec.json.format(msgspec.json.encode(pinned), indent=1) + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
