import math

import pytest
import scipy.sparse

from tests.app.cli.test_commands import wordbench  # noqa: F401

# ruff: noqa: F811

C = "c.txt", "--documents", "line"


def test_a_set_of_words_in_a_dictionarys_order(wordbench, tmp_path):
    (tmp_path / "t.txt").write_text("今天 真 不错", "utf-8")
    (tmp_path / "d.txt").write_text("今天\r\n天气\r\n真\r\n不错\r\n", "utf-8-sig")
    line = "tfidf", "t.txt", "--weighting", "set", "--dictionary", "d.txt"
    assert wordbench(*line, "-o", "m.npz", "--json")["sparsity"] == 0.25
    assert scipy.sparse.load_npz("m.npz").toarray().tolist() == [[1, 0, 1, 1]]
    assert "also an input" in wordbench(*line, "-o", "d.txt", status=1)


def test_textbook_keywords_are_listed_explained_and_exported(wordbench, tmp_path):
    found = wordbench("terms", *C, "--textbook", "--top", 1, "--explain", "--json")
    assert (found[1]["document"], found[1]["term"]) == (2, "voles")
    assert found[1]["weight"] == pytest.approx(math.log(3 / 2))
    assert found[1]["explanation"]["steps"][2]["working"] == "ln(3 / (1 + 1))"
    assert wordbench("terms", *C, "-o", "k.csv", "--json")["rows"] == 9
    assert "2,c.txt (2),1,voles,1,1," in (tmp_path / "k.csv").read_text("utf-8-sig")


def test_similar_documents(wordbench):
    found = wordbench("similar", *C, "--to", 1, "--weighting", "set", "--json")
    assert [(row["document"], row["terms"]) for row in found] == [
        (2, ["owls", "hunt"]),
        (3, ["mice"]),
    ]
    assert [row["similarity"] for row in found] == pytest.approx([2 / 3, 1 / 3])
    assert "from 1 to 3" in wordbench("similar", *C, "--to", 4, status=1)


@pytest.mark.parametrize("name", ["tfidf", "bm25", "best", "bag"])
def test_a_query_scores_the_same_alone_and_in_a_batch(wordbench, tmp_path, name):
    (tmp_path / "one.txt").write_text("chase\fmice")
    (tmp_path / "all.txt").write_text("voles\r\n\r\nzebra\r\nchase\fmice\r\n")
    alone, batch = (
        wordbench("search", *C, "--queries", file, "--weighting", name, "--explain", "--json")
        for file in ("one.txt", "all.txt")
    )
    assert [row | {"query": 3} for row in alone] == [row for row in batch if row["query"] == 3]
    assert (batch[0]["document"], alone[0]["document"]) == (2, 3)
    if name == "bm25":
        assert batch[0]["score"] == pytest.approx(math.log(1 + 2.5 / 1.5) / 2.5)


def test_bad_input_is_named(wordbench, tmp_path):
    (tmp_path / "blank.txt").write_text("\n \n")
    assert "no queries" in wordbench("search", *C, "--queries", "blank.txt", status=1)
    assert "no words" in wordbench("terms", *C, "--dictionary", "blank.txt", status=1)
    assert "Widen" in wordbench("terms", *C, "--min-df", 9, status=1)
    assert "invalid choice" in wordbench(
        "tfidf", *C, "-o", "m.npz", "--weighting", "best", status=2
    )
