"""What a tab has on show, as a section of a report.

Of other widgets it takes those with the property `picture`, and labels with the property `result`.
"""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTabWidget, QTextBrowser, QWidget

from app.i18n import shown, tr
from app.window.tabs.base import Tab
from app.window.widgets.cards import Card
from app.window.widgets.choice import Choice
from app.window.widgets.heat_map import HeatMap
from app.window.widgets.plot import Plot
from app.window.widgets.scatter.widget import Scatter
from app.window.widgets.table import DataTable
from app.window.widgets.text import Label
from core.explanation import Explanation, number
from core.messages import Message
from core.report import Block, Facts, Grid, Note, Picture, Section

MOST_ROWS, _MOST_CHARACTERS = 100, 5000


def snapshot(tab: Tab, explanation: Explanation | None) -> Section:
    pages = (
        one.tabText(one.currentIndex()) for one in tab.findChildren(QTabWidget) if one.isVisible()
    )
    blocks: list[Block] = [
        Facts(tab.provenance()),
        *[Note(tab.notice.text())] * tab.notice.isVisible(),
    ]
    for block in _blocks(tab.pages):
        if isinstance(block, Facts) and isinstance(blocks[-1], Facts):
            blocks[-1] = Facts([*blocks[-1].entries, *block.entries])
        else:
            blocks.append(block)
    blocks += _working(explanation) if explanation else ()
    return Section(": ".join([shown(tab.title), *pages]), blocks)


def _blocks(widget: QWidget) -> Iterator[Block]:
    """In reading order."""
    name = widget.accessibleName()
    if isinstance(widget, Card):
        yield Facts([(widget.caption.text(), widget.value.text())])
    elif isinstance(widget, Choice | QLineEdit):
        if text := widget.currentText() if isinstance(widget, Choice) else widget.text():
            yield Facts([(name, text)])
    elif isinstance(widget, DataTable):
        yield from _table(widget)
    elif isinstance(widget, QPlainTextEdit):
        yield widget.toPlainText()[:_MOST_CHARACTERS]
    elif isinstance(widget, Plot | Scatter | HeatMap | QTextBrowser) or widget.property("picture"):
        if isinstance(widget, Plot):
            widget.canvas.finish()
        data = QBuffer()
        widget.grab().save(data, "PNG")
        yield Picture(name, bytes(data.data().data()), widget.width())
    elif isinstance(widget, Label):
        if widget.property("result"):
            yield widget.text()
    else:
        children = (
            one for one in widget.children() if isinstance(one, QWidget) and one.isVisible()
        )
        for child in sorted(children, key=lambda one: (one.y(), one.x())):
            yield from _blocks(child)


def _table(table: DataTable) -> Iterator[Block]:
    if count := table.model().rowCount():
        yield Grid(table.accessibleName(), *table.texts(MOST_ROWS), table.marked(MOST_ROWS))
    if count > MOST_ROWS:
        yield Note(tr("The first {shown} rows of {count:,}.", shown=MOST_ROWS, count=count))


def _working(explanation: Explanation) -> Iterator[Block]:
    title = tr(
        "Why? {title}: {value}", title=explanation.title, value=number(explanation.result, 4)
    )
    steps = [
        (shown(one.label), " = ".join(filter(None, (one.formula, one.working, number(one.value)))))
        for one in explanation.steps
    ]
    yield Grid(title, (), steps)
    for table in explanation.tables:
        rows = [
            [shown(c) if isinstance(c, Message | str) else number(c, 3) for c in row]
            for row in table.rows
        ]
        yield Grid(
            shown(table.caption),
            list(map(shown, table.headers)),
            rows,
            [(int(r), int(c)) for r, c in table.marked],
        )
    yield from map(Note, map(shown, explanation.notes))
