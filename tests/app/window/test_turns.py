import threading

import shiboken6
from PySide6.QtCore import QEventLoop, QObject, QTimer

from app.window import turns


def counting(seen, name, count):
    for number in range(count):
        seen.append(f"{name}{number}")
        yield True


def test_works_take_turns_and_events_are_heard_between_them(qtbot):
    seen, owner = [], QObject()

    def call():
        seen.append("call")
        QTimer.singleShot(0, lambda: seen.append("event"))

    turns.Steps(owner).start(counting(seen, "a", 2))
    turns.take(call)
    turns.Steps(owner).start(counting(seen, "b", 2))
    qtbot.waitUntil(turns.idle)
    assert seen == ["a0", "call", "event", "b0", "a1", "b1"]


def test_steps_end_with_their_owner_and_give_way_to_new_ones(qtbot):
    seen, owner = [], QObject()
    steps = turns.Steps(owner)
    steps.start(counting(seen, "a", 9))
    turns.take(lambda: steps.start(counting(seen, "b", 9)))
    turns.take(lambda: turns.take(lambda: shiboken6.delete(owner)))
    qtbot.waitUntil(turns.idle)
    assert seen == ["a0", "b0"] and not steps.busy


def test_turns_go_on_behind_a_dialog_and_after_a_fault(qtbot):
    seen, dialog = [], QEventLoop()
    with qtbot.captureExceptions() as faults:
        turns.take(lambda: 1 / 0)
        turns.take(lambda: seen.append(dialog.exec()))
        turns.take(lambda: dialog.exit(7))
        qtbot.waitUntil(lambda: bool(seen))
    assert seen == [7] and [kind for kind, *_ in faults] == [ZeroDivisionError]


def test_a_new_worker_waits_for_the_turn_that_started_it(qtbot, monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT", 60)
    seen = []
    worker = threading.Thread(target=lambda: (turns.stand_back(), seen.append("worker")))

    def call():
        worker.start()
        worker.join(0.05)
        seen.append("turn")

    turns.take(call)
    qtbot.waitUntil(lambda: len(seen) == 2)
    worker.join()
    assert seen == ["turn", "worker"]
