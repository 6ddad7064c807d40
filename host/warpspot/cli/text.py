"""Results in words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from warpspot.api import build, demo, doctor, flash, generate, inspect, live, predict, record, summarise, verify
    from warpspot.api.report import Report
    from warpspot.evaluation.accuracy import Accuracy
    from warpspot.evaluation.metrics import Metrics
    from warpspot.reproduce import classifiers, spotting
    from warpspot.training.trade_offs import Selection, TradeOffs

Lines = Iterator[str]


def demonstration(result: demo.Demonstration) -> Lines:
    yield "This demo uses synthetic motion, so its accuracy says nothing about real gestures."
    yield "\nTrained on one stream, and scored on another:"
    yield from metrics(result.held_out)
    yield "\nThen built the firmware, and sent that stream through it:"
    yield from verification(result.verification)
    yield f"\nThe recordings, the model and the project are in {result.folder}"


def diagnosis(result: doctor.Diagnosis) -> Lines:
    yield from _table(
        [(tool.name, ", ".join(tool.boards), tool.path or f"missing: {tool.install}") for tool in result.tools]
    )


def inspection(result: inspect.Inspection) -> Lines:
    recordings = result.recordings
    yield f"{_counted(len(recordings), 'recording')}, {_counted(sum(each.samples for each in recordings), 'sample')}"
    layouts = Counter((_rate(each.rate_hz), _channels(each.channels, each.units)) for each in recordings)
    for (rate, channels), count in layouts.most_common(10):
        yield f"  {count} at {rate}: {channels}"
    if held_out := sum(each.held_out for each in recordings):
        yield f"  {held_out} in the export's own test split, which training leaves out"
    if subjects := {each.subject for each in recordings if each.subject}:
        yield f"  by {_counted(len(subjects), 'subject')}"
    yield f"  labels from {' and '.join(dict.fromkeys(each.labels_from for each in recordings))}"
    for columns in list(dict.fromkeys(tuple(each.columns.items()) for each in recordings if each.columns))[:5]:
        yield from _table([("column", "taken for"), *columns])
    skipped = sum(map(Counter, {each.path: each.skipped for each in recordings}.values()), Counter[str]())
    for reason, count in skipped.items():
        yield f"Skipped {_counted(count, 'line')}: {reason}"
    if result.classes:
        yield from _table([("gesture", "examples"), *result.classes.items()])
    else:
        yield "No gesture is labelled."


def model_summary(result: summarise.ModelSummary) -> Lines:
    need, room = result.estimated, result.available
    yield f"Model {result.hash}: {', '.join(f'{label} ({count})' for label, count in result.examples.items())}"
    yield f"Reads {', '.join(result.channels)} at {result.rate_hz:g} Hz"
    yield result.design
    if result.options:
        rows = []
        for each in result.options:
            costs = (f"{own:,}" for own in (each.flash_bytes, each.ram_bytes, each.cycles))
            rows.append((f"{'*' if each.chosen else ' '} {each.name}", f"{each.accuracy:.1%}", *costs))
        yield "Tried briefly on held-out examples, and chose *:"
        yield from _table([("  design", "accuracy", "flash", "RAM", "cycles"), *rows])
    yield from result.held_out_in_words
    yield f"Estimated for {result.board}, at most:"
    yield f"  flash   {need.flash_bytes:,} of {room.flash_bytes:,} bytes"
    yield f"  RAM     {need.ram_bytes:,} of {room.ram_bytes:,} bytes"
    yield f"  cycles  {need.worst_cycles:,} of {room.worst_cycles:,} in the worst sample"


def assessment(result: Metrics | Accuracy) -> Lines:
    yield from accuracy(cast("Accuracy", result)) if hasattr(result, "confusion") else metrics(result)
    yield result.basis


def accuracy(result: Accuracy) -> Lines:
    if result.gated and result.is_gated:
        yield "Behind the motion gate, as the firmware runs without its button:"
        yield from metrics(result.gated)
        yield f"With the button held for each gesture, the accuracy is {result.button_accuracy:.2%} ({result.mode})"
        return
    rows = [
        (label, *(str(count or ".") for count in row))
        for label, row in zip(result.labels, result.confusion, strict=True)
    ]
    yield from _table([("true \\ given", *result.labels), *rows])
    if result.subjects:
        yield from _table([("subject", "accuracy"), *((name, f"{own:.1%}") for name, own in result.subjects.items())])
    yield f"Accuracy {result.accuracy:.2%} with the button, {_between(result.interval)} ({result.mode})"
    if gated := result.gated:
        yield f"Behind the gate, with pauses between them: recall {gated.recall:.1%}, precision {gated.precision:.1%}"
    yield f"{1e6 * result.seconds_per_gesture:,.0f} µs a gesture on this computer, features included"


def classifier_table(result: classifiers.ClassifierTable) -> Lines:
    rows: dict[tuple[str, str], list[str]] = {}
    for cell in result.cells:
        published = f" ({100 * cell.published:.2f})" if cell.published else ""
        rows.setdefault((cell.data, cell.method), []).append(f"{100 * cell.measured.accuracy:.1f}{published}")
    times = {(each.data, each.method): f"{1e6 * each.measured.seconds_per_gesture:.0f}" for each in result.cells}
    yield "Accuracy in %, and in brackets as published:"
    heading = ("data", "method", "user-dependent", "mixed", "user-independent", "µs a gesture")
    yield from _table([heading, *((*key, *own, times[key]) for key, own in rows.items())])


def metrics(result: Metrics) -> Lines:
    rows = [(label, each.gestures, each.found, each.false_alarms) for label, each in result.labels.items()]
    yield from _table([("gesture", "examples", "found", "false alarms"), *rows])
    if any(each.gestures for each in result.labels.values()):
        recall = f"recall {result.recall:.3f}, {_between(result.recall_interval)}"
        delay = "" if result.median_delay_s is None else f"; median delay {result.median_delay_s:.2f} s"
        yield f"Event F1 {result.event_f1:.3f} (precision {result.precision:.3f}; {recall}){delay}"
    bound = f"at most {result.false_alarms_per_hour_bound:,.1f}, from {result.seconds:,.0f} s of motion"
    yield f"{result.false_alarms_per_hour:.1f} false alarms an hour ({bound})"
    yield f"Per sample: {_per_sample(result)}"
    if fused := getattr(result, "per_sample_fusion", None):
        yield f"With the paper's fusion: {_per_sample(fused)}"
    if kept := getattr(result, "selection", None):
        yield from _selection(kept)


def _between(interval: tuple[float, float]) -> str:
    return "between {:.1%} and {:.1%}".format(*interval)


def _per_sample(result: Metrics) -> str:
    return f"F_w {result.f_w:.3f}, without null {result.f_w_no_null:.3f}, kappa {result.kappa:.3f}"


def _selection(result: Selection) -> Lines:
    kept = [*result.gestures.items(), ("mean", result.mean)]
    rows = [(label, *map(format, vars(each).values(), (".1f", ".0%", ".1f", ".1f", ".3f"))) for label, each in kept]
    yield from _table([("gesture", "channels", "dropped", "points", "in template", "F1 in the search"), *rows])
    yield f"Together they read {result.union_channels:.1f} channels, and drop {result.union_reduction:.0%}"


def trade_offs(result: TradeOffs, everything: bool) -> Lines:
    for label, members in result.gestures.items():
        yield f"{label}: {_counted(len(members), 'member')}"
        rows, fewest = [], math.inf
        for each in members:
            if everything or each.chosen or len(each.channels) < fewest:
                number = f"{'*' if each.chosen else ' '} {each.number}"
                rows.append((number, f"{each.f1:.3f}", each.points, each.cells, ", ".join(each.channels)))
            fewest = min(fewest, len(each.channels))
        yield from _table([("  member", "F1", "points", "cells", "channels"), *rows])
    yield "* is chosen. F1 is from the data that the search saw, so new data will score lower."
    yield f"No chosen member reads: {', '.join(result.unused_channels) or 'none'}"


def spotting_table(result: spotting.SpottingTable) -> Lines:
    rows = []
    for row in result.rows:
        published = {name: f" ({value:.2f})" for name, value in vars(row.published).items()} if row.published else {}
        cells = (f"{value:.2f}{published.get(name, '')}" for name, value in vars(row.measured).items())
        rows.append((row.subject, row.criterion, *cells))
    yield "Measured, and in brackets published:"
    yield from _table([("subject", "criterion", "F_w", "without null", "kappa", "channels", "points"), *rows])


def prediction(result: predict.Prediction) -> Lines:
    for recording in result.recordings:
        yield f"{recording.path}: {_counted(len(recording.events), 'event')}"
        if rows := [(event.label, event.start, event.end, event.reported) for event in recording.events]:
            yield from _table([("gesture", "start", "end", "reported"), *rows])


def report(result: Report) -> Lines:
    yield f"Wrote {result.path}"


def project(result: generate.Project) -> Lines:
    driver, axes = f", with a driver for the {result.sensor}", f" and the axes {result.axes}"
    yield f"Wrote {result.folder}" + driver * bool(result.sensor) + axes * bool(result.axes)


def recorded(result: record.Recorded) -> Lines:
    where = f" in {result.files[0].parent}" if result.files else ""
    files, lost = _counted(len(result.files), "file"), _counted(result.lost, "sample")
    yield f"Recorded {files}{where} at {result.rate_hz:g} Hz; {lost} lost"


def tally(result: live.Tally) -> str:
    counts = [(result.samples, "sample"), (result.events, "event"), (result.disagreements, "disagreement")]
    return f"{', '.join(_counted(*each) for each in counts)}; {_counted(result.lost, 'sample')} lost"


def flashed(result: flash.Flashed) -> Lines:
    yield f"{result.board} on {result.port} now runs model {result.model_hash}"


def firmware(result: build.Firmware) -> Lines:
    yield f"Built {result.elf}"
    yield f"  flash   {result.flash_bytes:,} bytes"
    yield f"  RAM     {result.static_ram_bytes:,} bytes, and the stack"


def verification(result: verify.Verification) -> Lines:
    yield (
        f"{result.board} on {result.target}: {_counted(result.samples, 'sample')}, "
        f"{_counted(result.events, 'event')}, {result.mismatches:,} mismatch{'es' * (result.mismatches != 1)}"
    )
    if first := result.first_mismatch:
        yield f"  first at sample {first.sample} of {first.path}, in the {first.stage}:"
        yield f"  expected {first.expected}, but the device has {first.device}"
    stack = f", with {result.stack_bytes} of stack" if result.stack_bytes else ", and the stack"
    yield f"  flash   {result.flash_bytes:,} bytes"
    yield f"  RAM     {result.ram_bytes:,} bytes{stack}"
    if cycles := result.cycles_per_sample:
        yield f"  cycles  {cycles.mean:,.0f} per sample, at most {cycles.max:,}"
    if counted := result.instructions_per_sample:
        yield f"  instructions  {counted.mean:,.0f} per sample, at most {counted.max:,}"
    for excess in result.excesses:
        yield f"  past a limit: {excess}"


def _rate(rate_hz: float | None) -> str:
    return f"{float(f'{rate_hz:.3g}'):g} Hz" if rate_hz else "unknown rate"


def _channels(names: Sequence[str], units: Sequence[str]) -> str:
    return ", ".join(f"{name} [{unit}]" if unit else name for name, unit in zip(names, units, strict=True))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _table(rows: Sequence[Sequence[object]]) -> Lines:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(f"{cell:{width}}" for cell, width in zip(row, widths, strict=True)).rstrip()
