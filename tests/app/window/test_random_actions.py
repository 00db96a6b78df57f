"""A seeded user who does anything at any time. WORDBENCH_ACTIONS sets how many things."""

import gc
import os
import random

import psutil
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from app.window.tabs.models import ModelTab
from app.window.widgets.cards import Card
from app.window.widgets.pages import Page
from app.window.widgets.table import DataTable
from tests.app.window.driver import Driver
from tests.helpers import long_story, sentence_pairs

ACTIONS = int(os.environ.get("WORDBENCH_ACTIONS", 200))
SEED = int(os.environ.get("WORDBENCH_SEED", 0))
TYPED = [
    "the owls ",
    "cod",
    "teh hawks fly",
    "今天天汽",
    "<b>$$",
    "",
    " ",
    "red fox",
    "😀(*",
    "a\nb",
]
MOST_MODELS, MOST_CORPORA = 8, 3


class RandomUser:
    def __init__(self, open_window, qtbot, monkeypatch, folder):
        self.chance, self.folder, self.kinds = random.Random(SEED), folder, set()
        self.open = lambda: Driver(open_window(), qtbot, monkeypatch)
        self.begin()

    def begin(self):
        self.user = self.open()
        self.window = window = self.user.window
        self.workspace, self.tabs = window.workspace, list(window.guides)
        self.user.will_answer(
            confirm=True, ask_to_save=True, ask_save_path=self.folder / "p.wordbench"
        )
        window.compare.form.fields["trials"].setValue(10)
        for tab in (window.embeddings, window.neural, window.translate):
            tab.form.show_settings(tab.form.settings().updated({"epochs": 1, "size": 8, "dim": 8}))
        self.workspace.models_changed.connect(self.note_kinds)
        self.user.wait()

    def note_kinds(self):
        self.kinds |= {type(entry.model).__name__ for entry in self.workspace.project.models}

    def any(self, kind):
        return self.pick([one for one in self.window.tab.findChildren(kind) if one.isVisible()])

    def pick(self, options):
        return self.chance.choice(options) if options else None

    def load(self):
        n = self.chance.randrange(100)
        texts = [long_story(n, 40), "。".join(b for _, b in sentence_pairs(n, 60)), "one", "…"]
        (path := self.folder / f"{n}.txt").write_text(self.pick(texts), "utf-8")
        self.window.corpus.loader.load([str(path)], add=n < 15)
        if len(self.workspace.project.corpora) > MOST_CORPORA or n > 95:
            self.window.corpus.delete()

    def load_pairs(self):
        (path := self.folder / "pairs.tsv").write_text(
            "\n".join(map("\t".join, sentence_pairs(self.chance.random(), 50))), "utf-8"
        )
        self.user.will_answer(ask_open_path=path)
        self.window.translate.panel.open_table()

    def train(self):
        tab = self.pick([tab for tab in self.tabs if hasattr(tab, "main_button")])
        for name in {"smoothing", "method", "arch", "weighting"} & set(tab.form.fields):
            tab.form.fields[name].setCurrentIndex(
                self.chance.randrange(tab.form.fields[name].count())
            )
        tab.main_button.click()
        while len(self.workspace.project.models) > MOST_MODELS:
            self.delete_model()

    def cancel(self):
        if row := self.pick(list(self.window.job_bar.rows.values())):
            self.pick([row.cancel, row.stop]).click()

    def switch_corpus(self):
        if count := self.window.corpora.count():
            self.window.corpora.setCurrentIndex(at := self.chance.randrange(count))
            self.window.corpora.activated.emit(at)

    def use_model(self):
        models = self.window.editor.models
        models.setCurrentIndex(at := self.chance.randrange(models.count()))
        models.activated.emit(at)

    def delete_model(self):
        if tab := self.pick([tab for tab in self.tabs if isinstance(tab, ModelTab)]):
            tab.delete()

    def turn(self):
        self.window.go_to(self.chance.randrange(len(self.tabs)))
        if sections := self.window.tab.sections if self.window.tab.sections.isVisible() else None:
            able = (
                i
                for i in range(sections.count())
                if sections.isTabEnabled(i) and sections.isTabVisible(i)
            )
            sections.setCurrentIndex(self.pick(list(able)))

    def type(self):
        page = self.any(Page)
        field = page and page.focusProxy()
        if isinstance(field, QLineEdit | QPlainTextEdit) and field.isVisible():
            if self.chance.random() < 0.4:
                field.selectAll()
            text = self.pick(TYPED)
            field.insert(text) if isinstance(field, QLineEdit) else field.insertPlainText(text)

    def select(self):
        if (table := self.any(DataTable)) and (count := table.model().rowCount()):
            table.selectRow(self.chance.randrange(count))
        elif card := self.any(Card):
            card.click()

    def save(self):
        self.window.projects.save()

    def reopen(self):
        """All that was there comes back."""
        window = self.window
        window.close()
        self.user.until(lambda: not window.isVisible())
        before = self.contents()
        window.deleteLater()
        self.begin()
        assert self.contents() == before, [self.contents(), before]

    def contents(self):
        project = self.workspace.project
        return [one.id for one in project.corpora + project.models], self.window.editor.field.text()

    def rest(self):
        """When all is done, nothing on show is of a corpus or a model that has gone."""
        self.user.wait()
        window, project = self.window, self.workspace.project
        self.user.until(lambda: self.workspace.jobs.idle and not window.editor.checker.busy)
        project, corpus = self.workspace.project, self.workspace.corpus
        models = [None, *(entry.model for entry in project.models)]
        shown = [tab.model for tab in self.tabs if isinstance(tab, ModelTab)]
        shown.append(window.editor.checker.speller and window.editor.checker.speller.model)
        assert all(any(one is model for model in models) for one in shown)
        assert window.corpus.cards[2].value.text() == (f"{corpus.token_count:,}" if corpus else "–")
        if weights := window.documents.weights:
            assert weights.corpus.id == corpus.id
        for tab in (window.ngrams, window.neural):
            assert not (found := tab.next_words.table.completion) or found.model is tab.model
        assert (
            window.editor.field.checked.text == window.editor.field.text()
            or not window.editor.field.marks
        )

    def act(self):
        weights = {
            self.turn: 22, self.type: 20, self.select: 14, self.train: 12, self.load: 5,
            self.cancel: 5, self.switch_corpus: 4, self.delete_model: 4, self.use_model: 3,
            self.rest: 5, self.save: 2, self.load_pairs: 1, self.reopen: 0.4,
        }  # fmt: skip
        self.chance.choices(list(weights), list(weights.values()))[0]()
        self.user.qtbot.wait(self.pick([0, 0, 1, 20]))
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_no_order_of_actions_breaks_the_window(open_window, qtbot, monkeypatch, tmp_path, caplog):
    user, sizes = RandomUser(open_window, qtbot, monkeypatch, tmp_path), []
    for done in range(1, ACTIONS + 1):
        user.act()
        assert not caplog.records, caplog.text  # a job's unexpected failure is logged
        if done % 100 == 0:
            gc.collect()
        if done % 1000 == 0:
            user.rest()
            sizes.append(psutil.Process().memory_info().rss // 10**6)
    user.rest()
    user.reopen()
    assert user.kinds
    if len(sizes) > 4:  # by then all code is loaded
        assert user.kinds >= {"NgramModel", "EmbeddingModel", "NeuralModel", "Translator"}
        assert max(sizes[-2:]) < max(sizes[: len(sizes) // 2]) + 100, sizes
        print("Megabytes after each thousand:", sizes)  # noqa: T201
