import json
import random

import numpy as np
import pytest
import safetensors.numpy

from core import exchange, registry
from core.embeddings.settings import EmbeddingSettings
from core.messages import UserError
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.storage import arrays


@pytest.fixture
def saved(corpus_c, tmp_path):
    path = tmp_path / "模型 file.wbm"
    registry.save_model(registry.train(corpus_c, NgramSettings(), Progress()), path)
    return path


def test_the_file_is_plain_safetensors_with_a_json_record(saved, corpus_c):
    with safetensors.safe_open(saved, "numpy") as file:
        record = json.loads(file.metadata()["wordbench"])
    assert (record["format"], record["kind"], record["settings"]["order"]) == (1, "ngram", 3)
    assert record["fingerprint"] == corpus_c.fingerprint


def test_a_mapped_file_scores_as_a_read_one(saved, monkeypatch):
    read = registry.load_model(saved)
    monkeypatch.setattr(arrays, "_MAP_FROM_BYTES", 0)
    mapped = registry.load_model(saved)
    assert isinstance(mapped.shares.base.base, np.memmap)
    assert mapped.score(mapped.start(), [["owls"]]) == read.score(read.start(), [["owls"]])


def test_a_cut_file_is_refused(saved):
    data = saved.read_bytes()
    for size in [0, 7, *random.Random(0).sample(range(len(data)), 20)]:
        saved.write_bytes(data[:size])
        with pytest.raises(UserError, match="damaged"):
            registry.load_model(saved)


@pytest.mark.parametrize("name", ["children", "words", "levels", "shares"])
def test_arrays_that_do_not_fit_are_refused(saved, name):
    record, tables = arrays.load_arrays(saved)
    tables[name] = tables[name][1:] if name == "shares" else tables[name] + 1000
    arrays.save_arrays(saved, record, tables)
    with pytest.raises(UserError, match="damaged"):
        registry.load_model(saved)


def test_foreign_and_newer_files_are_told_apart(saved):
    record, tables = arrays.load_arrays(saved)
    arrays.save_arrays(saved, record | {"format": 2}, tables)
    with pytest.raises(UserError, match="newer Wordbench"):
        registry.load_model(saved)
    safetensors.numpy.save_file({"x": np.zeros(3)}, saved)
    with pytest.raises(UserError, match="not a Wordbench model"):
        registry.load_model(saved)


def test_a_model_of_the_wrong_kind_says_what_it_is(saved, corpus_c):
    with pytest.raises(UserError, match="another kind: N-gram"):
        exchange.load_embeddings(saved, Progress())
    registry.save_model(registry.train(corpus_c, EmbeddingSettings(epochs=1), Progress()), saved)
    with pytest.raises(UserError, match="holds word vectors"):
        exchange.load_language_model(saved, Progress())
