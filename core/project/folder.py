"""A project's folder: `project.json`, and a file for each corpus and model that it names.

Those files never change. A save writes the new ones, then replaces the index in one step, and only
then deletes what is no longer named. So a save that fails anywhere leaves the old project whole.
"""

import contextlib
import dataclasses
import functools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.lm.held_out import Measured
from core.lm.perplexity import Perplexity
from core.messages import UserError, msg
from core.neural.training.checkpoint import Checkpoint
from core.progress import Progress
from core.project.corpus_file import load_corpus_file, save_corpus
from core.project.project import CorpusEntry, ModelEntry, Project
from core.registry import load_model, save_model
from core.report import Section
from core.storage.arrays import FORMAT_VERSION, newer
from core.storage.atomic import is_scratch, write_bytes
from core.text.corpus import Corpus
from core.text.pairs import Columns
from core.text.settings import SplitSettings
from core.text.split import HeldOut
from core.text.text_file import Link
from core.text.word_lists import WordList
from core.translation.pairs import Direction

INDEX = "project.json"
LOCK = ".lock"
SUFFIX = ".wordbench"
_PARTS = "corpora", "models", "dictionaries", "checkpoints", "pairs", "report"
_ID = re.compile("[0-9a-f]{32}")


def project_folder(path: Path) -> Path | None:
    """The project that a path names: its folder or its index."""
    folder = path.parent if path.name == INDEX else path
    return folder.resolve() if (folder / INDEX).is_file() else None


def check_target(folder: Path) -> None:
    """Refuse to put a project among someone's other files, or inside another project."""
    if outer := next(filter(_has_our_index, folder.parents), None):
        raise UserError(
            msg("That is inside the project {path}. Choose another folder.", path=outer)
        )
    if folder.is_file() or (folder.is_dir() and not all(map(_is_ours, folder.iterdir()))):
        raise UserError(msg("{path} already holds something else. Give another name.", path=folder))


def save_project(project: Project, folder: Path, progress: Progress) -> None:
    if not _has_our_index(folder):
        check_target(folder)
    writers: dict[Path, Callable[[Path], None]] = {}
    for entry in project.corpora:
        for corpus in filter(None, (entry.corpus, entry.held_out.validation, entry.held_out.test)):
            writers[_file(folder, "corpora", corpus.id)] = functools.partial(save_corpus, corpus)
    for model in project.models:
        writers[_file(folder, "models", model.file or model.id)] = functools.partial(
            save_model, model.model
        )
        if model.checkpoint:
            writers[_file(folder, "checkpoints", model.checkpoint.id)] = model.checkpoint.save
    for words in project.word_lists:
        writers[_file(folder, "dictionaries", words.id)] = words.save
    for section in project.report:
        writers[_file(folder, "report", section.id)] = section.save
    if project.pairs:
        writers[_file(folder, "pairs", project.pairs.columns.id)] = project.pairs.columns.save

    for part in _PARTS:
        (folder / part).mkdir(parents=True, exist_ok=True)
    missing = [path for path in writers if not path.exists()]
    try:
        for done, path in enumerate(missing):
            progress.update(done / len(missing), msg("Writing"))
            writers[path](path)
        progress.check()
    except BaseException:
        for path in missing:  # on a full disk, give the room back
            path.unlink(missing_ok=True)
        raise
    index = json.dumps(_index(project), ensure_ascii=False, indent=1)
    write_bytes(folder / INDEX, index.encode(errors="replace"))

    for path in [*folder.iterdir(), *(p for part in _PARTS for p in (folder / part).iterdir())]:
        ours = path.parent != folder and path.suffix == ".safetensors" and _ID.fullmatch(path.stem)
        if (ours or is_scratch(path)) and path not in writers:
            with contextlib.suppress(OSError):  # Windows keeps a mapped file until a later save
                path.unlink()


