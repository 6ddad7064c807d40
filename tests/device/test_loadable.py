"""Whatever loads is bit-equal: model files with fields at their extremes are refused, or run as on the host."""

import json
import random
import subprocess
from contextlib import suppress

import pytest
import warpspot
from samples import random_classifier, random_counts, random_detector, random_templates
from warpspot.device.comparison import compare
from warpspot.device.ports import connect
from warpspot.device.process import on_terminal
from warpspot.device.replay import replay
from warpspot.errors import ModelError, WarpspotError
from warpspot.hardware.boards import load_board
from warpspot.hardware.cost import check_fit
from warpspot.model.file import model_json
from warpspot.model.kinds import start

KINDS = {
    "detector": random_detector,
    "templates": random_templates,
    **{
        kind: lambda seed, kind=kind: random_classifier(seed, kind) for kind in ("network", "linear", "bayes", "forest")
    },
}
SIZES = [
    0,
    1,
    2,
    7,
    8,
    12,
    48,
    63,
    100,
    127,
    253,
    255,
    2000,
    4096,
    30_000,
    32_767,
    65_535,
    2**17,
    2**23,
    2**30,
    2**31 - 1,
]


def numbers_in(value, name=""):
    """By field, each container and key that holds a number."""
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, own in items:
        field = f"{name}.{key}" if isinstance(key, str) else name
        if isinstance(own, dict | list):
            yield from numbers_in(own, field)
        elif isinstance(own, int) and not field.startswith((".training", ".version")):
            yield field, value, key


def at_extremes(model, seed, path):
    """Several fields go to the least or the most that still loads."""
    chance, fields = random.Random(seed), json.loads(model_json(model))
    if "gate" in fields and chance.random() < 0.5:
        fields["labels"].pop()
        fields["gate"] |= {"rejects": True, "enabled": chance.random() < 0.7}
    places = list(numbers_in(fields))
    for name in chance.sample(sorted({field for field, _, _ in places}), 4):
        _, container, key = chance.choice([each for each in places if each[0] == name])
        sizes = chance.choice([SIZES, SIZES[::-1], [-each for each in SIZES[::-1]]])
        for value in [*sizes, container[key]]:
            container[key] = value
            path.write_text(json.dumps(fields))
            with suppress(WarpspotError):
                check_fit(model := warpspot.load_model(path), load_board("native"))
                break
    return model


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", KINDS)
def test_a_model_that_loads_gives_the_hosts_answers(tmp_path, kind, seed):
    model = at_extremes(KINDS[kind](seed), seed, tmp_path / "model.json")
    sources = warpspot.generate(model, tmp_path / "project", board="native").folder.rglob("src/**/*.c")
    strict = ["-Werror", "-fsanitize=undefined", "-fno-sanitize-recover=all"]
    subprocess.run(["cc", *strict, *sources, "-o", tmp_path / "firmware"], check=True)
    counts = random_counts(seed, 1200)
    with on_terminal([str(tmp_path / "firmware"), "--i2c", "/dev/null"]) as port, connect(port) as link:
        batch = link.greet(model.hash).batch
        by_gate = replay(link, model, counts, batch, held=False).trace
        assert compare(model, start(model).feed(counts, finish=True), by_gate) == (0, None)
        pieces = [counts[first : first + 40] for first in range(0, 400, 40)]
        for piece, expected in zip(pieces, start(model).run_each(pieces), strict=True):
            assert compare(model, expected, replay(link, model, piece, batch).trace) == (0, None)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda fields: fields["estimator"].update(decisive=0, biases=[0, 0, 9, 0]), "bias alone would end"),
        (lambda fields: fields["sensor"]["channels"][0].update(scale=1e-320), "scale"),
    ],
)
def test_what_could_not_run_alike_does_not_load(tmp_path, damage, cause):
    fields = json.loads(model_json(random_classifier(0, "forest")))
    damage(fields)
    (tmp_path / "model.json").write_text(json.dumps(fields))
    with pytest.raises(ModelError, match=cause):
        warpspot.load_model(tmp_path / "model.json")
