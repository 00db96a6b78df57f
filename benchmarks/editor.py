"""From key press to paint in a 100,000-word document, beside a bare `QPlainTextEdit`."""

import os
import time

import numpy as np

from benchmarks.harness import Setting, table
from benchmarks.spelling import book

TYPED = "It was a truth that nobody would beleive, and their was no more to say of it. " * 3


def main(setting: Setting) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtWidgets import QApplication, QPlainTextEdit

    from app.window.start import make_window

    application = QApplication([])
    window = make_window(application)
    editor, jobs, text = window.editor, window.workspace.jobs, book(setting)
    document = " ".join(text.split(" ")[:100_000])

    def idle(milliseconds: int) -> None:
        loop = QEventLoop()
        timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(loop.quit)
        timer.start(milliseconds)
        loop.exec()

    def until(condition) -> None:
        while not condition():
            idle(20)

    class Typist(QObject):
        """Keys come when they are due, so time that the window spends on other work counts."""

        def __init__(self, field: QPlainTextEdit) -> None:
            super().__init__()
            self.field, self.loop = field, QEventLoop()
            field.viewport().installEventFilter(self)

        def eventFilter(self, _: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint:
                self.loop.quit()  # it takes effect once the painting is done
            return False

        def times(self, keys: str) -> np.ndarray:
            found = []
            for gap, key in zip(
                np.random.default_rng(0).integers(40, 200, len(keys)), keys, strict=True
            ):
                due = time.perf_counter() + gap / 1000
                idle(int(gap))
                application.postEvent(
                    self.field,
                    QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, key),
                )
                self.loop.exec()
                found.append(1000 * (time.perf_counter() - due))
            return np.array(found)

    def prepared(field: QPlainTextEdit) -> Typist:
        field.setPlainText(document)
        cursor = field.textCursor()
        cursor.setPosition(document.index("\n", len(document) // 2))
        field.setTextCursor(cursor)
        field.activateWindow()
        field.setFocus()
        idle(200)
        until(lambda: not editor.checker.busy)
        return Typist(field)

    def pasting(field: QPlainTextEdit) -> list[float]:
        field.clear()
        field.activateWindow()
        application.clipboard().setText(text)
        began = time.perf_counter()
        field.paste()
        pasted = 1000 * (time.perf_counter() - began)
        return [pasted, Typist(field).times(TYPED[:40]).max()]

    window.tabs.setCurrentWidget(editor)
    window.workspace.load_wanted.emit(["sample:english"])
    until(lambda: editor.checker.chinese and jobs.idle)
    bare = QPlainTextEdit(font=editor.field.font())
    bare.resize(editor.field.size())
    bare.show()
    rows = []
    for name, tab in (("Nothing else runs", None), ("While an LSTM trains", window.neural)):
        if tab:
            tab.form.show_settings(tab.form.settings().updated({"minutes": 10.0}))
            tab.start()
            until(lambda tab=tab: tab.plot.curve.training)
        ours, theirs = (
            np.percentile(prepared(one).times(TYPED), 99) for one in (editor.field, bare)
        )
        rows.append([f"{name}, 99th percentile", ours, theirs])
    jobs.cancel_all()
    until(lambda: jobs.idle)
    names = "Pasting a book", "The slowest of the next 40 keys"
    theirs = pasting(bare)
    rows += map(list, zip(names, pasting(editor.field), theirs, strict=True))
    table(
        ["Key press to paint", "Wordbench", "Bare", "Ratio"],
        *([n, f"{a:.1f} ms", f"{b:.1f} ms", f"{a / b:.1f}x"] for n, a, b in rows),
    )
    jobs.close()
