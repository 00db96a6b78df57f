from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QPushButton

from app.i18n import tr
from app.window import turns
from app.window.widgets import dialogs

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 120_000  # ms; a kernel may have to compile


def rows(table):
    model = table.model()
    columns = range(model.columnCount())
    return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]


class Driver:
    """Works the window with the mouse and the keyboard. Only the dialogs are stood in for."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self.monkeypatch = window, qtbot, monkeypatch

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait(self):
        self.until(lambda: self.window.workspace.jobs.idle and turns.idle())

    def go_to(self, tab):
        bar = self.window.tabs.tabBar()
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(self.window.tabs.indexOf(tab)).center())
        assert tab.isVisible()
        return tab

    def click(self, target, wait=True):
        """A widget, or the text of a button."""
        if isinstance(target, str):
            text = target
            self.until(lambda: self._buttons(text))
            target = self._buttons(text)[0]
        assert target.isVisible() and target.isEnabled()
        self.qtbot.mouseClick(target, LEFT, pos=QPoint(8, target.height() // 2))
        if wait:
            self.wait()

    def _buttons(self, text):
        buttons = self.window.findChildren(QAbstractButton)
        return [one for one in buttons if one.isVisible() and one.text() == tr(text)]

    def click_row(self, table, row, twice=False, column=0):
        place = table.visualRect(table.model().index(row, column)).center()
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=place)
        if twice:
            self.qtbot.mouseDClick(table.viewport(), LEFT, pos=place)
        self.wait()

    def type(self, widget, text):
        self.qtbot.keyClicks(widget, text)
        self.wait()

    def set(self, tab, name, value):
        field = tab.form.fields[name]
        field.selectAll()
        self.qtbot.keyClicks(field, str(value))
        self.qtbot.keyClick(field, Qt.Key.Key_Enter)

    def will_answer(self, **answers):
        for name, answer in answers.items():
            self.monkeypatch.setattr(dialogs, name, lambda *_, answer=answer, **__: answer)

    def will_choose(self, path):
        self.will_answer(
            ask_folder=path, ask_open_paths=[path], ask_open_path=path, ask_save_path=path
        )

    def trigger(self, text):
        """An entry of the menu bar, or of a visible button's menu."""
        buttons = self.window.findChildren(QPushButton)
        menus = [one.menu() for one in buttons if one.isVisible() and one.menu()]
        menus += self.window.menuBar().findChildren(QMenu)
        next(
            a for menu in menus for a in menu.actions() if a.text().replace("&", "") == text
        ).trigger()
        self.wait()

    def choose(self, box, text):
        box.setCurrentIndex(box.findText(text))
        assert box.currentText() == text
        box.activated.emit(box.currentIndex())
        self.wait()

    def open_page(self, page):
        sections = page.parent().parent()
        tabs = map(self.window.tabs.widget, range(self.window.tabs.count()))
        self.go_to(next(tab for tab in tabs if tab.isAncestorOf(page)))
        bar = sections.tabBar()
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(sections.indexOf(page)).center())
        self.wait()
        assert page.isVisible()
        return page

    def load(self, path):
        self.go_to(self.window.corpus)
        self.will_choose(path)
        self.click("Open folder…" if path.is_dir() else "Open files…")

    def menu(self):
        self.until(QApplication.activePopupWidget)
        self.wait()
        return QApplication.activePopupWidget()

    @property
    def why(self):
        return self.window.why.explanation

    def tour(self, folder):
        """Make a result in every tab, quickly."""
        window = self.window
        self.load(folder)
        self.go_to(window.documents)
        self.wait()
        self.set(window.neural, "epochs", 1)
        for tab in (window.ngrams, window.embeddings, window.neural):
            self.click(self.go_to(tab).main_button)
