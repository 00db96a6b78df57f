"""The Compare tab."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from app.folders import cache_folder
from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.compare.disagreement import DisagreementPage
from app.window.tabs.compare.spelling import SpellingPage
from app.window.tabs.compare.table import TablePage
from app.window.tabs.derived import DerivedTab
from app.window.widgets.file_choice import FileChoice
from app.window.widgets.form import summary
from app.window.widgets.layout import column
from app.window.widgets.pages import Pages
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core.comparison.contest import Contest, compare
from core.comparison.correcting import read_errors
from core.comparison.settings import CompareSettings
from core.lm.protocol import LanguageModel
from core.messages import Message, UserError, msg
from core.model import Record
from core.progress import Progress
from core.project.project import CorpusEntry, ModelEntry
from core.text.corpus import Corpus
from core.text.load import load_corpus
from core.text.settings import CorpusSettings
from core.text.split import split

_ID = Qt.ItemDataRole.UserRole


class CompareTab(DerivedTab[CompareSettings]):
    title = msg("Compare")
    action = msg("Compare models")
    about = msg(
        "Put any language models through the same tests, on text that is new to all of them: "
        "perplexity, next words, spelling and pinyin."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, CompareSettings(), Lane.TRAINING)
        self.contest: Contest | None = None
        self._made_from: tuple[str, set[tuple[str, str]]] = "", set()  # the corpus and the models
        self._described: list[tuple[str, str]] = []
        self.models = QListWidget()
        self.models.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.models.setAccessibleName(tr("The models to compare"))
        self.models.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.models.setMinimumHeight(8 * self.fontMetrics().height())
        self.models.itemChanged.connect(self.refresh)
        self.text = FileChoice(tr("The text to score"), tr("The corpus's test part"))
        self.errors = FileChoice(tr("The errors to correct"), tr("Drawn at random"))
        self.errors.setToolTip(
            tr("A file has two columns: words or sentences as typed, and corrected.")
        )
        self.form.add_row(tr("Text"), self.text)
        self.form.add_row(tr("Errors"), self.errors)
        self.figures, self.spelling = TablePage(workspace), SpellingPage(workspace)
        self.disagreement = DisagreementPage(workspace)
        self.sections = Pages(self.figures, self.spelling, self.disagreement)
        workspace.models_changed.connect(self._list_models)
        workspace.replaced.connect(lambda: self._show(None))
        self.above = [Label(tr("Models"), "heading"), self.models]
        report = button(tr("Export a report…"), workspace.report_wanted.emit)
        self.build_results(column(self.origin, self.sections, stretch=self.sections), report)

    @property
    def chosen(self) -> list[ModelEntry]:
        ticked = (item for item in self._items() if item.checkState() == Qt.CheckState.Checked)
        entries = (self.workspace.project.find_model(item.data(_ID)) for item in ticked)
        return list(filter(None, entries))

    def has_source(self) -> bool:
        return bool(self.chosen)

    def no_corpus_page(self, title: str, text: str) -> Placeholder:
        first = tr("First, train or import language models, and tick them on the left.")
        return Placeholder(title, f"{shown(self.about)}\n\n{first}")

    def show_example(self, models: list[str], typed: str) -> None:
        self.compare_on(self.workspace.project.entry, models)

    def has_work_at_stake(self, own: bool) -> bool:
        return own and self.making.busy

    def compare_on(self, source: CorpusEntry | None, models: list[str]) -> bool:
        """Just these, on its test part and with the defaults. False if none is a language model."""
        for item in self._items():
            ours = item.data(_ID) in models
            item.setCheckState(Qt.CheckState.Checked if ours else Qt.CheckState.Unchecked)
        if self.chosen:
            self._compare(source, CompareSettings(), None, None)
        return bool(self.chosen)

    def shows_results(self) -> bool:
        return self.contest is not None

    def provenance(self) -> list[tuple[str, str]]:
        if not (contest := self.contest):
            return []
        fingerprint = tr("Scored text's fingerprint"), contest.fingerprint
        return [(tr("Settings"), self.origin.text()), fingerprint, *self._described]

    def notes(self) -> list[Message]:
        if not self.contest:
            return []
        (corpus_id, models), project = self._made_from, self.workspace.project
        moved = corpus_id and corpus_id != (project.entry and project.entry.corpus.id)
        stale = moved or not models <= {(entry.id, entry.file) for entry in project.models}
        return self.contest.notes + [msg("The corpus or a model has changed since.")] * bool(stale)

    def start(self) -> None:
        self.lesson.say()
        source = self.workspace.project.entry
        self._compare(source, self.form.settings(), self.text.path, self.errors.path)

    def _compare(
        self,
        source: CorpusEntry | None,
        settings: CompareSettings,
        path: Path | None,
        errors: Path | None,
    ) -> None:
        entries = self.chosen
        self.hold_focus()

        def work(progress: Progress) -> Contest:
            quiet = progress.part(0, 0)
            corpus = _text(path, source, entries[0], quiet)
            given = read_errors(errors, quiet) if errors else ()
            models = [(entry.name, entry.model) for entry in entries]
            return compare(models, corpus, settings, cache_folder(), progress, given)

        def done(contest: Contest) -> None:
            corpus_id = source.corpus.id if source and not path else ""
            self._made_from = corpus_id, {(entry.id, entry.file) for entry in entries}
            self._described = [(entry.name, _described(entry.model.record)) for entry in entries]
            made = tr(
                "{count:,} sentences of {name} · errors: {errors} · {settings}",
                count=len(contest.text.sentences),
                name=contest.name,
                errors=errors.name if errors else tr("drawn"),
                settings=summary(settings),
            )
            self.origin.setText(made)
            self._show(contest)

        self.making.start(work, done, self.title)

    def _show(self, contest: Contest | None) -> None:
        self.contest = contest
        self.workspace.explain(self, None)
        self.sections.present(contest)
        self.refresh()

    def _items(self) -> list[QListWidgetItem]:
        return list(map(self.models.item, range(self.models.count())))

    def _list_models(self) -> None:
        states = {item.data(_ID): item.checkState() for item in self._items()}
        self.models.clear()
        for entry in self.workspace.project.models:
            if isinstance(entry.model, LanguageModel):
                item = QListWidgetItem(entry.name)
                item.setData(_ID, entry.id)
                usual = Qt.CheckState.Unchecked if entry.lesson else Qt.CheckState.Checked
                item.setCheckState(states.get(entry.id, usual))
                self.models.addItem(item)


def _described(record: Record) -> str:
    trained = " ".join([record.corpus, record.fingerprint])
    return tr("{settings} · trained on {corpus}", settings=summary(record.settings), corpus=trained)


def _text(
    path: Path | None, source: CorpusEntry | None, first: ModelEntry, progress: Progress
) -> Corpus:
    if path:
        settings = (
            source.corpus.settings if source else CorpusSettings(tokens=first.model.reading.tokens)
        )
        return load_corpus([str(path)], settings, progress)
    if not source:
        raise UserError(msg("Load a corpus, or choose a file under “Text”."))
    test = split(source.corpus, source.held_out, progress).test
    return test if test.token_count else source.corpus
