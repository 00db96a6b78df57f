import logging
import sys

from PySide6.QtCore import QTimer, QTranslator
from PySide6.QtWidgets import QDialogButtonBox

from app import i18n
from app.window.faults import log_path, watch_for_faults
from app.window.language import apply_language
from app.window.start import fit_screen


def test_a_chosen_language_holds_from_the_next_start(user, window, open_window, qapp, monkeypatch):
    monkeypatch.setattr(i18n, "catalogue", i18n.catalogue)
    user.trigger("简体中文")
    assert "下次" in window.tab.notice.text()
    apply_language(qapp)
    try:
        again = open_window()
        assert again.tabs.tabText(0) == "语料" and again.minimumSizeHint().width() <= 1280
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, parent=again)
        assert buttons.buttons()[0].text() == "取消"
    finally:
        qapp.removeTranslator(qapp.findChild(QTranslator))


def test_a_fault_is_told_and_logged_and_loses_nothing(user, window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    log = watch_for_faults(window)
    user.type(user.go_to(window.editor).field, "my work")
    QTimer.singleShot(0, window, lambda: 1 / 0)
    user.until(lambda: "ZeroDivisionError" in window.editor.error.text())
    logging.getLogger("app").removeHandler(log)
    log.close()
    assert "Traceback" in log_path().read_text() and window.editor.field.text() == "my work"


def test_a_window_whose_foot_would_be_off_the_screen_is_maximised(window):
    room = window.screen().availableGeometry()
    window.resize(room.width(), room.height() - 100)
    fit_screen(window)
    assert not window.isMaximized()
    window.resize(room.size())
    fit_screen(window)
    assert window.isMaximized()
