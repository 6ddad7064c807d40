"""The rules of the layout that import-linter's layers do not hold."""

import ast
import inspect
import re
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest
import typer
import warpspot
from warpspot.cli import options
from warpspot.cli.main import app
from warpspot.files import TEMPLATES
from warpspot.hardware.target import TargetOptions
from warpspot.model import kinds
from warpspot.streaming.feed import SourceOptions
from warpspot.training.options import TrainingOptions

PACKAGE = Path(warpspot.__file__).parent
MODULES = {path.relative_to(PACKAGE): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}
REGISTRIES = {Path("model/kinds.py"), Path("training/methods.py")}
each_kind = pytest.mark.parametrize("kind", get_args(kinds.KINDS), ids=lambda kind: kind.__name__)


def names_in(node):
    """The modules, classes and tags that a piece of code can refer to."""
    match node:
        case ast.ImportFrom(module=module, names=names) if module.startswith(("warpspot.model", "warpspot.training")):
            return [*module.split("."), *(each.name for each in names)]
        case ast.Name(id=name) | ast.Attribute(attr=name) if name[0].isupper():
            return [name]
        case ast.Compare(left=left, comparators=others):
            return [each.value for own in (left, *others) for each in ast.walk(own) if isinstance(each, ast.Constant)]
        case ast.Constant(value=str(text)) if re.fullmatch(r"[\w.]+:\w+", text):
            return re.split(r"[.:]", text)
    return []


@each_kind
def test_only_its_own_folders_and_the_registries_name_a_kind(kind):
    tag = kind.__struct_config__.tag
    others = {path: tree for path, tree in MODULES.items() if tag not in path.parts and path not in REGISTRIES}
    found = [
        path for path, tree in others.items() for node in ast.walk(tree) if {tag, kind.__name__} & {*names_in(node)}
    ]
    assert found == []


@each_kind
def test_the_firmware_around_a_model_names_no_kind(kind):
    tag = kind.__struct_config__.tag
    shared = [
        path for path in TEMPLATES.rglob("*.*") if path.parent.name != "runtime" and not path.name.startswith(tag)
    ]
    assert [path.name for path in shared if re.search(rf'(?i)"{tag}"|_{tag}', path.read_text())] == []


def test_each_kind_supplies_what_the_others_ask_of_it(any_kind, tmp_path):
    assert kinds.start(any_kind).streams(warpspot.synthetic_motion(1))
    assert len(kinds.explain(any_kind).learned) == len(any_kind.labels)
    assert any_kind.stricter(1) == any_kind
    assert warpspot.summarise(any_kind).design in warpspot.report(any_kind, (), tmp_path / "page").path.read_text()


def test_a_name_belongs_to_one_class():
    classes = Counter(node.name for tree in MODULES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in classes.items() if count > 1 and not name.startswith("_")] == []


def test_each_command_lives_in_a_file_of_its_name():
    commands = typer.main.get_command(app).commands
    papers = commands.pop("reproduce").commands
    assert {name: getattr(warpspot, name).__module__ for name in commands} == {n: f"warpspot.api.{n}" for n in commands}
    assert [getattr(warpspot, f"reproduce_{n}").__module__ for n in papers] == [
        f"warpspot.reproduce.{n}" for n in papers
    ]


@pytest.mark.parametrize(
    ("group", "keywords"),
    [(options.Training, TrainingOptions), (options.Target, TargetOptions), (options.Source, SourceOptions)],
)
def test_the_command_line_offers_every_option_of_the_api(group, keywords):
    function = get_args(group)[1]
    inner = {"reading": options._reading(), "workers": options._workers()}
    given = function(**{name: own for name, own in inner.items() if name in inspect.signature(function).parameters})
    assert given.keys() == keywords.__annotations__.keys()
