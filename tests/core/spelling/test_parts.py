import math
import random

import numpy as np
import pytest
from rapidfuzz.distance import OSA, Levenshtein

from core.messages import UserError
from core.spelling.distance import align_texts, one_edit_away
from core.spelling.edits import Edits
from core.spelling.letters import piece_code
from core.spelling.lexicon import Lexicon
from core.spelling.markup import without_blocks, without_inline
from core.spelling.sounds import PHONES, Sounds, as_text
from tests.helpers import assert_adds_up


def test_edits_take_the_likeliest_cut():
    rules = [("ph", "f", 16), ("p", "f", 24), ("h", "", 24), ("e$", "$", 8)]  # eighths of a nat
    meant, typed, costs = zip(*rules, strict=True)
    codes = {
        "meant": np.uint16([*map(piece_code, meant)]),
        "typed": np.uint16([*map(piece_code, typed)]),
    }
    edits = Edits.from_rules(codes | {"costs": np.uint8(costs)})
    assert edits.log_probabilities(["fon"] * 4, ["phone", "pon", "ton", "fon"]).tolist() == [
        -3,
        -3,
        -9,
        0,
    ]
    assert edits.log_probabilities(["кот", "кот"], ["кот", "кит"]).tolist() == [0, -9]
    assert [edit[:2] for edit in edits.changes("fon", "phone")] == [("ph", "f"), ("e$", "$")]


def test_a_sound_sums_over_all_ways_to_spell_it():
    f, o = 2 * PHONES.index("F"), 2 * PHONES.index("OW") + 1
    rules = [(f, "f", 8), (f, "fo", 16), (o, "oe", 8), (o, "e", 8)]
    phones, chunks, costs = zip(*rules, strict=True)
    table = {"phones": phones, "chunks": [*map(piece_code, chunks)], "chunk_costs": np.array(costs)}
    sounds = Sounds.from_rules(table, {"faux": as_text(["F", "OW"])})
    known, unknown = sounds.log_probabilities(["foe", "foe"], ["faux", "fix"])
    assert known == pytest.approx(math.log(math.exp(-2) + math.exp(-3)))
    assert math.isnan(unknown)


def test_the_shortlist_has_the_nearest_words():
    chance = random.Random(0)
    words = sorted(
        {"".join(chance.choices("abcdefghiklmnop", k=chance.randint(4, 9))) for _ in range(9000)}
    )
    lexicon = Lexicon(words, np.full(len(words), -10.0))
    for word in chance.sample(words, 40):
        typed = chance.choice(sorted(one_edit_away(word)))
        assert OSA.distance(typed, word) == 1
        assert word in (words[row] for row in lexicon.near(typed))


@pytest.mark.parametrize(
    ("source", "target", "by_word", "distance"),
    [
        ("ABC", "BC", False, 1),
        ("INTENTION", "EXECUTION", False, 5),
        ("", "", False, 0),
        ("the cat sat.", "a cat sat down.", True, 2),
        ("今天天气好", "明天天气好", True, 1),
    ],
)
def test_edit_distance_by_hand(source, target, by_word, distance):
    assert_adds_up(align_texts(source, target, by_word).explain(), distance)


def test_the_table_and_its_path_agree_with_a_peer():
    chance = random.Random(1)
    for _ in range(60):
        a, b = ("".join(chance.choices("abc", k=chance.randint(0, 7))) for _ in range(2))
        found = align_texts(a, b, False)
        assert len(found.edits) == found.distance
        for i, j in found.path:
            assert_adds_up(found.explain_cell(i, j), Levenshtein.distance(a[:i], b[:j]))
    with pytest.raises(UserError, match="up to 500"):
        align_texts("a" * 501, "", False)


def test_hiding_markup_moves_nothing():
    chance, bits = (
        random.Random(2),
        [*"\\{}$`*_[]()<>%\n a", "\\begin{align}", "```", "\\cite", "www.", "-\n"],
    )
    for _ in range(500):
        text = "".join(chance.choices(bits, k=30))
        assert len(without_inline(without_blocks(text, chance.choice(["", ".md", ".tex"])))) == len(
            text
        )
