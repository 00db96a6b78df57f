"""The files of a corpus: how each was read or why it was skipped, and reading one another way."""

from app.i18n import tr
from app.window.tabs.corpus.loader import Loader
from app.window.tabs.corpus.page import CorpusPage, Viewed
from app.window.widgets.choice import Choice
from app.window.widgets.layout import row
from app.window.widgets.table import DataTable
from app.window.widgets.table_model import Column
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.messages import msg
from core.text import editing
from core.text.files import ENCODINGS
from core.text.load import ReadOptions
from core.text.sources import Origin


class FilesPage(CorpusPage):
    title = msg("Files")

    def __init__(self, workspace: Workspace, loader: Loader) -> None:
        super().__init__(workspace, loader)
        self._order: list[int] = []  # of the corpus's origins: the skipped ones first
        self._place = ""  # of the selected file
        self.table = DataTable(tr("Files"))
        self.table.row_selected.connect(self._offer)
        self.encoding, self.column = Choice(tr("Encoding")), Choice(tr("Text column"))
        self.encoding.setEditable(True)
        self.encoding.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        self.again = button(tr("Read again"), self.read_again)
        self.tools = row(
            Label(tr("Encoding")), self.encoding, Label(tr("Text column")), self.column, self.again
        )
        hint = tr("Select files to read them again in another way. Each is then read whole.")
        self.detail = Label(wrap=True)
        self.build(
            self.table, self.detail, Label(hint, "muted", wrap=True), self.tools, stretch=self.table
        )

    def clear(self) -> None:
        self.table.fill(0)
        self.tools.setEnabled(False)

    def fill(self, viewed: Viewed) -> None:
        origins = viewed.corpus.origins
        self._order = sorted(range(len(origins)), key=lambda i: origins[i].problem is None)
        listed = [origins[i] for i in self._order]
        self.table.fill(
            len(listed),
            Column(tr("File"), lambda row: listed[row].name, wide=True),
            Column(tr("Encoding"), lambda row: listed[row].encoding),
            Column(tr("Result"), lambda row: _result(listed[row]), wide=True),
        )
        names = [origin.place for origin in listed]
        self.table.select(names.index(self._place) if self._place in names else 0)

    def read_again(self) -> None:
        assert self.subject
        origins = self.subject.corpus.origins
        chosen = [i for row in self.table.selected_rows() if origins[i := self._order[row]].path]
        encoding = self.encoding.currentText().strip()
        options = ReadOptions(
            None if encoding == tr("Automatic") else encoding or None, self.column.value
        )
        if chosen:
            self.loader.change(
                msg("Reading files again"),
                lambda corpus, progress: editing.reread(corpus, chosen, options, progress),
                positional=True,
            )

    def _offer(self, row: int) -> None:
        assert self.subject
        origin, automatic = self.subject.corpus.origins[self._order[row]], (tr("Automatic"), None)
        self._place = origin.place
        self.tools.setEnabled(bool(origin.path))
        self.encoding.offer([automatic, *((name, name) for name in ENCODINGS)], origin.encoding)
        self.column.offer([automatic, *((name, name) for name in origin.columns)], origin.column)
        self.column.setEnabled(bool(origin.columns))
        self.detail.setText(_result(origin) if origin.problem else "")


def _result(origin: Origin) -> str:
    if origin.problem:
        return tr("Skipped. {reason}", reason=origin.problem)
    if origin.column:
        return tr("Loaded from the column “{name}”", name=origin.column)
    return tr("Loaded")
