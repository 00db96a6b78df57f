import json
from pathlib import Path

import pytest

from app.cli.run import run
from tests.helpers import long_story, sentence_pairs


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def ask(line):
        code = run(line.split())
        out, err = capsys.readouterr()
        return err if code else json.loads(out) if "--json" in line else out

    return ask


def test_translator_and_translate(ask):
    Path("p.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in sentence_pairs(0, 400)), "utf-8")
    small = "--size 32 --epochs 10 --learning-rate 0.01 --dropout 0 --threads 1"
    assert ask(f"translator p.tsv -o m --source 2 {small} --json")["epochs"] == 10
    Path("in.txt").write_bytes("红狐\r\n\r\n藍貓\r\n".encode("utf-8-sig"))
    assert ask("translate m in.txt") == "red fox\n\nblue cat\n"
    Path("right.txt").write_text("red fox\n\nblue cat")
    assert ask("translate m in.txt --reference right.txt --json")["chrf"] == 100
    Path("in.txt").write_text("红象", "utf-8")
    assert ask("translate m in.txt --json")[0]["unknown"] == ["象"]
    assert "Step 2" in ask("translate m in.txt --explain")
    assert "in.txt has 1 lines and right.txt has 3" in ask("translator in.txt right.txt -o n")
    assert "also an input" in ask("translator p.tsv -o p.tsv")
    assert "holds a translator" in ask("suggest m red")


def test_compare(ask, speller):
    Path("train.txt").write_text(long_story(1, 100))
    Path("test.txt").write_text(long_story(2, 30))
    ask("ngram train.txt -o whole")
    ask("ngram train.txt -o tiny.arpa --max-words 1")
    whole, tiny = ask("compare whole tiny.arpa --text test.txt --trials 40 --json")
    assert whole["perplexity_comparable"] and not tiny["perplexity_comparable"]
    assert tiny["from_best"]["bits_per_character"][0] > 0
    assert whole["training_seconds"] > 0 and tiny["training_seconds"] is None
    assert ask("compare whole --text test.txt --trials 10").splitlines()[1].startswith("Bits per")
    assert "new to them" in ask("compare whole --text train.txt")
