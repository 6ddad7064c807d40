import json
import os

import pytest
from samples import random_templates
from warpspot import load_model, save_model
from warpspot.errors import ModelError, OutputError


@pytest.fixture
def path(tmp_path):
    save_model(random_templates(0), tmp_path / "model.json")
    return tmp_path / "model.json"


def test_a_model_comes_back_whole(path):
    model = random_templates(1, labels=('*/ "é', "[\n 1,\n 2]", "a  b"))
    save_model(model, path)
    assert load_model(path) == model


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda fields: fields.update(version=99, labels=None), "newer format version 99"),
        (lambda fields: fields.pop("format"), "not a warpspot model"),
        (lambda fields: fields.pop("hold"), "hold"),
        (lambda fields: fields["spotters"][0].update(template=[200]), "symbol that does not exist"),
        (lambda fields: fields["spotters"][0].update(template=[0] * 200, reward=200), "could overflow"),
        (lambda fields: fields["spotters"][0].update(threshold=1.5), "threshold"),
        (lambda fields: fields["spotters"][0].update(quantizer=9), "quantizer that does not exist"),
        (lambda fields: fields["quantizers"][0]["distances"].pop(), "distances"),
        (lambda fields: fields["quantizers"][0].update(channels=[7]), "channel that does not exist"),
        (lambda fields: fields["decimator"]["scalings"][0].update(gain=2**31), "overflow 32 bits"),
        (lambda fields: fields["sensor"].update(rate_hz=0), "rate_hz"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(path, damage, cause):
    fields = json.loads(path.read_text())
    damage(fields)
    path.write_text(json.dumps(fields))
    with pytest.raises(ModelError, match=f"model.json.*{cause}"):
        load_model(path)


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b"\x80\x04pickle", b'{"format": "warpspot-model", "ver', b"[" * 10**5]
)
def test_other_files_are_not_models(path, content):
    path.write_bytes(content)
    with pytest.raises(ModelError, match="not a warpspot model"):
        load_model(path)


def test_a_failed_save_leaves_the_old_model_and_no_litter(path, monkeypatch):
    def full_disk(_):
        raise OSError("no space left")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        save_model(random_templates(1), path)
    assert load_model(path) == random_templates(0)
    assert list(path.parent.iterdir()) == [path]


def test_a_model_never_replaces_a_recording(tmp_path):
    (tmp_path / "wave.csv").write_text("ax\n1\n")
    with pytest.raises(OutputError, match="not a model"):
        save_model(random_templates(0), tmp_path / "wave.csv")
    assert (tmp_path / "wave.csv").read_text() == "ax\n1\n"
