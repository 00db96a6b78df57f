import json
import math

import pytest

from app.cli.run import run
from tests.helpers import CORPUS_C, story


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_text(CORPUS_C)
    (tmp_path / "story.txt").write_text(story(1, 300))

    def ask(line, *more):
        code = run([*line.split(), *more, "--json"])
        out, ask.warnings = capsys.readouterr()
        return None if code else json.loads(out, parse_constant=pytest.fail)

    return ask


def test_a_calculation_from_course_notes(ask):
    ask("ngram c.txt -o m --order 2 --smoothing add-one --textbook")
    assert ask("suggest m owls")[0] == {"word": "hunt", "probability": pytest.approx(3 / 8)}
    (first, *_) = ask("score m c.txt")
    assert first["perplexity"] == pytest.approx((2 / 9 * 3 / 8 * 2 / 8) ** (-1 / 3))
    assert (first["tokens"], first["text"]) == (3, "owls hunt mice")


def test_an_infinite_perplexity_is_valid_json(ask):
    ask("ngram c.txt -o m --smoothing mle")
    result = ask("perplexity m story.txt --explain")
    assert (result["perplexity"], result["impossible"][:3]) == (math.inf, "<s>")
    assert "is infinite" in ask.warnings


def test_k_is_tuned_or_given(ask):
    tuned = ask("ngram story.txt -o m --smoothing add-k")
    assert 0 < tuned["k"] < 0.1
    assert "held-out tokens of INPUT" in ask.warnings
    assert tuned["ngrams"] == ask("ngram story.txt -o m")["ngrams"]
    assert ask("ngram story.txt -o m --smoothing add-k --valid c.txt")["k"] > 1
    assert ask("ngram story.txt -o m --k 0.25")["k"] == 0.25
    assert "k" not in ask("ngram story.txt -o m --k 0.25 --smoothing katz")
    assert "no effect" in ask.warnings


def test_counts_are_smoothed_again_and_converted(ask):
    ask("ngram c.txt -o m")
    assert ask("smooth m -o n --order 2 --weights 0.3,0.7")["weights"] == [0, 0.3, 0.7]
    assert ask("suggest n hunt")[0]["probability"] == pytest.approx(0.3 / 6 + 0.7 / 2)
    assert ask("smooth m -o n --order 4") is None
    ask("convert m -o m.arpa.gz")
    ask("convert m.arpa.gz -o back")
    values = [
        ask(f"perplexity {name} story.txt")["perplexity"] for name in ("m", "m.arpa.gz", "back")
    ]
    assert values == pytest.approx([values[0]] * 3)
    assert ask("smooth back -o n") is None
    assert "no counts" in ask.warnings
    assert ask("convert m -o m") is None


@pytest.mark.parametrize("name", ["mle", "stupid-backoff"])
def test_an_inexact_arpa_file_is_not_written(ask, name, tmp_path):
    assert ask(f"ngram c.txt -o m.arpa --smoothing {name}") is None
    assert "Nothing was written" in ask.warnings
    assert not (tmp_path / "m.arpa").exists()


def test_generation_and_the_comparison_of_methods(ask):
    ask("ngram story.txt -o m")
    (written,) = ask("generate m --sentences 1 --top-k 1 --start", "The owls")
    assert written["text"].startswith("The owls fly over tall ")
    assert ask("generate m --seed 2") == ask("generate m --seed 2") != ask("generate m --seed 3")
    found = {(row["smoothing"], row["order"]): row for row in ask("methods story.txt --test c.txt")}
    assert (len(found), found["mle", 2]["perplexity"], found["katz", 2]["tokens"]) == (
        48,
        math.inf,
        12,
    )
