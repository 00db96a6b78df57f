"""The kinds of model: how each is trained, saved and opened.

Trainers and model classes are named, not imported, so that reading this costs nothing.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from core.budget import claim_memory
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.vectors import EmbeddingModel
from core.embeddings.word2vec_format import SUFFIXES, read_word2vec, write_word2vec
from core.lm.protocol import LanguageModel
from core.messages import Message, UserError, msg
from core.model import Model, Record
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.settings import Settings
from core.storage.arrays import damaged, load_arrays, save_arrays
from core.text.corpus import Corpus
from core.text.settings import TokenSettings


class Kind(NamedTuple):
    name: str
    label: Message
    settings: type[Settings]
    trainer: str
    model: str


KINDS = (
    Kind(
        "ngram",
        msg("N-gram model"),
        NgramSettings,
        "core.ngram.train:train",
        "core.ngram.model:NgramModel",
    ),
    Kind(
        "neural",
        msg("Neural model"),
        NeuralSettings,
        "core.neural.train:train",
        "core.neural.model:NeuralModel",
    ),
    Kind(
        "embeddings",
        msg("Word vectors"),
        EmbeddingSettings,
        "core.embeddings.train:train",
        "core.embeddings.vectors:EmbeddingModel",
    ),
)


def kind_of(settings: Settings) -> Kind:
    return next(kind for kind in KINDS if isinstance(settings, kind.settings))


def train(corpus: Corpus, settings: Settings, progress: Progress, **extras: Any) -> Any:
    """Train the kind of model that the settings describe. `extras` go to its trainer."""
    claim_memory(corpus, settings, progress)
    return resolve_name(kind_of(settings).trainer)(corpus, settings, progress, **extras)


def save_model(model: Model, path: Path) -> None:
    record = model.record
    header = {
        "kind": kind_of(record.settings).name,
        "settings": record.settings.record(),
        "tokeniser": record.tokens.record(),
        "corpus": record.corpus,
        "fingerprint": record.fingerprint,
        "facts": dict(record.facts),
    }
    save_arrays(path, header, model.arrays() | {"sketch": record.sketch})


def export_model(model: Model, path: Path, progress: Progress) -> None:
    """Save in the format that the name asks for, or else as a model file."""
    if isinstance(model, EmbeddingModel) and path.suffix.lower() in SUFFIXES:
        write_word2vec(model.vectors, path, progress)
    else:
        save_model(model, path)


def load_language_model(path: Path) -> Any:
    """A `Model` that is a `LanguageModel`."""
    model = load_model(path)
    if not isinstance(model, LanguageModel):
        raise UserError(msg("{path} holds word vectors, not a language model.", path=path))
    return model


def import_model(path: Path, mapped: bool = True) -> Model:
    """Open the format that the name tells of, or else a model file."""
    if path.suffix.lower() in SUFFIXES:
        return EmbeddingModel.imported(read_word2vec(path), path.name)
    return load_model(path, mapped)


def load_embeddings(path: Path) -> EmbeddingModel:
    model = import_model(path)
    if not isinstance(model, EmbeddingModel):
        raise UserError(msg("{path} holds a language model, not word vectors.", path=path))
    return model


def load_model(path: Path, mapped: bool = True) -> Model:
    """A model that may outlive its file must not be `mapped`."""
    header, arrays = load_arrays(path, mapped)
    kind = next((kind for kind in KINDS if kind.name == header.get("kind")), None)
    if kind is None:
        raise UserError(
            msg("{path} holds a kind of model that this Wordbench does not know.", path=path)
        )
    model_class = resolve_name(kind.model)
    try:
        if not all(np.isfinite(a.sum()) for a in arrays.values() if a.dtype.kind == "f"):
            raise ValueError("some numbers are not finite")
        record = Record(
            kind.settings().updated(header["settings"]),
            TokenSettings().updated(header["tokeniser"]),
            header["corpus"],
            header["fingerprint"],
            arrays["sketch"],
            header["facts"],
        )
        return model_class.from_arrays(record, arrays)
    except (KeyError, IndexError, TypeError, ValueError, UserError):
        raise damaged(path) from None
