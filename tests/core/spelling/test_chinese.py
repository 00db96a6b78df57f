import dataclasses

import pytest

from core import registry
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.spelling.chinese.pinyin import read_line
from core.spelling.explain import explain
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up


def marks(speller, text):
    return [(one.start, one.word, one.fix) for one in speller.check(text, Progress())]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("今天天汽很好。", [(3, "汽", "气")]),
        ("🌵 OK，我们都很高心。", [(10, "心", "兴")]),
        ("我們都很高心，天氣很好。", [(5, "心", "興")]),
        ("今天天气真不错，她很高兴。", []),
    ],
)
def test_characters_that_are_wrong_in_context(speller, text, expected):
    assert marks(speller, text) == expected
    for finding in speller.check(text, Progress()):
        assert_adds_up(
            explain(speller, finding, finding.suggestions[0]), finding.suggestions[0].posterior
        )


def test_the_user_s_own_words_are_never_marked(speller):
    mine = dataclasses.replace(speller, personal=("岚汐谷", "天汽"))
    assert marks(mine, "我们明天去岚汐谷。今天天汽很好。") == []


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("jintiantianqizhenbucuo", "今天天气真不错"),
        ("Nǐ hǎo，wo3 shi4 xue2sheng。", "你好，我是学生。"),
        ("lvse de shumu AI hello 12", "绿色的树木 AI hello 12"),
        ("我在xi'an工作", "我在西安工作"),
        ("", ""),
        ("zaijian", "再见"),
        ("yidianr", "一点儿"),
        ("www.baidu.com/shi a@b.cn baidu.com", "www.baidu.com/shi a@b.cn baidu.com"),
    ],
)
def test_pinyin_to_characters(speller, typed, read):
    text, found = read_line(speller.chinese, speller.chinese_members, typed, Progress())
    assert text == read
    for one in found:
        assert typed[one.start : one.end] == one.word
        assert_adds_up(explain(None, one, one.suggestions[0]), one.suggestions[0].posterior)


@pytest.mark.parametrize(
    "settings",
    [
        NgramSettings(),
        NgramSettings("word"),
        NeuralSettings("character", epochs=4, size=16, learning_rate=0.05),
    ],
)
def test_any_model_can_teach_it_its_own_words(speller, settings, monkeypatch):
    monkeypatch.setattr("core.spelling.speller._GENERAL_EVIDENCE", 30_000)
    model = registry.train(corpus_of("我们的工事。他们的工事。" * 3000), settings, Progress())
    general, taught = (
        read_line(speller.chinese, one.chinese_members, "womendegongshi", Progress())[0]
        for one in (speller, dataclasses.replace(speller, model=model))
    )
    assert general != taught == "我们的工事"
