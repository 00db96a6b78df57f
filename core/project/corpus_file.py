"""A corpus as one file, with its text, so that it opens after its source files have gone."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import numpy as np

from core.messages import Message, UserError
from core.storage.arrays import damaged, load_arrays, save_arrays
from core.text.corpus import Corpus
from core.text.settings import CorpusSettings
from core.text.sources import Origin, Sources
from core.text.vocabulary import pack, unpack

_ARRAYS = (
    "text",
    "ids",
    "starts",
    "sentence_offsets",
    "document_offsets",
    "document_bytes",
    "document_sources",
)


def save_corpus(corpus: Corpus, path: Path) -> None:
    sources = corpus.sources
    record = {
        "kind": "corpus",
        "settings": corpus.settings.record(),
        "keys": list(sources.metadata),
    }
    columns = enumerate([sources.names, *sources.metadata.values()])
    # One at a time, since no other thread runs during a call.
    origins = "[" + ",".join(json.dumps(_origin_record(one)) for one in corpus.origins) + "]"
    arrays = {
        **{name: getattr(corpus, name) for name in _ARRAYS},
        **{f"sources.{i}": _pack_cells(cells) for i, cells in columns},
        "types": pack(corpus.types),
        "sources.origins": sources.origins,
        "sources.offsets": sources.offsets,
        "origins": np.frombuffer(origins.encode(), np.uint8),
    }
    save_arrays(path, record, arrays)


def load_corpus_file(path: Path, name: str) -> Corpus:
    record, arrays = load_arrays(path)
    try:
        names, *columns = (
            arrays[f"sources.{i}"].tobytes().decode().split("\0")
            for i in range(len(record["keys"]) + 1)
        )
        metadata = dict(zip(record["keys"], columns, strict=True))
        corpus = Corpus(
            name=name,
            settings=CorpusSettings().updated(record["settings"]),
            types=unpack(arrays["types"]),
            sources=Sources(names, arrays["sources.origins"], arrays["sources.offsets"], metadata),
            origins=tuple(map(_origin, json.loads(arrays["origins"].tobytes()))),
            id=path.stem,
            **{field: arrays[field] for field in _ARRAYS},
        )
        _check(corpus)
    except KeyError, IndexError, TypeError, ValueError, UserError:
        raise damaged(path) from None
    return corpus


def _check(corpus: Corpus) -> None:
    """Refuse arrays on which the kernels would read out of bounds."""

    def rises(offsets: np.ndarray, end: int) -> bool:
        return offsets[0] >= 0 and offsets[-1] == end and bool(np.all(offsets[:-1] <= offsets[1:]))

    sources = corpus.sources
    if not (
        corpus.ids.view(np.uint32).max() < len(corpus.types)
        and len(corpus.starts) == corpus.token_count
        and rises(corpus.sentence_offsets, corpus.token_count)
        and rises(corpus.document_offsets, corpus.sentence_count)
        and rises(corpus.document_bytes, len(corpus.text))
        and rises(sources.offsets, len(corpus.text))
        and len(corpus.document_bytes) - 1 == len(corpus.document_sources) == corpus.document_count
        and corpus.document_sources.max() < len(sources)
        and {len(sources.origins), *map(len, sources.metadata.values())} == {len(sources)}
    ):
        raise ValueError("the arrays do not fit together")


def _pack_cells(cells: list[str]) -> np.ndarray:
    text = "\0".join(cell.replace("\0", " ") for cell in cells)
    return np.frombuffer(text.encode(errors="replace"), np.uint8)


def _origin_record(origin: Origin) -> dict[str, Any]:
    problem = origin.problem and [origin.problem.template, str(origin.problem)]
    return {**vars(origin), "problem": problem}


def _origin(record: dict[str, Any]) -> Origin:
    origin = Origin(**{**record, "columns": tuple(record["columns"])})
    if not record["problem"]:
        return origin
    # A template from a file is never filled in. One without values can still be translated.
    template, text = record["problem"]
    plain = "{" not in template and "}" not in template
    problem = Message(template) if plain else Message("{text}", {"text": str(text)})
    return dataclasses.replace(origin, problem=problem)
