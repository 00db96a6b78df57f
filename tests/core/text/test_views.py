import numpy as np
import pytest

from core.messages import UserError
from core.progress import Progress
from core.text import chinese
from core.text.reading import Reading
from core.text.settings import CorpusSettings, SplitSettings, TokenSettings, View
from core.text.split import HeldOut, split
from core.text.tokenizer import corpus_of
from tests.helpers import story


def read(text, unit="word", pretokenized=False, **view):
    tokens = TokenSettings(pretokenized=pretokenized)
    corpus = corpus_of(text, settings=CorpusSettings(tokens=tokens))
    return Reading(tokens, View(**view), unit).read(corpus, Progress())


def words(stream):
    return [stream.vocabulary.words[i] for i in stream.ids]


def test_views():
    text = "The 2 Cats, 3.5"
    assert words(read(text)) == ["the", "2", "cats", ",", "3.5"]
    assert words(read(text, fold_case=False, numbers="drop")) == ["The", "Cats", ","]
    assert words(read(text, punctuation=False, numbers="merge")) == ["the", "0", "cats", "0"]
    assert words(read(text, pretokenized=True, punctuation=False)) == text.split()


def test_one_word_however_it_was_typed():
    assert words(read("cafe\u0301 Café it’s it's ＡＩ ﬁt")) == ["café"] * 2 + ["it's"] * 2 + [
        "ai",
        "fit",
    ]


def test_characters_end_each_spaced_word():
    assert "".join(words(read("Hi you, 今天 ok", "character"))) == "hi you ,今天ok "


def test_the_vocabulary_is_by_frequency_and_remembers_usual_forms():
    vocabulary = read("So I left America. So it goes, and so I say. So?").vocabulary
    assert (vocabulary.words[0], vocabulary.counts[0]) == ("so", 4)
    assert {"so", "I", "America"} <= set(vocabulary.usual)


def test_a_sentence_that_the_view_empties_is_gone():
    assert read("a b\n***\nc", punctuation=False).sentence_offsets.tolist() == [0, 2, 3]
    with pytest.raises(UserError, match="no words"):
        read("***", punctuation=False)


def part_of_each_document(texts, **settings):
    parts = split(corpus_of(*texts), HeldOut(SplitSettings(**settings)), Progress())
    sizes = np.array([np.diff(part.document_tokens) for part in parts])
    assert (np.count_nonzero(sizes, axis=0) == 1).all()
    return sizes.argmax(axis=0).tolist()


def test_documents_stay_whole_and_in_place_as_others_are_added():
    texts = [story(seed, 8) for seed in range(400)]
    parts = part_of_each_document(texts)
    assert part_of_each_document(texts[:200]) == parts[:200]
    assert np.bincount(parts) == pytest.approx([360, 20, 20], abs=14)
    assert part_of_each_document(texts, split_seed=2) != parts


def test_duplicates_fall_on_one_side():
    texts = [story(seed, 8) for seed in range(100)]
    parts = part_of_each_document([*texts, *(text.replace(" ", "  ") for text in texts)])
    assert parts[:100] == parts[100:]


def test_one_long_text_is_split_in_blocks():
    corpus = corpus_of(story(1, 2000))
    parts = split(corpus, HeldOut(), Progress())
    assert sorted(np.concatenate([part.starts for part in parts])) == corpus.starts.tolist()
    assert all(part.sentence_count % 20 == 0 < part.sentence_count for part in parts)


def test_a_tiny_text_is_not_split(corpus_c):
    assert [part.token_count for part in split(corpus_c, HeldOut(), Progress())] == [9, 0, 0]


def test_chinese_forms_fold_when_asked():
    assert words(read("天氣 天气 ＡＩ", fold_traditional=True)) == ["天气", "天气", "ai"]
    assert words(read("天氣 ＡＩ", fold_width=False)) == ["天氣", "ａｉ"]


def test_own_test_files_take_the_place_of_the_share_and_leave_the_training_text():
    texts = [story(seed, 8) for seed in range(100)]
    own = corpus_of(texts[3], story(500))
    parts = split(corpus_of(*texts), HeldOut(SplitSettings(validation=0), test=own), Progress())
    assert parts.test.fingerprint == own.fingerprint
    assert np.flatnonzero(np.diff(parts.training.document_tokens) == 0).tolist() == [3]


def test_one_converter_serves_every_traditional_suggestion(monkeypatch):
    assert chinese.traditional("头发") == "頭髮"
    monkeypatch.delattr("opencc.OpenCC")
    assert chinese.traditional("发现") == "發現"
