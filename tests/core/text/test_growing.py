import numpy as np
import pytest

from core.text import tokenizer, tokens
from core.text.growing import Growing
from core.text.tokenizer import corpus_of
from tests.helpers import story


@pytest.mark.parametrize("seed", range(5))
def test_it_holds_its_parts_however_wrong_the_forecast(seed):
    random, column = np.random.default_rng(seed), Growing(np.int32)
    parts = [random.integers(99, size=random.integers(3**at), dtype=np.int32) for at in range(9)]
    for part in parts:
        column.add(part, random.uniform(0.05, 1))
    assert column.values.tolist() == np.concatenate(parts).tolist()


def test_a_corpus_is_the_same_in_pieces_of_any_size(monkeypatch):
    texts = [story(1), "", "今天天气真不错。" * 30, story(2)]
    whole = corpus_of(*texts)
    monkeypatch.setattr(tokenizer, "_BYTES_PER_PIECE", 100)
    monkeypatch.setattr(tokens, "_BYTES_PER_CHUNK", 70)
    cut = corpus_of(*texts)
    for name in ("text", "ids", "starts", "sentence_offsets", "document_bytes"):
        assert getattr(cut, name).tolist() == getattr(whole, name).tolist()
