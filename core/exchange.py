"""Models in and out: our own files, ARPA, word vectors and pretrained models."""

from pathlib import Path
from typing import Any

from core.embeddings.files.read import read_vectors
from core.embeddings.files.write import check_name, format_of, write_vectors
from core.embeddings.table import embedding_table
from core.embeddings.vectors import EmbeddingModel
from core.lm.protocol import LanguageModel
from core.messages import Message, UserError, msg
from core.model import Model
from core.neural.settings import NeuralSettings
from core.ngram.arpa.names import is_arpa_name
from core.ngram.arpa.read import read_arpa
from core.ngram.arpa.sections import NotArpa
from core.ngram.arpa.write import export_notes, write_arpa
from core.ngram.backoff import BackoffModel
from core.pretrained.opening import open_pretrained, source_at
from core.progress import Progress
from core.registry import kind_of, load_model, save_model
from core.storage.arrays import holds_arrays
from core.text.settings import TokenSettings

_USUAL = TokenSettings()


def export_model(model: Model, path: Path, progress: Progress) -> list[Message]:
    """Save in the format that the name asks for, or else as a model file. Returns notes on it."""
    if isinstance(model, EmbeddingModel):
        check_name(path)
        if format_of(path):
            return write_vectors(model.vectors, path, progress)
    if not is_arpa_name(path):
        save_model(model, path)
    elif isinstance(model, BackoffModel):
        write_arpa(model, path, progress)
        return export_notes(model)
    else:
        raise UserError(msg("Only an n-gram model can be written as an ARPA file."))
    return []


def load_language_model(path: Path, progress: Progress, tokens: TokenSettings = _USUAL) -> Any:
    """A `Model` that is a `LanguageModel`. `tokens` is for an ARPA file that states none."""
    model: Model
    if source := source_at(path):
        model = open_pretrained(source)
    else:
        model = load_model(path) if holds_arrays(path) else _read_arpa(path, progress, tokens)
    if not isinstance(model, LanguageModel):
        if (family := kind_of(model.record.settings).family) == "translation":
            raise UserError(msg("{path} holds a translator, not a language model.", path=path))
        if family != "embeddings":
            raise UserError(
                msg("{path} reads both ways, so it cannot predict the next word.", path=path)
            )
        raise UserError(msg("{path} holds word vectors, not a language model.", path=path))
    return model


def import_model(
    path: Path,
    progress: Progress,
    mapped: bool = True,
    tokens: TokenSettings = _USUAL,
    family: str = "",
) -> Model:
    """Open a model file, an ARPA file or word vectors: as `family` says, or else the name."""
    if source := source_at(path):
        return open_pretrained(source)
    if holds_arrays(path):
        return load_model(path, mapped)
    if not is_arpa_name(path) and (family == "embeddings" if family else format_of(path)):
        return EmbeddingModel.imported(read_vectors(path, progress), path.name)
    return _read_arpa(path, progress, tokens)


def _read_arpa(path: Path, progress: Progress, tokens: TokenSettings) -> Model:
    try:
        return read_arpa(path, tokens, progress)
    except NotArpa:
        raise UserError(
            msg(
                "{path} is not a Wordbench model, nor an ARPA file with a “\\data\\” line. "
                "Other programs' binary models must be turned into ARPA by those programs.",
                path=path,
            )
        ) from None


def load_embeddings(path: Path, progress: Progress) -> EmbeddingModel:
    """A neural model gives its table."""
    model: Any = import_model(path, progress, family="embeddings")
    if isinstance(model.record.settings, NeuralSettings):
        return embedding_table(model)
    if not isinstance(model, EmbeddingModel):
        kind = kind_of(model.record.settings).label
        raise UserError(msg("{path} holds another kind: {kind}.", path=path, kind=kind))
    return model
