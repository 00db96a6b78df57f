"""The Translate tab."""

from typing import Any

from app.i18n import shown, tr
from app.window.jobs import Lane
from app.window.tabs.models import ModelTab
from app.window.tabs.resuming import ResumeButton, training_notes
from app.window.tabs.training import TrainingPage
from app.window.tabs.translate.own_version import OwnVersionPage
from app.window.tabs.translate.pairs import PairsPage, PairsPanel
from app.window.tabs.translate.scores import ScoresPage
from app.window.tabs.translate.sentence import SentencePage
from app.window.widgets import dialogs
from app.window.widgets.pages import Pages
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.text import Label, button
from app.window.workspace import Workspace
from core import registry
from core.messages import Message, msg
from core.neural.training.checkpoint import Checkpoint
from core.neural.training.curve import Curve
from core.progress import Progress
from core.project.project import ModelEntry
from core.translation.files import translate_file
from core.translation.pairs import Direction
from core.translation.settings import ARCHITECTURES, TranslatorSettings

_FEW_PAIRS = 20_000


class TranslateTab(ModelTab[TranslatorSettings]):
    title = msg("Translate")
    action = msg("Train translator")
    about = msg(
        "A network reads a sentence and writes its translation, a piece at a time. It learns from "
        "pairs of sentences, and you can watch where it looks."
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, TranslatorSettings())
        self.panel = PairsPanel(workspace, self.task(Lane.LOADING))
        self.sentence, self.own_version = SentencePage(workspace), OwnVersionPage(workspace)
        self.scores, self.training = ScoresPage(workspace), TrainingPage(workspace)
        self.pairs = PairsPage(workspace)
        self._model_pages = self.sentence, self.own_version, self.scores
        self.sections = Pages(*self._model_pages, self.training, self.pairs)
        self.sentence.field.textChanged.connect(self.own_version.source.setText)
        self.own_version.source.textEdited.connect(self.sentence.field.setText)
        self.making.busy_changed.connect(self._show_curve)
        self.sections.currentChanged.connect(self.refresh)
        self.more_button = ResumeButton(self.train_more)
        self.file_button = button(tr("Translate a file…"), self.translate_file)
        self.above = [Label(tr("Sentence pairs"), "heading"), self.panel]
        self.build_model_results(self.sections, self.more_button, self.file_button)

    @property
    def direction(self) -> Direction | None:
        return self.workspace.project.pairs

    def has_source(self) -> bool:
        return self.direction is not None

    def no_corpus_page(self, title: str, text: str) -> Placeholder:
        openers = zip(self.panel.openers.items(), ("main", "large", "large"), strict=True)
        return Placeholder(title, shown(self.about), *(button(*one, role) for one, role in openers))

    def start(self) -> None:
        self.train_new(self.form.settings())

    def train_new(self, settings: TranslatorSettings) -> None:
        self._train(settings, None)

    def train_more(self) -> None:
        if entry := self.chosen:
            ours = entry.model.record.settings
            self._train(ours.continued(self.form.settings(), bool(entry.checkpoint)), entry)

    def translate_file(self) -> None:
        model, kinds = self.model, {".txt": tr("Plain text")}
        if (source := dialogs.ask_open_path(self, tr("Open the file to translate"))) and (
            target := dialogs.ask_save_path(
                self, tr("Save its translation"), tr("{name} translated", name=source.stem), kinds
            )
        ):
            self.save(target, lambda progress: translate_file(model, source, target, progress))

    def present(self, model: Any) -> None:
        for page in self._model_pages:
            page.present(model)
        if not self.making.busy:
            self._show_curve()

    def imported(self, entry: ModelEntry) -> None:
        self.sections.setCurrentWidget(self.sentence)

    def shows_results(self) -> bool:
        return self.model is not None or self.has_source()

    def notes(self) -> list[Message]:
        page, direction, entry = self.sections.currentWidget(), self.direction, self.chosen
        if page is self.pairs and direction:
            few = msg(
                "These are few pairs to learn a language from, so translations will be rough."
            )
            return direction.notes + [few] * (len(direction.pairs) < _FEW_PAIRS)
        if not entry or self._watching():
            return []
        notes, record = training_notes(entry, entry.model), entry.model.record
        if direction and record.facts.get("pairs", "") not in ("", direction.pairs.fingerprint):
            notes.append(
                msg(
                    "This model learned from other pairs, or another direction: “{name}”.",
                    name=record.corpus,
                )
            )
        if page is self.training and (count := record.facts["too long"]):
            notes.append(msg("Pairs left out as too long: {count:,}.", count=count))
        return notes

    def refresh(self) -> None:
        if self.pairs.subject != self.direction:
            self.pairs.present(self.direction)
        if self.shows_results():
            able = [self.model] * len(self._model_pages) + [
                self.model or self.making.busy,
                self.direction,
            ]
            for place, page in enumerate(able):
                self.sections.setTabEnabled(place, page is not None and page is not False)
        super().refresh()
        self.header.setVisible(self.model is not None and not self._watching())
        self.more_button.suit(
            self.chosen, bool(self.chosen and self.direction) and not self.making.busy
        )
        self.file_button.setEnabled(self.model is not None)

    def _train(self, settings: TranslatorSettings, old: ModelEntry | None) -> None:
        if not (direction := self.direction):
            return
        self.hold_focus()
        extras = {"previous": old.model, "checkpoint": old.checkpoint} if old else {}
        kept: list[Checkpoint] = []

        def work(progress: Progress) -> Any:
            training, validation, _ = direction.parts
            return registry.train(
                training,
                settings,
                progress,
                validation=validation,
                keep=kept.append,
                key=direction.pairs.fingerprint,
                **extras,
            )

        def done(model: Any) -> None:
            checkpoint, project = next(iter(kept), None), self.workspace.project
            if old and project.find_model(old.id):
                self.workspace.update(project.replace_model(old.id, model, checkpoint))
                self.choose_model(old.id)
            else:
                kind, sides = (
                    ARCHITECTURES[settings.arch].label,
                    (direction.source, direction.target),
                )
                name = tr(
                    "{kind}, {source} → {target}", kind=kind, source=sides[0], target=sides[1]
                )
                self._add(ModelEntry(name, model, checkpoint=checkpoint))
                self.sections.setCurrentWidget(self.sentence)

        self.making.start(work, done, self.kind.label, self.training.show_curve, can_stop=True)
        self.sections.setCurrentWidget(self.training)

    def _watching(self) -> bool:
        return self.making.busy and self.sections.currentWidget() is self.training

    def _show_curve(self) -> None:
        self.training.present(self.model.curve if self.model and not self.making.busy else Curve())
