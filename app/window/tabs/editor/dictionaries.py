"""The project's personal dictionary and imported word lists."""

import dataclasses
import functools

from PySide6.QtWidgets import QMenu, QPushButton

from app.i18n import tr
from app.window.jobs import Lane
from app.window.tabs.base import Tab
from app.window.widgets import dialogs
from core.messages import msg
from core.progress import Progress
from core.spelling.dictionaries import dictionary_of
from core.text.word_lists import WordList, read_word_list


class DictionariesButton(QPushButton):
    def __init__(self, tab: Tab) -> None:
        super().__init__()
        self._tab, self._workspace, self._importing = tab, tab.workspace, tab.task(Lane.LOADING)
        self._listed: tuple[WordList, ...] | None = None
        self.setProperty("role", "menu")
        self.setMenu(QMenu(self))
        self._workspace.changed.connect(self._list)
        self._list()

    def edit_personal(self) -> None:
        title, hint = tr("Personal dictionary"), tr("These words are never underlined. One a line.")
        words = dialogs.ask_words(self, title, hint, self._workspace.project.dictionary)
        if words is not None:
            self._workspace.update(dataclasses.replace(self._workspace.project, dictionary=words))

    def import_list(self) -> None:
        def read(progress: Progress) -> WordList:
            source = read_word_list(path)  # type: ignore[arg-type]
            dictionary_of(source, progress)  # one that cannot be used must not join the project
            return source

        def done(source: WordList) -> None:
            self._keep(
                *(one for one in self._workspace.project.word_lists if one.name != source.name),
                source,
            )

        if path := dialogs.ask_open_path(self, tr("Open a word list, or a Hunspell .dic file")):
            self._importing.start(read, done, msg("Opening {name}", name=path.name))

    def _remove(self, source: WordList) -> None:
        if dialogs.confirm(self, tr("Remove “{name}” from the project?", name=source.name)):
            self._keep(*(one for one in self._workspace.project.word_lists if one is not source))

    def _keep(self, *lists: WordList) -> None:
        self._workspace.update(dataclasses.replace(self._workspace.project, word_lists=lists))

    def _list(self) -> None:
        if (lists := self._workspace.project.word_lists) == self._listed:
            return
        self._listed, menu = lists, self.menu()
        self.setText(
            tr("Dictionaries ({count})", count=len(lists)) if lists else tr("Dictionaries")
        )
        menu.clear()
        actions = {
            tr("Personal dictionary…"): self.edit_personal,
            tr("Import a word list or dictionary…"): self.import_list,
        }
        for one in lists:
            actions[tr("Remove “{name}”…", name=one.name.replace("&", "&&"))] = functools.partial(
                self._remove, one
            )
        for label, call in actions.items():
            menu.addAction(label).triggered.connect(lambda _=False, call=call: call())
