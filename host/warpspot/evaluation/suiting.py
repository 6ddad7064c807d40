"""Bringing recordings into line with a finished model, or refusing those that it would fail on in silence."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from warpspot.errors import DataError
from warpspot.model.execution import find_events
from warpspot.model.gravity import check_gravity, gravity_axes, in_model_units
from warpspot.model.schema import Model
from warpspot.recordings.examples import fingerprints
from warpspot.recordings.impossible import without_impossible_values
from warpspot.recordings.labels import spelt_alike
from warpspot.recordings.recording import Floats, Recording
from warpspot.recordings.units import parse_axes, sensor_of
from warpspot.results import warn

_TURNED, _NEAR = np.cos(np.radians([60, 45]))
_TRIED_S, _TRIED_RECORDINGS = 600, 60  # of each recording, and of them all
_FEWEST_EVENTS, _SPARSEST_S = 3, 30  # by which other axes explain the recordings


def suited(recordings: Sequence[Recording], model: Model, axes: str | None = None) -> list[Recording]:
    """`axes` has the recordings' axis for the model's x, y and z."""
    recordings = in_model_units(without_impossible_values(recordings), model.sensor)
    check_gravity(recordings, model.sensor, training=False)
    recordings = spelt_alike([_turned(each, axes) for each in recordings] if axes else recordings, model.labels)
    if not axes:
        _check_axes([each for each in recordings if not each.is_background and not each.idle_label], model)
    return recordings


def with_known_labels(recordings: Sequence[Recording], model: Model) -> tuple[list[Recording], list[Recording]]:
    """Those that can be scored; and those that only a name labels, with none of the model's, without that label."""
    unknown = {each for each in recordings if each.notes.named and each.gestures and each.label not in model.labels}
    unlabelled = [replace(each, gestures=()) for each in recordings if each in unknown]
    return [each for each in recordings if each not in unknown], unlabelled


def seen_in_training(recordings: Sequence[Recording], model: Model) -> int:
    known = {model.training.fingerprints[at : at + 4] for at in range(0, len(model.training.fingerprints), 4)}
    return sum(each in known for each in fingerprints(recordings))


def _check_axes(recordings: Sequence[Recording], model: Model) -> None:
    """Gravity elsewhere may only be another posture, so it is an error only where other axes bring the gestures out."""
    channels = [model.sensor.channels[index] for index in gravity_axes(model.sensor.channels)]
    rest, names = np.array([each.rest for each in channels]), [each.name for each in channels]
    tried = [
        each for each in recordings[:: len(recordings) // _TRIED_RECORDINGS + 1] if set(names) <= set(each.channels)
    ]
    if not tried or not model.sensor.gravity or np.linalg.norm(rest) < model.sensor.gravity / 2:
        return
    if [name[-1] for name in names] != list("xyz"):
        return
    tried = [each.cut(0, round(_TRIED_S * (each.rate_hz or model.sensor.rate_hz))) for each in tried]
    poses = np.nan_to_num(np.vstack([_poses(each)[:, [each.channels.index(name) for name in names]] for each in tried]))
    pose = np.median(poses, axis=0)
    if _cosines(pose, rest) > _TURNED or (_cosines(poses, rest) > _NEAR).mean() > 0.25 or not pose.any():
        return
    others = [axes for axes, turn in _turns().items() if _cosines(turn @ pose, rest) > _NEAR]
    counts = {axes: _found([_turned(each, axes) for each in tried], model) for axes in ["x,y,z", *others]}
    best, seconds = (
        max(counts, key=counts.__getitem__),
        sum(len(each) / (each.rate_hz or model.sensor.rate_hz) for each in tried),
    )
    where = f"gravity is on {_axis(pose, names)} in {tried[0].path}, but in training it was on {_axis(rest, names)}"
    if counts[best] >= max(_FEWEST_EVENTS, 2 * counts["x,y,z"] + 1, seconds / _SPARSEST_S):
        raise DataError(f'{where}, so the axes are turned; give `axes="{best}"`, or `axes="x,y,z"` to leave them')
    warn(f"{where}; if the sensor sat differently, give `axes`")


def _poses(recording: Recording) -> Floats:
    """As its gestures begin, or else all along."""
    starts = [each.start for each in recording.gestures if each.start < len(recording)]
    return recording.samples[starts] if starts else recording.samples[:: len(recording) // 100 + 1]


def _found(recordings: Sequence[Recording], model: Model) -> int:
    """The events that have one of their recording's labels, or all where it has none of the model's."""
    count = 0
    for each, events in zip(recordings, find_events(model, recordings), strict=True):
        gestures = [own for own in each.gestures if own.label in model.labels]
        right = (
            any(own.label == event.label and own.start < event.end and event.start < own.end for own in gestures)
            for event in events
        )
        count += sum(right) if gestures else len(events)
    return count


def _turns() -> dict[str, Floats]:
    """Every way to name the axes, with those that are no mirror images first."""
    names = [
        ",".join(map(str.__add__, signs, order))
        for order in permutations("xyz")
        for signs in product(("", "-"), repeat=3)
    ]
    return dict(sorted(((name, _matrix(name)) for name in names), key=lambda pair: -round(np.linalg.det(pair[1]))))


def _matrix(axes: str) -> Floats:
    return np.array([sign * np.eye(3)[index] for sign, index in parse_axes(axes).values()])


def _turned(recording: Recording, axes: str) -> Recording:
    samples, names = recording.samples.copy(), recording.channels
    for sensor in {sensor_of(name) for name in names}:
        if all(sensor + axis in names for axis in "xyz"):
            for axis, (sign, index) in parse_axes(axes).items():
                samples[:, names.index(sensor + axis)] = sign * recording.samples[:, names.index(sensor + "xyz"[index])]
    return replace(recording, samples=samples)


def _cosines(poses: Floats, rest: Floats) -> Floats:
    return np.asarray(poses @ rest / (np.linalg.norm(poses, axis=-1) * np.linalg.norm(rest) + 1e-300))


def _axis(pose: Floats, names: Sequence[str]) -> str:
    index = int(abs(pose).argmax())
    return f"{'+' if pose[index] > 0 else '-'}{names[index]}"
