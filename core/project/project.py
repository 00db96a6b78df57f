"""A project as a value: each change gives a new one, so a save can work on a thread."""

import functools
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.lm.held_out import Measured
from core.neural.training.checkpoint import Checkpoint
from core.report import Section
from core.text.corpus import Corpus
from core.text.split import HeldOut
from core.text.text_file import Link
from core.text.word_lists import WordList
from core.translation.pairs import Direction


def new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class CorpusEntry:
    corpus: Corpus
    held_out: HeldOut = HeldOut()  # noqa: RUF009
    id: str = field(default_factory=new_id)  # stays as the corpus is edited
    lesson: bool = False  # a guided example's, which joins no experiment unasked

    @property
    def name(self) -> str:
        return self.corpus.name


@dataclass(frozen=True)
class ModelEntry:
    name: str
    model: Any
    corpus_id: str = ""  # of the corpus that it was trained on; none if it came from a file
    measured: tuple[Measured, ...] = ()  # on each corpus that it was scored on, the first first
    id: str = field(default_factory=new_id)
    file: str = ""  # names the model's file in the place of `id`, once the model has been replaced
    checkpoint: Checkpoint | None = None  # if its training was stopped, and can resume
    lesson: bool = False

    def figures(self, corpus: Corpus | None) -> Measured | None:
        """Those for a corpus, or else the first that were measured."""
        ours = (one for one in self.measured if corpus and one.corpus_id == corpus.id)
        return next(ours, self.measured[0] if self.measured else None)


@dataclass(frozen=True)
class Project:
    corpora: tuple[CorpusEntry, ...] = ()
    models: tuple[ModelEntry, ...] = ()
    editor_text: str = ""
    dictionary: tuple[str, ...] = ()
    word_lists: tuple[WordList, ...] = ()
    editor_file: Link | None = None
    editor_choices: Mapping[str, Any] = field(default_factory=dict, compare=False)
    current: str = field(default="", compare=False)  # the id of the corpus entry in use
    pairs: Direction | None = None  # the sentence pairs to translate
    typed: tuple[str, ...] = ()  # the Documents tab's typed documents and dictionary, if changed
    report: tuple[Section, ...] = ()

    @property
    def entry(self) -> CorpusEntry | None:
        return self.find_corpus(self.current) or next(reversed(self.corpora), None)

    @functools.cached_property
    def text_is_on_file(self) -> bool:
        """Whether the editor's text is as its file had it, when last read or written."""
        return bool(self.editor_file and self.editor_file.holds(self.editor_text))

    def find_corpus(self, id: str) -> CorpusEntry | None:
        return next((entry for entry in self.corpora if entry.id == id), None)

    def find_model(self, id: str) -> ModelEntry | None:
        return next((entry for entry in self.models if entry.id == id), None)

    def add_corpus(self, corpus: Corpus) -> Self:
        """It becomes the one in use."""
        entry = CorpusEntry(corpus.renamed(_unique(corpus.name, self.corpora)))
        return replace(self, corpora=(*self.corpora, entry), current=entry.id)

    def add_model(self, entry: ModelEntry) -> Self:
        named = replace(entry, name=_unique(entry.name, self.models))
        return replace(self, models=(*self.models, named))

    def change(self, id: str, **changes: Any) -> Self:
        """Change fields of a corpus entry or a model entry, if it is still there."""
        return replace(
            self,
            corpora=tuple(replace(e, **changes) if e.id == id else e for e in self.corpora),
            models=tuple(replace(e, **changes) if e.id == id else e for e in self.models),
        )

    def replace_model(self, id: str, model: Any, checkpoint: Checkpoint | None = None) -> Self:
        return self.change(id, model=model, measured=(), file=new_id(), checkpoint=checkpoint)

    def add_figures(self, id: str, measured: Measured) -> Self:
        entry = self.find_model(id)
        by_corpus = {one.corpus_id: one for one in (*(entry.measured if entry else ()), measured)}
        return self.change(id, measured=tuple(by_corpus.values()))

    def rename(self, id: str, name: str) -> Self:
        if entry := self.find_corpus(id):
            others = (other for other in self.corpora if other is not entry)
            return self.change(id, corpus=entry.corpus.renamed(_unique(name, others)))
        return self.change(id, name=_unique(name, (e for e in self.models if e.id != id)))

    def remove(self, id: str) -> Self:
        return replace(
            self,
            corpora=tuple(entry for entry in self.corpora if entry.id != id),
            models=tuple(entry for entry in self.models if entry.id != id),
        )


def _unique(name: str, others: Iterable[CorpusEntry | ModelEntry]) -> str:
    taken, unique, number = {other.name for other in others}, name, 1
    while unique in taken:
        number += 1
        unique = f"{name} {number}"
    return unique