def open_project(folder: Path, progress: Progress) -> Project:
    def corpus(record: dict[str, str]) -> Corpus:
        progress.check()
        return load_corpus_file(_file(folder, "corpora", record["file"]), str(record["name"]))

    def corpus_entry(record: dict[str, Any]) -> CorpusEntry:
        own = (record[part] and corpus(record[part]) for part in ("validation", "test"))
        held_out = HeldOut(SplitSettings().updated(record["split"]), *own)
        return CorpusEntry(corpus(record), held_out, str(record["id"]), bool(record.get("lesson")))

    def model_entry(record: dict[str, Any]) -> ModelEntry:
        progress.check()
        file = record.get("file", "")
        model = load_model(_file(folder, "models", file or record["id"]))
        measured = tuple(
            Measured(**{**one, "perplexity": Perplexity(**one["perplexity"])})
            for one in record["measured"]
        )
        stopped = record.get("checkpoint")
        checkpoint = Checkpoint.load(_file(folder, "checkpoints", stopped)) if stopped else None
        name, corpus_id = str(record["name"]), str(record["corpus"])
        return ModelEntry(
            name,
            model,
            corpus_id,
            measured,
            record["id"],
            file,
            checkpoint,
            bool(record.get("lesson")),
        )

    def direction(file: str, source: str, target: str) -> Direction:
        columns = Columns.load(_file(folder, "pairs", file))
        return Direction.of(columns, str(source), str(target))

    if not (folder / INDEX).is_file():
        raise UserError(msg("There is no Wordbench project at {path}.", path=folder))
    try:
        index = json.loads((folder / INDEX).read_bytes())
        if index["format"] > FORMAT_VERSION:
            raise newer(folder)
        return Project(
            tuple(map(corpus_entry, index["corpora"])),
            tuple(map(model_entry, index["models"])),
            str(index["editor_text"]),
            tuple(map(str, index["dictionary"])),
            tuple(
                WordList.load(_file(folder, "dictionaries", id))
                for id in index.get("word_lists", ())
            ),
            Link(*map(str, link)) if (link := index.get("editor_file")) else None,
            dict(index.get("editor_choices", {})),
            str(index["current"]),
            direction(**pairs) if (pairs := index.get("pairs")) else None,
            (str(typed[0]), str(typed[1])) if (typed := index.get("typed")) else (),
            tuple(Section.load(_file(folder, "report", id)) for id in index.get("report", ())),
        )
    except FileNotFoundError as error:
        reason = msg("The project is not whole: {path} is missing.", path=error.filename)
        raise UserError(reason) from None
    except LookupError, TypeError, ValueError, RecursionError:
        reason = msg("{path} is not a Wordbench project, or it is damaged.", path=folder)
        raise UserError(reason) from None


def _index(project: Project) -> dict[str, Any]:
    def named(corpus: Corpus | None) -> dict[str, str] | None:
        return {"name": corpus.name, "file": corpus.id} if corpus else None

    return {
        "format": FORMAT_VERSION,
        "current": project.current,
        "corpora": [
            {
                "id": entry.id,
                **(named(entry.corpus) or {}),
                "lesson": entry.lesson,
                "split": entry.held_out.settings.record(),
                "validation": named(entry.held_out.validation),
                "test": named(entry.held_out.test),
            }
            for entry in project.corpora
        ],
        "models": [
            {
                "id": entry.id,
                "file": entry.file,
                "checkpoint": entry.checkpoint and entry.checkpoint.id,
                "name": entry.name,
                "lesson": entry.lesson,
                "corpus": entry.corpus_id,
                "measured": [
                    one._asdict() | {"perplexity": dataclasses.asdict(one.perplexity)}
                    for one in entry.measured
                ],
            }
            for entry in project.models
        ],
        "pairs": (pairs := project.pairs)
        and {"file": pairs.columns.id, "source": pairs.source, "target": pairs.target},
        "typed": project.typed,
        "report": [section.id for section in project.report],
        "dictionary": project.dictionary,
        "word_lists": [words.id for words in project.word_lists],
        "editor_file": project.editor_file,
        "editor_choices": dict(project.editor_choices),
        "editor_text": project.editor_text,
    }


def _file(folder: Path, part: str, id: str) -> Path:
    if not _ID.fullmatch(id):
        raise ValueError("an id must not lead out of the folder")
    return folder / part / f"{id}.safetensors"


def _has_our_index(folder: Path) -> bool:
    """Other programs have files of that name too."""
    try:
        return {"format", "corpora", "editor_text"} <= set(
            json.loads((folder / INDEX).read_bytes())
        )
    except OSError, TypeError, ValueError, RecursionError:
        return False


def _is_ours(path: Path) -> bool:
    """Whether a first save that was cut short may have left it."""
    return path.name in (*_PARTS, LOCK, ".DS_Store") or is_scratch(path)
