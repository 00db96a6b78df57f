import math
import random

import numpy as np
import pytest
from rapidfuzz.distance import OSA

from core.progress import Progress
from core.spelling.channel import ERROR_RATE, Channel, piece_code
from core.spelling.lexicon import _Index
from core.spelling.lines import check_lines
from core.spelling.speller import apply
from core.storage.arrays import save_arrays
from tests.helpers import assert_adds_up


def fixed(speller, text):
    return apply(text, speller.correct_all(text, None, Progress()))


@pytest.mark.parametrize(
    "text",
    [
        "We shouldn’t call it 'soup'.",
        "The mason mixed the mortar.",
        "Her neighbour travelled to the theatre to apologise; my neighbor traveled too.",
        "Ask Obama or Nadella about NASA's GPUs, in a café.",
        "See https://exampel.example/pth or jsmth@exampel.example on getUsrName(), /usr/lib.",
        "On the 3rd, 1,200 of us read 今天天气真不错 and Привет.",
        "THE DOG'S BONE",
        "A kind-hearted, good-natured man in a grey coat came to enquire.",
        "Lee et al. wrote of pre-war life, vis-a-vis nothin' at all; they shouldn't've.",
        "Mail jo+tagg@x.example, or see www.exampel.example/a-bcd-efg for a sen-\ntence.",
    ],
)
def test_right_text_is_left_alone(speller, text):
    assert speller.check(text, Progress()) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Wait, the kettel costs $14.50!", "Wait, the kettle costs $14.50!"),
        ("Gardn", "Garden"),
        ("gardn", "garden"),
        ("GARDN", "GARDEN"),
        ("An aple, an aple, a pearr.", "An apple, an apple, a pear."),
        ("🌵🌵 a smal pot\r\n", "🌵🌵 a small pot\r\n"),
        ("It’s true, I dont know", "It’s true, I don’t know"),
        ("we flew to america", "we flew to America"),
        ("thanks alot", "thanks a lot"),
        ("a fizzishun", "a physician"),
        ("打开 windwo 页面", "打开 window 页面"),
    ],
)
def test_corrections(speller, typed, meant):
    assert fixed(speller, typed) == meant


def test_a_term_that_the_list_lacks_is_marked_but_not_replaced(speller):
    assert len(speller.check("a triadic chord", Progress())) == 1
    assert fixed(speller, "a triadic chord") == "a triadic chord"


def test_context_decides(speller):
    assert fixed(speller, "a peice of cake") == "a piece of cake"
    assert fixed(speller, "war and peice") == "war and peace"


def test_nonsense_is_flagged_with_no_suggestion(speller):
    (correction,) = speller.correct_all("qzvxkwpjqzvxkwpjqzvx", None, Progress())
    assert correction.suggestions == []


@pytest.mark.parametrize("text", ["I recieve it", "in america", "alot of", "the fizzishun came"])
def test_explanations_give_the_posteriors(speller, text):
    (correction,) = speller.correct_all(text, None, Progress())
    assert sum(one.posterior for one in correction.candidates) == pytest.approx(1)
    for candidate in correction.suggestions:
        assert_adds_up(correction.explain(candidate), candidate.posterior)


def test_the_channel_takes_the_likeliest_cut(tmp_path):
    rules = [("ph", "f", 16), ("p", "f", 24), ("h", "", 24), ("e$", "$", 8)]  # eighths of a nat
    meant, typed, costs = zip(*rules, strict=True)
    table = {
        "meant": np.uint16([*map(piece_code, meant)]),
        "typed": np.uint16([*map(piece_code, typed)]),
    }
    save_arrays(tmp_path / "t", {}, table | {"costs": np.uint8(costs)})
    channel = Channel.load(tmp_path / "t")
    scores = channel.log_probabilities("fon", ["phone", "pon", "ton", "fon"]) - math.log(ERROR_RATE)
    assert scores == pytest.approx([-3, -3, -9.5, 0])
    assert [edit[:2] for edit in channel.edits("fon", "phone")] == [("ph", "f"), ("e$", "$")]


def test_the_index_misses_nothing_within_its_limit():
    chance = random.Random(0)
    strings = ["".join(chance.choices("abcdefg'", k=chance.randint(0, 7))) for _ in range(2000)]
    index = _Index(strings)
    for query in strings[:30]:
        near = {i for i, other in enumerate(strings) if OSA.distance(query, other) <= 2}
        assert set(index.within(query, 2)) == near


def test_the_general_models_are_normalised(speller):
    for model, _ in speller.language.members:
        for context in ([], ["of"], ["narwhal"], ["zzz"]):
            total = model.distribution(model.advance(model.start(), context)).sum()
            assert total == pytest.approx(1, rel=1e-5)


def test_lines_in_view_come_first_and_known_lines_are_not_checked(speller):
    published, known = [], {"old lnie": []}
    lines = ["old lnie", "teh first", "a secnd"]
    found = check_lines(speller, lines, range(2, 3), known, Progress(on_partial=published.append))
    assert list(published[0]) == ["a secnd"]
    assert [[one.word for one in found[line]] for line in lines] == [[], ["teh"], ["secnd"]]
