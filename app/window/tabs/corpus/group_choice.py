"""Choosing a group of documents by a key of their metadata and a value."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from app.i18n import tr
from app.window.widgets.choice import Choice
from core.text import groups
from core.text.corpus import Corpus


class GroupChoice(QWidget):
    changed = Signal()

    def __init__(self, everything: str = "") -> None:
        """`everything` labels the choice of no group. Without it, there is no such choice."""
        super().__init__()
        self._everything = everything
        self._corpus: Corpus | None = None
        self.keys, self.values = Choice(tr("Group by"), 5), Choice(tr("Group"))
        self.keys.activated.connect(self._list_values)
        self.keys.activated.connect(self.changed)
        self.values.activated.connect(self.changed)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.keys, 2)
        layout.addWidget(self.values, 3)

    @property
    def label(self) -> str:
        return self.values.currentText()

    def show_corpus(self, corpus: Corpus | None) -> None:
        self._corpus = corpus
        if corpus:
            keys = [*((key, key) for key in corpus.sources.metadata), (tr("File"), groups.FILE)]
            kept = self.keys.value in corpus.sources.metadata
            self.keys.offer(keys, self.keys.value if kept else keys[0][1])
            self._list_values()

    def documents(self) -> np.ndarray:
        """A mask of those chosen."""
        assert self._corpus
        if self.values.value is None:
            return np.ones(self._corpus.document_count, bool)
        return groups.having(self._corpus, self.keys.value, self.values.value)

    def _list_values(self) -> None:
        assert self._corpus
        values = groups.values_of(self._corpus, self.keys.value)
        first = [(self._everything, None)] if self._everything else []
        self.values.offer([*first, *((value[:80] or tr("(none)"), value) for value in values)])
