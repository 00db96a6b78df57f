import numpy as np
import pytest

from core import registry
from core.embeddings.settings import EmbeddingSettings
from core.progress import Progress
from core.text.load import load_corpus
from core.text.settings import CorpusSettings
from tests.app.cli.test_commands import wordbench  # noqa: F401

# ruff: noqa: F811

ROYAL = "man 1 0 0\nwoman 0 1 0\nking 1 0 1\nqueen 0 1 1\npear -1 -1 -1\n"


@pytest.fixture
def royal(tmp_path):
    (tmp_path / "royal").write_text(ROYAL)
    return "royal"


def test_the_command_and_the_window_train_the_same_vectors(wordbench, story_folder, tmp_path):
    flags = "--method", "cbow", "--objective", "hierarchical", "--epochs", 2, "--threads", 1
    wordbench("embed", story_folder, "-o", "v.wbm", *flags)
    corpus = load_corpus([str(story_folder)], CorpusSettings(), Progress())
    settings = EmbeddingSettings(method="cbow", objective="hierarchical", epochs=2, threads=1)
    saved = registry.load_model(tmp_path / "v.wbm")
    assert np.array_equal(
        saved.vectors.matrix, registry.train(corpus, settings, Progress()).vectors.matrix
    )
    assert "forks" in wordbench("export", "v.wbm", "--contexts", "-o", "c.bin", status=1)


def test_questions(wordbench, royal):
    assert wordbench("similarity", royal, "man", "King", "--json") == {
        "similarity": pytest.approx(0.5**0.5)
    }
    assert wordbench("analogy", royal, "man", "king", "woman", "--json")[0]["word"] == "queen"
    assert wordbench("odd-one-out", royal, "man", "pear", "king").startswith("pear")
    assert "One-hot\t5\t0" in wordbench("neighbours", royal, "man", "--explain")
    assert "three or more" in wordbench("odd-one-out", royal, "man", "king", "man", status=1)
    for flags in ([], ["--tsne"]):
        places = wordbench("map", royal, "--top", 4, *flags, "--json")
        assert [one["word"] for one in places] == ["man", "woman", "king", "queen"]
        assert sum(one["x"] for one in places) == pytest.approx(0, abs=1e-3)


def test_evaluate_and_sweep(wordbench, royal, story_folder, tmp_path):
    (tmp_path / "a.txt").write_text("man king woman queen\nman king boy prince")
    (tmp_path / "p.txt").write_text("owls hawks 9\nowls ice 1")
    assert wordbench("evaluate", royal, "a.txt", "p.txt", "--json") == [
        {"file": "a.txt", "measure": "accuracy", "score": 1, "covered": 1, "total": 2},
        {"file": "p.txt", "measure": "spearman", "score": None, "covered": 0, "total": 2},
    ]
    flags = "--vary", "corpus", "--judge", "p.txt", "--method", "svd", "--json"
    runs = wordbench("sweep", story_folder, "c.txt", *flags)
    assert [(run["run"], run["coverage"]) for run in runs] == [(story_folder.name, 1), ("c.txt", 0)]


def test_export_never_replaces_its_input(wordbench, royal, tmp_path):
    wordbench("export", royal, "-o", "v.bin")
    wordbench("export", "v.bin", "-o", "v.glove.txt")
    assert (tmp_path / "v.glove.txt").read_text() == ROYAL
    assert "also an input" in wordbench("export", "v.bin", "-o", "v.bin", status=1)
    (tmp_path / "t.metadata.tsv").write_text("text\nowls hunt mice\n")
    assert "also an input" in wordbench("embed", "t.metadata.tsv", "-o", "t.tsv", status=1)
