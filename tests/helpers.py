import contextlib
import math
import random
import time
import tracemalloc

import numpy as np
import pytest

from core.embeddings.vectors import WordVectors
from core.text.vocabulary import Vocabulary

CORPUS_C = "owls hunt mice\nowls hunt voles\ncats chase mice"
BIRDS = ["owls", "hawks", "crows", "gulls"]
FISH = ["cod", "eels", "pike", "trout"]


def story(seed, sentences=40):
    """Text with two clear classes of word, which any model should learn."""
    pick = random.Random(seed).choice
    shapes = [
        lambda: f"The {pick(BIRDS)} fly over tall {pick(['trees', 'towers', 'hills'])}.",
        lambda: f"Some {pick(FISH)} swim under cold {pick(['water', 'ice', 'waves'])}.",
        lambda: f"In Norway, I saw {pick(BIRDS)} build nests.",
    ]
    return " ".join(pick(shapes)() for _ in range(sentences))


def long_story(seed, sentences):
    """Its sentences have so many odd words that no passage of them recurs."""
    pick, odd = (
        random.Random(seed).choice,
        ["now", "then", "here", "there", "often", "never", "soon", "too", "well", "so"],
    )
    lines = (line.rstrip(".").split() for line in story(seed, sentences).split(". "))
    return " ".join(
        " ".join([*line[:3], pick(odd), pick(odd), *line[3:], pick(odd)]) + "." for line in lines
    )


def vectors_of(words, matrix):
    return WordVectors(Vocabulary(words, np.zeros(len(words), np.int64), words), np.float32(matrix))


def assert_adds_up(explanation, score, near=1e-300):
    """Each step's arithmetic gives its value, and the last step gives the score."""
    for step in explanation.steps:
        if step.working:
            python = step.working.translate(str.maketrans("−×", "-*", ",")).replace("^", "**")
            value = eval(python, {"ln": math.log, "exp": math.exp, "sqrt": math.sqrt})
            assert value == pytest.approx(step.value, rel=2e-4, abs=near), step
    assert explanation.steps[-1].value == pytest.approx(score, rel=1e-4)
    assert explanation.result == pytest.approx(score, rel=1e-4)


COLOURS = {"red": "红", "blue": "蓝", "white": "白", "black": "黑"}
ANIMALS = {"fox": "狐", "cat": "猫", "dog": "狗", "horse": "马", "bird": "鸟"}


def sentence_pairs(seed, count):
    """Lists of one to three coloured animals, in English and Chinese."""
    pick = random.Random(seed)
    pairs = []
    for _ in range(count):
        some = [
            (pick.choice([*COLOURS]), pick.choice([*ANIMALS])) for _ in range(pick.randint(1, 3))
        ]
        chinese = "和".join(COLOURS[colour] + ANIMALS[animal] for colour, animal in some)
        pairs.append((" and ".join(map(" ".join, some)), chinese))
    return pairs


def damaged_copies(whole, count):
    """Cut short, or with a byte changed, lost or added. Half are hit near the start."""
    chance = random.Random(0)
    for _ in range(count):
        at = chance.randrange(chance.choice([len(whole), min(len(whole), 1500)]))
        byte = chance.choice([chance.randbytes(1), b"9", bytes([whole[at] ^ 1])])
        yield whole[:at] + chance.choice(
            [
                b"",
                byte + whole[at + 1 :],
                byte + whole[at + 1 :],
                whole[at + 1 :],
                byte + whole[at:],
            ]
        )


@contextlib.contextmanager
def capped(megabytes=100, seconds=20):
    """Against a file that claims a huge size, or makes its reader loop. It measures no speed."""
    began = time.process_time()
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
        assert time.process_time() - began < seconds
    finally:
        tracemalloc.stop()
