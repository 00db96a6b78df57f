import threading

import pytest

from app.folders import data_folder
from app.window import preferences, projects
from app.window.preferences import Preferences, stored


@pytest.fixture
def other(window):
    """Those of a second window."""
    return Preferences(window.workspace.jobs, window)


def test_two_windows_keep_each_other_s_choices(user, window, other):
    window.preferences.set("theme", "dark")
    assert window.preferences.get("theme") == "dark"
    user.wait()
    other.set("language", "zh")
    user.wait()
    assert stored() == {"theme": "dark", "language": "zh"}
    other.set("theme", "light")
    user.wait()
    assert window.preferences.get("theme") == "light"


@pytest.mark.parametrize("damage", [b"", b'{"zoom": "1', b"[1]", b"\xff\xfe\x00"])
def test_a_damaged_file_gives_the_defaults_and_is_replaced(user, window, damage):
    (data_folder() / "window.json").write_bytes(damage)
    assert window.preferences.get("theme", "system") == "system"
    window.preferences.set("theme", "dark")
    user.wait()
    assert stored() == {"theme": "dark"}


def test_choices_hold_while_they_cannot_be_written(user, window):
    (path := data_folder() / "window.json").mkdir()
    window.preferences.set("theme", "dark")
    user.wait()
    assert window.preferences.get("theme") == "dark" and not window.tab.error.text()
    path.rmdir()
    window.close()
    assert stored()["theme"] == "dark"


def test_saving_and_opening_leave_the_disk_to_workers(user, window, tmp_path, monkeypatch):
    threads = []

    def spy(module, name):
        def call(*arguments, real=getattr(module, name)):  # noqa: B008
            threads.append(threading.current_thread())
            return real(*arguments)

        monkeypatch.setattr(module, name, call)

    spy(preferences, "write_bytes")
    spy(projects, "locked")
    user.will_choose(tmp_path / "p.wordbench")
    for act in (window.projects.save, window.projects.new, window.projects.open):
        act()
        user.wait()
    assert window.projects.folder.name == "p.wordbench"
    assert len(threads) >= 5 and threading.main_thread() not in threads
