"""The package as a new user meets it: installed elsewhere, and used as the manual says."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
import typer
from samples import ROOT
from warpspot.cli.main import app

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def from_wheel(source, scratch):
    uv("build", source, "--out-dir", scratch)
    return next(scratch.glob("*.whl"))


def from_git(source, scratch):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        subprocess.run(["git", *identity, *arguments], cwd=source, check=True, capture_output=True)
    return f"git+{source.as_uri()}"


def run_installed(package, script):
    """From a read-only folder, as a user who is not root, with spaces in every path."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source, site, home = scratch / "source", scratch / "site packages", scratch / "my home"
        shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "generated", "__pycache__"))
        uv("pip", "install", "--no-deps", "--python", sys.executable, "--target", site, package(source, scratch))
        home.mkdir()
        subprocess.run(["chmod", "-R", "a+rX,a-w", site], check=True)
        scratch.chmod(0o755)
        home.chmod(0o777)
        # -S skips the link to the checkout, while the libraries stay in reach.
        command = f'warpspot() {{ {shlex.join([sys.executable, "-S", str(site / "bin" / "warpspot")])} "$@"; }}\n'
        libraries = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "PYTHONPATH": libraries}
        user = {"user": "nobody"} if os.geteuid() == 0 and Path(sys.executable).resolve().is_relative_to("/usr") else {}
        result = subprocess.run(
            ["bash", "-ec", command + script], cwd=home, env=environment, capture_output=True, text=True, **user
        )
        subprocess.run(["chmod", "-R", "u+w", site], check=True)
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr.lower()
    return result.stdout


def test_the_readme_and_the_tutorial_run_word_for_word():
    blocks = [
        block
        for page in ("README.md", "docs/tutorial.md")
        for block in re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)
    ]
    output = run_installed(from_wheel, "".join(blocks))
    assert output.count(" 0 mismatches") == 3
    assert "reported at" in output
    assert "Wrote report.html" in output


def test_an_install_from_git_has_its_boards():
    assert "avr-gcc" in run_installed(from_git, "warpspot doctor")


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_the_manual_names_only_commands_options_and_files_that_exist(page):
    """This also covers the commands that need a real board."""
    text = page.read_text()
    for line in re.findall(r"(?m)^ *warpspot ([a-z].*?)(?: +#.*)?$", text):
        command, words = typer.main.get_command(app), line.split()
        if words[0] in ("turns", "has"):
            continue
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", line)) <= {
            name for each in command.params for name in each.opts + each.secondary_opts
        }
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_kernels_run_where_no_folder_can_hold_their_cache(tmp_path):
    (tmp_path / "loop.py").write_text(
        "from warpspot.compiled import kernel\n@kernel\ndef one(): return 1\nprint(one())"
    )
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "loop.py"))
    assert subprocess.check_output([sys.executable, tmp_path / "loop.py"], env=os.environ | nowhere) == b"1\n"
