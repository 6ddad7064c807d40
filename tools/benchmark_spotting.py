"""Five-fold accuracy on one labelled stream.

python tools/benchmark_spotting.py DATA [CHANNELS [BOARD [METHOD]]]
"""

import sys

import warpspot
from warpspot.evaluation.folds import in_folds
from warpspot.evaluation.metrics import measure
from warpspot.evaluation.outcomes import outcomes
from warpspot.training.methods import trainer_for


def report_accuracy(recordings, channels, board, method):
    train_sets, tests = in_folds(recordings, 5)
    models = trainer_for({"method": method, "board": board, "channels": channels}).fit_each(train_sets)
    results = list(map(outcomes, models, tests))
    # Designs are compared on the first three folds only, so the last two show whether that misled.
    for name, part in [("all folds", results), ("folds 1-3", results[:3]), ("folds 4-5", results[3:])]:
        metrics = measure([outcome for fold in part for outcome in fold])
        print(
            f"{name}: event F1 {metrics.event_f1:.3f}, F_w {metrics.f_w:.3f}, without null {metrics.f_w_no_null:.3f}, "
            f"kappa {metrics.kappa:.3f}, {metrics.false_alarms_per_hour:.0f} false alarms/h, "
            f"median delay {metrics.median_delay_s:.2f} s"
        )


def main(data, channels="", board="uno", method="auto"):
    report_accuracy(warpspot.read(data), channels.split(",") if channels else None, board, method)


if __name__ == "__main__":
    main(*sys.argv[1:])
