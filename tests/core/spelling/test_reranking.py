import dataclasses
import math
import random

import pytest

from core.messages import UserError
from core.pretrained.opening import open_pretrained
from core.pretrained.settings import Source
from core.progress import Progress
from core.spelling.explain import explain
from core.spelling.findings import apply
from core.spelling.reranker import reranker_of, sentences_of
from tests.helpers import assert_adds_up


@pytest.fixture(scope="module")
def biased(biased_folder):
    return open_pretrained(Source(str(biased_folder)))


@pytest.fixture
def reranking(speller, biased):
    return dataclasses.replace(speller, reranker=reranker_of([biased]))


def fixes(speller, text):
    return [(text[one.start : one.end], one.fix) for one in speller.proofread(text, Progress())]


def test_the_masked_model_changes_the_first_suggestion(speller, reranking):
    text = "🌵 It is *a* peice of cake."
    assert (fixes(speller, text), fixes(reranking, text)) == (
        [("peice", "piece")],
        [("peice", "price")],
    )
    (finding,) = reranking.proofread(text, Progress())
    price, piece = (
        next(c for c in finding.candidates if c.words == (w,)) for w in ("price", "piece")
    )
    assert price.log_masked - piece.log_masked == pytest.approx(30)
    odds = price.log_channel - piece.log_channel + 30 * finding.powers.masked
    odds += finding.powers.context * (price.log_context - piece.log_context)
    assert math.log(price.posterior / piece.posterior) == pytest.approx(odds, rel=1e-4)
    assert_adds_up(explain(reranking, finding, piece), piece.posterior)


def test_it_questions_a_chinese_pronoun_in_the_writers_script(speller, reranking):
    text = "今天他很高興。"
    assert (fixes(speller, text), fixes(reranking, text)) == ([], [("他", "她")])
    (finding,) = reranking.proofread(text, Progress())
    assert finding.traditional
    assert_adds_up(
        explain(reranking, finding, finding.suggestions[0]), finding.candidates[0].posterior
    )
    assert fixes(dataclasses.replace(reranking, personal=("他很",)), text) == []


def test_other_marks_stay_and_markup_is_still_skipped(reranking):
    text = "It is a apple in the the `gardn` now.\r\n\r\nRecieve\r\n\r\nI think their is a kettle."
    fixed = apply(text, (one.moved(0, safe=True) for one in reranking.proofread(text, Progress())))
    assert (
        fixed
        == "It is an apple in the `gardn` now.\r\n\r\nReceive\r\n\r\nI think there is a kettle."
    )


def test_an_edit_costs_only_its_sentence_and_a_check_costs_nothing(reranking, biased, monkeypatch):
    first, asked, gaps = "We all saw a peice of cake there. ", [], biased.gaps
    monkeypatch.setattr(biased, "gaps", lambda places, p: asked.extend(places) or gaps(places, p))
    text = f"{first}\n\nA smal cat."
    assert reranking.rerank(text, Progress(), span=(0, 5))
    assert not reranking.rerank(text, Progress(), span=(0, 5))
    found = reranking.check(f"{first}The kettel is smal.", Progress())
    assert [bool(one.reranker) for one in found] == [True, False, False]
    asked.clear()
    reranking.rerank(f"{first}The kettel is smal.", Progress())
    assert asked == [["The ", " is small."], ["The kettle is ", "."]]


def test_sentences_cover_any_paragraph():
    pick = random.Random(0).choice
    for size in (1, 30, 300, 1500):
        text = "".join(
            pick(["word. The", " Mr. X", "好。", "，", "x" * 70, "\n"]) for _ in range(size)
        )
        parts = sentences_of(text)
        assert all(text.startswith(part, at) and len(part) < 500 for at, part in parts)
        assert "".join("".join(part for _, part in parts).split()) == "".join(text.split())


def test_a_causal_model_cannot_rerank(causal_folder):
    with pytest.raises(UserError, match="cannot rerank"):
        reranker_of([open_pretrained(Source(str(causal_folder)))])
