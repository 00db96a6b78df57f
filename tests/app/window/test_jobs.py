import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import Qt

from app.window.job_bar import time_left
from app.window.jobs import Lane, Task
from core.messages import msg


class Gate:
    """Work that runs, deaf to Cancel, until it is let through."""

    def __init__(self, runner, lane=Lane.TRAINING):
        self.task = Task(runner, lane, runner)
        self.entered, self.open, self.results = threading.Event(), threading.Event(), []

    def start(self, result="done"):
        def work(progress):
            self.entered.set()
            self.open.wait(60)
            progress.publish("partial")
            return result

        def receive(value):
            assert threading.current_thread() is threading.main_thread()
            self.results.append(value)

        self.task.start(work, receive, msg("Test job"), receive)
        return self


@pytest.fixture
def runner(window):
    return window.workspace.jobs


def test_two_jobs_run_and_a_third_waits_while_the_user_types(user, window, runner, qtbot):
    gates = [Gate(runner).start() for _ in range(3)]
    field = user.go_to(window.editor).field
    qtbot.keyClicks(field, "still tpying here")
    user.until(lambda: field.marks)
    assert [gate.entered.is_set() for gate in gates] == [True, True, False]
    assert "Waiting" in list(window.job_bar.rows.values())[2].label.text()
    for gate in gates:
        gate.open.set()
    user.wait()
    assert [gate.results for gate in gates] == [["partial", "done"]] * 3
    assert not window.job_bar.rows


def test_cancel_acts_at_once_and_nothing_lands_afterwards(user, window, runner):
    gates = [Gate(runner).start() for _ in range(3)]
    user.until(next(iter(window.job_bar.rows.values())).isVisible)
    user.click("Cancel", wait=False)
    assert not gates[0].task.busy and len(window.job_bar.rows) == 2
    assert gates[2].entered.wait(60)
    for gate in gates:
        gate.open.set()
    user.wait()
    assert gates[0].results == []


@pytest.mark.parametrize("lane", [Lane.TRAINING, Lane.QUERY])
def test_only_the_latest_job_of_a_task_lands(user, runner, lane):
    gate = Gate(runner, lane).start("first").start("second").start("third")
    gate.open.set()
    user.wait()
    assert gate.results == ["partial", "third"]


def test_an_unexpected_error_shows_its_cause(user, window):
    window.ngrams.making.start(lambda _: 1 / 0, print, msg("Test job"))
    user.wait()
    assert window.ngrams.error.text() == "Unexpected error (ZeroDivisionError): division by zero"


def test_time_left_follows_the_pace(user, runner):
    gate = Gate(runner).start()
    (job,) = runner.visible_jobs
    assert job.seconds_left is None
    job.moving_since, job.fraction = (time.monotonic() - 1000, 0.1), 0.4
    assert job.seconds_left == pytest.approx(2000, rel=0.05)
    assert [time_left(s) for s in (0.2, 59.7, 125)] == [
        "1 s left",
        "1 min 0 s left",
        "2 min 5 s left",
    ]
    gate.open.set()


def start_long_training(user, window, story_folder):
    user.load(story_folder)
    user.set(user.go_to(window.neural), "epochs", 1000)
    user.click("Train neural model", wait=False)
    user.until(lambda: window.neural.plot.curve.training)


def test_stop_keeps_a_model_and_cancel_keeps_the_one_before(user, window, story_folder):
    start_long_training(user, window, story_folder)
    user.until(lambda: next(iter(window.job_bar.rows.values())).stop.isVisible())
    user.click("Stop and keep")
    model = window.neural.model
    assert model.curve.training[-1].epoch < 900
    user.click("Train neural model", wait=False)
    user.until(
        lambda: window.neural.plot.curve.training and window.neural.plot.curve != model.curve
    )
    user.click("Cancel")
    assert window.neural.model is model and window.neural.plot.curve == model.curve


def test_closing_in_mid_training_ends_every_thread(user, window, story_folder, qtbot):
    start_long_training(user, window, story_folder)
    user.will_answer(ask_to_save=False)
    qtbot.keyClick(window.neural, Qt.Key.Key_Q, Qt.KeyboardModifier.ControlModifier)
    assert not window.isVisible()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("wordbench")]


def test_the_window_is_up_before_torch_or_numba_and_exits_cleanly():
    code = """if True:
        import sys
        from PySide6.QtCore import QTimer
        from app.window.main_window import MainWindow
        from app.window.start import open_window

        def shown(window, event):
            print(*sys.modules)
            QTimer.singleShot(400, window.close)

        MainWindow.showEvent = shown
        sys.exit(open_window())
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert "PySide6" in done.stdout.split()
    assert not {"torch", "numba"} & set(done.stdout.split())
