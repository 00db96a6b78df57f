"""The kinds of model: how each is trained, saved and opened.

Trainers and model classes are named, not imported, so that reading this loads no torch or Numba.
"""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from core.budget import claim_memory
from core.contextual.settings import TwoWaySettings
from core.embeddings.settings import EmbeddingSettings
from core.lm.settings import MixtureSettings
from core.messages import Message, UserError, msg
from core.model import Model, Record
from core.neural.settings import NeuralSettings
from core.ngram.settings import ArpaSettings, NgramSettings
from core.pretrained.settings import CausalSettings, EncoderSettings
from core.progress import Progress
from core.settings import Settings
from core.storage.arrays import damaged, load_arrays, save_arrays
from core.text.corpus import Corpus
from core.text.settings import TokenSettings
from core.translation.pairs import Pairs
from core.translation.settings import TranslatorSettings


class Kind(NamedTuple):
    name: str
    label: Message
    settings: type[Settings]
    trainer: str
    model: str
    family: str  # kinds of one family are listed together


KINDS = (
    Kind(
        "ngram",
        msg("N-gram model"),
        NgramSettings,
        "core.ngram.train:train",
        "core.ngram.model:NgramModel",
        "ngram",
    ),
    Kind("arpa", msg("N-gram model"), ArpaSettings, "", "core.ngram.arpa.model:ArpaModel", "ngram"),
    Kind(
        "neural",
        msg("Neural model"),
        NeuralSettings,
        "core.neural.train:train",
        "core.neural.model:NeuralModel",
        "neural",
    ),
    Kind("mixture", msg("Mixture"), MixtureSettings, "", "core.hybrid.mixture:Mixture", "neural"),
    Kind(
        "embeddings",
        msg("Word vectors"),
        EmbeddingSettings,
        "core.embeddings.train:train",
        "core.embeddings.vectors:EmbeddingModel",
        "embeddings",
    ),
    Kind(
        "causal",
        msg("Pretrained language model"),
        CausalSettings,
        "",
        "core.pretrained.causal:CausalModel",
        "neural",
    ),
    Kind(
        "encoder",
        msg("Pretrained encoder"),
        EncoderSettings,
        "",
        "core.pretrained.encoder:Encoder",
        "pretrained",
    ),
    Kind(
        "two-way",
        msg("Forward and backward networks"),
        TwoWaySettings,
        "core.contextual.two_way:train",
        "core.contextual.two_way:TwoWayModel",
        "contextual",
    ),
    Kind(
        "translator",
        msg("Translator"),
        TranslatorSettings,
        "core.translation.train:train",
        "core.translation.model:Translator",
        "translation",
    ),
)


def kind_of(settings: Settings) -> Kind:
    return next(kind for kind in KINDS if isinstance(settings, kind.settings))


def train(corpus: Corpus | Pairs, settings: Settings, progress: Progress, **extras: Any) -> Any:
    """Train the kind of model that the settings describe. `extras` go to its trainer."""
    if isinstance(corpus, Corpus):  # the size of pairs is known only once they are cut
        claim_memory(corpus, settings.resolved(corpus), progress)
    return resolve_name(kind_of(settings).trainer)(corpus, settings, progress, **extras)


def save_model(model: Model, path: Path) -> None:
    save_arrays(path, header_of(model.record), model.arrays() | {"sketch": model.record.sketch})


def header_of(record: Record[Any]) -> dict[str, Any]:
    return {
        "kind": kind_of(record.settings).name,
        "settings": record.settings.record(),
        "tokeniser": record.tokens.record(),
        "corpus": record.corpus,
        "fingerprint": record.fingerprint,
        "facts": dict(record.facts),
    }


def load_model(path: Path, mapped: bool = True) -> Model:
    """A model that may outlive its file must not be `mapped`."""
    header, arrays = load_arrays(path, mapped)
    if all(kind.name != header.get("kind") for kind in KINDS):
        raise UserError(
            msg("{path} holds a kind of model that this Wordbench does not know.", path=path)
        )
    try:
        if not all(np.isfinite(a.sum()) for a in arrays.values() if a.dtype.kind == "f"):
            raise ValueError("some numbers are not finite")
        return model_from(header, arrays)
    except LookupError, ArithmeticError, TypeError, ValueError, UserError:
        raise damaged(path) from None


def model_from(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Any:
    kind = {kind.name: kind for kind in KINDS}[header["kind"]]
    record = Record(
        kind.settings().updated(header["settings"]),
        TokenSettings().updated(header["tokeniser"]),
        header["corpus"],
        header["fingerprint"],
        arrays["sketch"],
        header["facts"],
    )
    return resolve_name(kind.model).from_arrays(record, arrays)
