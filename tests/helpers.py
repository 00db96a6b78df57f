import math
import random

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
