import math
import random

import numpy as np
import pytest

from core.embeddings import cooccurrence, glove
from core.embeddings.matrix import POWER, X_MAX, Corner
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.train import train
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up


def random_sentences(seed, words=12, count=60):
    pick = random.Random(seed)
    names, weights = [f"w{n}" for n in range(words)], [1 / (n + 1) for n in range(words)]
    return [pick.choices(names, weights, k=pick.randint(1, 9)) for _ in range(count)]


def counted(sentences, index, window, weight):
    matrix = np.zeros((len(index),) * 2)
    for sentence in sentences:
        rows = [index[word] for word in sentence if word in index]
        for i, j in np.ndindex(len(rows), len(rows)):
            if 0 < abs(i - j) <= window:
                matrix[rows[i], rows[j]] += weight(abs(i - j))
    return matrix


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("method", "fade"), [("svd", 0), ("glove", 0.5)])
def test_counts_equal_a_plain_loop(seed, method, fade, monkeypatch):
    monkeypatch.setattr(cooccurrence, "_PAIRS_PER_BATCH", 100)
    monkeypatch.setattr("core.text.spool._TOKENS_AT_ONCE", 7)
    sentences = random_sentences(seed)
    settings = EmbeddingSettings(method=method, window=seed + 1, min_count=10, epochs=1)
    model = train(corpus_of("\n".join(map(" ".join, sentences))), settings, Progress())
    want = counted(
        sentences,
        model.vectors.vocabulary.index,
        seed + 1,
        lambda d: d**-fade,
    )
    assert model.tables["counts"] == pytest.approx(want)


def test_textbook_svd_by_hand():
    """The matrix is [[0, 2, 1], [2, 0, 0], [1, 0, 0]], whose singular values are √5, √5 and 0."""
    settings = EmbeddingSettings(method="svd", textbook=True, dim=3)
    model = train(corpus_of("b a c\nb a"), settings, Progress())
    order = [model.find(word) for word in "abc"]
    assert model.tables["counts"][np.ix_(order, order)].tolist() == [
        [0, 2, 1],
        [2, 0, 0],
        [1, 0, 0],
    ]
    assert model.tables["singular_values"] == pytest.approx([5**0.5, 5**0.5, 0], abs=1e-5)
    u = model.vectors.matrix
    assert np.abs(u[order, 0]) == pytest.approx([0.5**0.5, 0.4**0.5, 0.1**0.5], abs=1e-5)
    assert u.T @ u == pytest.approx(np.eye(3), abs=1e-5)
    assert Corner(model, "error", 2).values == pytest.approx(0, abs=1e-5)
    assert Corner(model, "error", 1).explain_rank().result == pytest.approx(0.5)


@pytest.mark.parametrize("cells", ["counts", "ppmi"])
def test_a_large_matrix_has_numpys_singular_values(cells):
    sentences = random_sentences(1, words=150, count=2000)
    settings = EmbeddingSettings(method="svd", cells=cells, dim=6, window=2, min_count=1)
    model = train(corpus_of("\n".join(map(" ".join, sentences))), settings, Progress())
    matrix = counted(sentences, model.vectors.vocabulary.index, 2, lambda _: 1)
    if cells == "ppmi":
        chance = np.outer(matrix.sum(axis=1), matrix.sum(axis=0)) / matrix.sum()
        matrix = np.log(np.maximum(matrix / chance, 1))
    u, values, vt = np.linalg.svd(matrix)
    assert model.tables["singular_values"] == pytest.approx(values[:6], rel=1e-3)
    assert np.abs(model.vectors.matrix[:, 0]) == pytest.approx(
        np.abs(u[:, 0]) * values[0] ** 0.5, abs=1e-3
    )
    assert Corner(model, "cells", 6).values == pytest.approx(matrix, abs=1e-5)
    assert Corner(model, "rebuilt", 3).values == pytest.approx(
        u[:, :3] * values[:3] @ vt[:3], abs=0.05
    )


@pytest.mark.parametrize("count", [0.1, 0.5, 3, 400])
def test_on_average_glove_gives_each_cell_the_papers_weight(count):
    cells = np.tile(np.int32([3, 1, np.float32(count).view(np.int32)]), (100_000, 1))
    rows, logs, weights = glove._visits(cells, 10, 1)
    assert weights.sum() / len(cells) == pytest.approx(min(count / X_MAX, 1) ** POWER, rel=0.04)
    assert logs == pytest.approx(math.log(count))
    assert set(map(tuple, rows.tolist())) == {(3, 11), (1, 13)}


def test_glove_fits_the_logarithms_of_the_counts(trained):
    model = trained(method="glove", epochs=200)
    heavy = model.tables["counts"] > X_MAX
    assert np.abs(Corner(model, "error", 20).values[heavy]).mean() < 0.1


@pytest.mark.parametrize(
    "changes", [{"method": "glove"}, {"method": "svd"}, {"method": "svd", "textbook": True}]
)
def test_every_cell_explains_itself(trained, changes):
    model = trained(**changes)
    for view in Corner.views(model):
        corner = Corner(model, view, 5)
        for cell in [(0, 0), (0, 1), (3, 9), corner.strongest("owls")]:
            assert_adds_up(corner.explain(*cell), corner.values[cell], near=1e-4)
