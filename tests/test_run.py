import subprocess
import sys

import pytest

import run


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """The commands that the set-up runs, in a copy of the project with an awkward name."""
    root = tmp_path / "词 bench"
    (root / ".venv/bin").mkdir(parents=True)
    for name in ("pyproject.toml", "constraints.txt", ".venv/bin/python", ".venv/bin/pip"):
        (root / name).touch()
    for name, path in (("ROOT", ""), ("VENV", ".venv"), ("PYTHON", ".venv/bin/python")):
        monkeypatch.setattr(run, name, root / path)
    monkeypatch.setattr(run, "is_new_enough", lambda _: True)
    monkeypatch.setattr(run.shutil, "which", bool)
    commands = []
    monkeypatch.setattr(subprocess, "call", lambda command, **_: commands.append(command) or 0)
    return commands


def test_the_set_up_runs_once_and_again_when_versions_change(commands):
    for extra in ("test", "test", "app"):
        run.set_up_python(extra)
    assert [command[1:] for command in commands] == [
        ["-m", "tools.install_gensim"],
        ["-m", "pip", "install", "-c", "constraints.txt", "-e", ".[test]"],
        ["-m", "compileall", "-q", "app", "core"],
    ]
    (run.ROOT / "constraints.txt").write_text("numpy==99")
    run.set_up_python("app")
    assert len(commands) == 5


@pytest.mark.parametrize("found", ["python3.14", sys.executable])
def test_an_older_environment_is_made_again_with_the_tested_python(commands, monkeypatch, found):
    monkeypatch.setattr(run, "is_new_enough", lambda python: python in (found, sys.executable))
    run.set_up_python("app")
    assert commands[0] == [found, "-m", "venv", "--clear", str(run.VENV)]


def test_too_old_a_python_is_refused_before_anything_is_removed(tmp_path, monkeypatch):
    assert run.is_new_enough(sys.executable) and not run.is_new_enough(tmp_path / "none")
    monkeypatch.setattr(run, "VERSION", "3.99")
    monkeypatch.setattr(run, "VENV", tmp_path)
    (tmp_path / "kept").touch()
    with pytest.raises(SystemExit, match=r"needs Python 3\.99"):
        run.make_environment()
    assert (tmp_path / "kept").exists()


def test_a_failed_set_up_is_tried_again(commands, monkeypatch):
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: 1)
    with pytest.raises(SystemExit, match="pip could not install"):
        run.set_up_python("app")
    assert not run.stamp("app").exists()


@pytest.mark.parametrize("user", [0, 1000])
def test_system_packages_are_installed_or_the_command_is_printed(
    commands, monkeypatch, capsys, user
):
    monkeypatch.setattr(run.shutil, "which", lambda name: name == "apt-get")
    monkeypatch.setattr(run.os, "geteuid", lambda: user, raising=False)
    assert run.install_packages(["libegl1"]) == (user == 0)
    assert ("sudo apt-get install -y libegl1" in capsys.readouterr().err) == (user != 0)
    assert [command[-1] for command in commands] == (["update", "libegl1"] if user == 0 else [])
