"""A page that adds pretrained models to the project, and lets the masked ones fill in blanks."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QStackedWidget

from app.i18n import shown, tr
from app.window.jobs import Lane, Task
from app.window.tabs.neural.blanks import BlanksPage
from app.window.widgets import dialogs
from app.window.widgets.choice import Choice
from app.window.widgets.layout import column, row
from app.window.widgets.pages import Page
from app.window.widgets.placeholder import Placeholder
from app.window.widgets.text import Banner, ElidedLabel, Label, button
from app.window.workspace import Workspace
from core.messages import msg
from core.pretrained import extra, hub
from core.pretrained.folder import Role
from core.pretrained.opening import open_pretrained
from core.pretrained.reference import Pretrained
from core.pretrained.settings import SUGGESTED, Source
from core.project.project import ModelEntry


class PretrainedPage(Page[object]):
    """It shows the project's pretrained models, whichever model the tab has on show."""

    title = msg("Pretrained")
    use_wanted = Signal(str)  # the id of a language model

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.error = Banner("error")
        self._getting = Task(workspace.jobs, Lane.LOADING, self)
        self._getting.failed.connect(self.error.say)
        self._getting.busy_changed.connect(self._enable)
        self.names = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.names.setAccessibleName(tr("A model's name on the Hugging Face hub"))
        self.names.setToolTip(tr("Choose one, or type any name on the Hugging Face hub."))
        self.names.addItems([one.name for one in SUGGESTED])
        self.names.currentTextChanged.connect(self._describe_name)
        if field := self.names.lineEdit():
            field.returnPressed.connect(self.get)
        self.about = Label(role="muted", wrap=True)
        self.get_button = button(tr("Download…"), self.get)
        self.folder_button = button(tr("Open a folder…"), self.open_folder)
        self.models = Choice(tr("The project's pretrained models"), 18)
        self.models.activated.connect(self._show_model)
        self.facts = ElidedLabel(role="muted")
        self.header = row(
            self.models, self.facts, button(tr("Remove…"), self.remove), stretch=self.facts
        )
        self.blanks = BlanksPage(workspace)
        self.body = QStackedWidget()
        self._build_body()
        getting = row(self.names, self.get_button, self.folder_button, stretch=self.names)
        self.getting = column(getting, self.about)
        self.build(self.getting, self.error, self.header, self.body, stretch=self.body)
        self.setFocusProxy(self.blanks)
        workspace.models_changed.connect(self._list_models)
        workspace.replaced.connect(self.error.say)
        self._describe_name()
        self._list_models()

    @property
    def chosen(self) -> ModelEntry | None:
        return self.workspace.project.find_model(self.models.value or "")

    def present(self, subject: object) -> None:
        pass

    def get(self) -> None:
        """The hub is asked only for a model that is not here, and nothing comes without a yes."""
        name = self.names.currentText().strip()
        kept = (entry.model.source for entry in self._entries())
        source = next((one for one in kept if one.name == name), Source(name))

        def ask(offer: hub.Offer | None) -> None:
            if not offer:
                self._open(source)
            elif dialogs.confirm(self, shown(offer.question)):
                self._getting.start(
                    lambda progress: hub.download(offer, progress),
                    lambda _: self._open(source),
                    msg("{name}", name=name),
                )

        if not self._getting.busy:
            self.error.say()
            self._getting.start(
                lambda _: None if hub.is_here(source) else hub.offer(source),
                ask,
                msg("Looking for {name}", name=name),
            )

    def open_folder(self) -> None:
        if folder := dialogs.ask_folder(self, tr("Open a model's folder")):
            self.error.say()
            self._open(Source(str(folder.resolve())))

    def remove(self) -> None:
        if (entry := self.chosen) and dialogs.confirm(
            self, tr("Take “{name}” out of the project? Its files stay.", name=entry.name)
        ):
            self.workspace.update(self.workspace.project.remove(entry.id))

    def _build_body(self) -> None:
        self.missing = Placeholder(tr("Pretrained models"), shown(extra.how_to_install()))
        for label in self.missing.findChildren(Label):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.empty = Placeholder(
            tr("Pretrained models"),
            tr(
                "Others have trained these on billions of words. A causal model, such as GPT-2, "
                "predicts the next word. A masked one, such as BERT, fills in blanks, tells the "
                "senses of a word apart, and reranks the Editor's corrections.\n\n"
                "They run on this computer, and your text never leaves it."
            ),
        )
        self.causal = Placeholder(
            tr("A language model"),
            tr(
                "It predicts, scores and writes on this tab's other pages, and the Editor offers "
                "it as a context model."
            ),
            button(tr("Show its next words"), lambda: self.use_wanted.emit(self.models.value)),
        )
        self.encoder = Placeholder(
            tr("An encoder"), tr("It has no mask. Use it on the page “Word in context”.")
        )
        for page in (self.missing, self.empty, self.causal, self.encoder, self.blanks):
            self.body.addWidget(page)

    def _entries(self) -> list[ModelEntry]:
        return [one for one in self.workspace.project.models if isinstance(one.model, Pretrained)]

    def _open(self, source: Source) -> None:
        def add(model: Pretrained) -> None:
            project = self.workspace.project
            entry = next((one for one in self._entries() if one.model.source == model.source), None)
            if entry:  # its files were missing or have changed, so all that used it starts afresh
                self.workspace.update(project.replace_model(entry.id, model))
            else:
                self.workspace.update(project.add_model(entry := ModelEntry(model.name, model)))
            self._list_models(entry.id)
            self.turned_to()

        self._getting.start(lambda _: open_pretrained(source), add, msg("Opening the model"))

    def _enable(self, busy: bool) -> None:
        for widget in (self.get_button, self.folder_button):
            widget.setEnabled(not busy)

    def _describe_name(self) -> None:
        uses = {one.name: shown(one.use) for one in SUGGESTED}
        other = tr("Any causal model or encoder on the hub that has safetensors weights.")
        self.about.setText(uses.get(self.names.currentText().strip(), other))

    def _list_models(self, chosen: object = ...) -> None:
        self.models.offer(((entry.name, entry.id) for entry in reversed(self._entries())), chosen)
        self._show_model()

    def _show_model(self) -> None:
        model, installed = self.chosen.model if self.chosen else None, extra.is_installed()
        self.getting.setVisible(installed)
        self.header.setVisible(model is not None)
        pages = {Role.CAUSAL: self.causal, Role.MASKED: self.blanks, Role.ENCODER: self.encoder}
        page = self.missing if not installed else pages[model.role] if model else self.empty
        self.body.setCurrentWidget(page)
        if (masked := model if page is self.blanks else None) is not self.blanks.subject:
            self.blanks.present(masked)
        if model:
            self.facts.setText(shown(model.summary))
