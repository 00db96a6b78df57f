"""A network's table of token vectors, as word vectors in their own right."""

import dataclasses
from typing import Any

from core.embeddings.vectors import EmbeddingModel, WordVectors


def embedding_table(model: Any) -> EmbeddingModel:
    """Of a neural language model, without the rows of the unknown word and the boundary."""
    ours, vocabulary = model.record, model.symbols.vocabulary
    matrix = model.network.embeddings.numpy()[: len(vocabulary)].copy()
    table = EmbeddingModel.imported(WordVectors(vocabulary, matrix), ours.corpus)
    settings = table.record.settings.updated(ours.settings.view.record())
    facts = {**table.record.facts, "network": ours.settings.arch}
    facts["seconds"] = ours.facts.get("seconds")
    record = dataclasses.replace(ours, settings=settings, facts=facts)
    return dataclasses.replace(table, record=record)
