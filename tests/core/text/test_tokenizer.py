import random
import textwrap

import pytest

from core.text import statistics
from core.text import tokens as stages
from core.text.pages import page_of
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import corpus_of, tokenize
from tests.helpers import CORPUS_C, assert_adds_up, story

PROSE = (
    "The keeper of the light climbed the long stair each evening and wrote down what the weather "
    "had done since noon, though nobody on the mainland had asked to read it for many years now."
)


def cut(text, **settings):
    sentences = tokenize(text, TokenSettings(**settings))
    return " | ".join(" ".join(token.text for token in sentence) for sentence in sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        (CORPUS_C, "owls hunt mice | owls hunt voles | cats chase mice"),
        ("We shouldn’t call it 'soup'.", "We shouldn’t call it ' soup ' ."),
        ("It costs $1,200.50! Too much?", "It costs $ 1,200.50 ! | Too much ?"),
        ("Dr. J. Lee left the U.S. in Jan. 1990.", "Dr . J . Lee left the U.S. in Jan . 1990 ."),
        ("Pens, ink, etc. They came.", "Pens , ink , etc . | They came ."),
        ('"Go!" he said. "Now." We ran.', '" Go ! " he said . | " Now . " | We ran .'),
        ("it rained. we left", "it rained . | we left"),
        ("Wait... for it", "Wait ... for it"),
        (
            "See https://a.example/x?y=1. Or a@b.example",
            "See https://a.example/x?y=1 . | Or a@b.example",
        ),
        ("cafe\u0301 well-known Привет", "cafe\u0301 well - known Привет"),
        ("👩\u200d🔬🌵🌵", "👩\u200d🔬 🌵 🌵"),
        ("a\xa0b\u200bc\r\nd\re", "a b c | d | e"),
        ("今天天气真不错", "今天 天气 真 不错"),
        ("打开portal页面", "打开 portal 页面"),
        ("“好。”他拿起麦克风！走吧", "“ 好 。 ” | 他 拿 起 麦克风 ！ | 走 吧"),
        ("马来西亚的自然语言", "马来西亚 的 自然 语言"),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert cut(text) == expected


def test_tokenised_text_is_left_as_it_is():
    assert cut("绿茶 很 香\nA. b,c <s>", pretokenized=True) == "绿茶 很 香 | A. b,c <s>"


def test_user_words_stay_whole_and_stay_with_their_tokeniser():
    assert cut("岚汐谷的冷萃茶", user_words=("冷萃茶", "岚汐谷")) == "岚汐谷 的 冷萃茶"
    assert cut("今天天气", user_words=("今天天气",)) == "今天天气"
    assert cut("今天天气") == "今天 天气"


@pytest.mark.parametrize("width", [50, 70, 80, 100])
def test_a_title_is_a_sentence_and_wrapped_lines_are_joined(width):
    assert cut(f"The Light\n{textwrap.fill(PROSE, width)}") == f"The Light | {cut(PROSE)}"


def test_line_breaks_can_be_set():
    assert cut("a b\nc\n\nd", line_breaks="space") == "a b c | d"
    assert cut(textwrap.fill(PROSE, 70), line_breaks="end").count("|") == 2


@pytest.mark.parametrize(
    ("documents", "texts"),
    [
        ("file", ["a b\nc\n \n\nd", "e"]),
        ("blank-line", ["a b\nc", "d", "e"]),
        ("line", ["a b", "c", "d", "e"]),
    ],
)
def test_what_a_document_is(documents, texts):
    corpus = corpus_of(
        "\n a b\nc\n \n\nd\n", " ", "e", settings=CorpusSettings(documents=documents)
    )
    assert [corpus.document_text(i) for i in range(corpus.document_count)] == texts
    assert corpus.title(corpus.document_count - 1) == "3"


@pytest.mark.parametrize("seed", range(20))
def test_tokens_cover_any_text_whatever_the_chunks(seed, monkeypatch):
    pick = random.Random(seed).choice
    parts = [*"ab.,'’:/@1 \n\r“。é\u0301𠀀🌵-", "天气", "http://", "U.S", "  "]
    text = "".join(pick(parts) for _ in range(300))
    whole = tokenize(text, TokenSettings())
    tokens = [token for sentence in whole for token in sentence]
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(text.split())
    monkeypatch.setattr(stages, "_BYTES_PER_CHUNK", 17)
    assert tokenize(text, TokenSettings()) == whole


def test_many_types_keep_their_own_ids():
    words = [f"w{n}" for n in random.Random(0).choices(range(200_000), k=300_000)]
    corpus = corpus_of(" ".join(words))
    assert [corpus.types[i] for i in corpus.ids] == words
    assert len(corpus.types) == len(set(words))


def test_pages_hold_the_whole_document():
    text = story(1, 600)
    corpus = corpus_of("First.", text)
    pages = [page_of(corpus, 1, n) for n in range(page_of(corpus, 1, 0).pages)]
    assert len(pages) > 3
    assert " ".join(page.text for page in pages) == text


def test_counts_explain_themselves():
    corpus = corpus_of("The cat saw the cat. It ran!", "Dogs bark")
    assert_adds_up(statistics.explain_documents(corpus), 2)
    assert_adds_up(statistics.explain_sentences(corpus), 3)
    assert_adds_up(statistics.explain_tokens(corpus), 11)
    assert_adds_up(statistics.explain_types(corpus), 10)


def test_tags_are_left_out():
    assert cut("迈向/v 1/2/m ./. and/or/cc /", tagged=True) == "迈向 1/2 . and/or /"


def test_traditional_text_is_cut_as_simplified_text_is():
    assert cut("今天天氣真不錯，我們學習自然語言") == "今天 天氣 真 不錯 ， 我們 學習 自然 語言"


@pytest.mark.parametrize("width", range(19, 26))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_chinese_gives_the_unwrapped_tokens(width, line_end):
    text = "今天天气真不错，我们打算一起去公园散步然后再到图书馆学习自然语言处理的基础知识。" * 3
    wrapped = line_end.join(text[at : at + width] for at in range(0, len(text), width))
    assert cut(wrapped) == cut(text)
    corpus = corpus_of(wrapped)
    assert corpus.type_counts.all()
    assert all(wrapped[t.start] == t.text[0] for s in tokenize(wrapped, TokenSettings()) for t in s)


def test_ragged_wrapping_among_short_labels_is_joined():
    record = f".T\n{textwrap.fill(PROSE.lower(), 52)}\n{textwrap.fill(PROSE.lower(), 72)}\n"
    assert cut(record * 5).count(cut(PROSE.lower())) == 10


def test_lines_that_are_documents_stay_apart_for_a_model_too():
    text = textwrap.fill(PROSE, 70)
    corpus = corpus_of(text, settings=CorpusSettings(documents="line"))
    assert len(tokenize(text, corpus.token_settings)) == corpus.sentence_count == 3
