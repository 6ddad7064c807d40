import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from samples import ROOT


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def from_wheel(source, scratch):
    uv("build", source, "--out-dir", scratch)
    return next(scratch.glob("*.whl"))


def from_git(source, scratch):
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        git(source, *arguments)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [from_wheel, from_git])
def test_the_demo_runs_from_an_install_outside_the_checkout(tmp_path, package):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "generated", "__pycache__"))
    uv("pip", "install", "--no-deps", "--python", sys.executable, "--target", site, package(source, tmp_path))
    shutil.rmtree(source)
    # -S skips the link to the checkout, while the libraries stay in reach.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    command = [sys.executable, "-S", site / "bin" / "warpspot", "demo", "--json"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["verification"]["mismatches"] == 0
