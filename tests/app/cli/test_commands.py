import argparse
import json
import math
import subprocess
import sys

import pytest
import scipy.sparse

from app.cli.output import print_record
from app.cli.run import COMMANDS, run
from tests.helpers import BIRDS, CORPUS_C


@pytest.fixture
def wordbench(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_text(CORPUS_C)

    def call(*arguments, status=0):
        try:
            code = run([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        assert code == status, err
        if status:
            assert (out, err.count("\n")) == ("", 1)
            return err
        return json.loads(out) if "--json" in arguments else out

    return call


def test_corpus_and_tokenize(wordbench, tmp_path):
    (tmp_path / "empty.txt").touch()
    assert wordbench("corpus", "c.txt", "empty.txt", "--documents", "line", "--json") == {
        "documents": 3,
        "sentences": 3,
        "tokens": 9,
        "types": 6,
        "skipped": [{"path": str(tmp_path / "empty.txt"), "reason": "It is empty."}],
        "duplicates": 0,
    }
    (tmp_path / "zh.txt").write_bytes("今天天气真不错。我们去公园，好吗？".encode("gb18030"))
    assert wordbench("tokenize", "zh.txt").splitlines()[0] == "今天 天气 真 不错 。"


def test_ngram_perplexity_and_suggest(wordbench, tmp_path):
    wordbench("ngram", "c.txt", "-o", "m", "--order", 2, "--smoothing", "add-one", "--threads", 1)
    assert wordbench("suggest", "m", "Owls", "--top", 1, "--json") == [
        {"word": "hunt", "probability": pytest.approx(0.3)}
    ]
    assert "(2 + 1) / (2 + 8) = 0.3" in wordbench("suggest", "m", "owls", "--explain")
    assert wordbench("suggest", "m", "owls h", "--complete") == "hunt\t0.3\n"
    (tmp_path / "t.txt").write_text("owls hunt frogs")
    result = wordbench("perplexity", "m", "t.txt", "--json", "--explain")
    assert (result["tokens"], result["oov"]) == (4, 1)
    assert result["perplexity"] == pytest.approx((3 / 11 * 3 / 10 * 1 / 10 * 1 / 8) ** -0.25)
    assert result["explanation"]["result"] == result["perplexity"]


def test_a_model_reads_new_text_as_it_read_its_own(wordbench, tmp_path):
    (tmp_path / "t.txt").write_text("A. b,c <unk>\n")
    wordbench("ngram", "t.txt", "--pretokenized", "-o", "m")
    result = wordbench("perplexity", "m", "t.txt", "--json")
    assert (result["tokens"], result["oov"]) == (4, 0)


def test_neural(wordbench, story_folder):
    options = "--arch", "lstm", "--epochs", 8, "--size", 16, "--learning-rate", 0.03, "--json"
    trained = wordbench("neural", story_folder, "-o", "m", *options)
    assert trained["validation_perplexity"] < 4
    assert wordbench("suggest", "m", "The owls", "--json")[0]["word"] == "fly"


def test_pinyin_and_distance(wordbench, speller, tmp_path):
    (tmp_path / "p.txt").write_text("jintiantianqizhenbucuo\n\nni hao!")
    assert wordbench("pinyin", "p.txt") == "今天天气真不错\n\n你好!\n"
    assert wordbench("distance", "INTENTION", "EXECUTION", "--json") == {"distance": 5}
    assert "C\t3\t2\t1*" in wordbench("distance", "ABC", "BC", "--explain")


def test_spell_takes_dictionaries_markup_and_chinese(wordbench, speller, tmp_path):
    (tmp_path / "t.tex").write_text("A glorpt \\cite{smth}. % commnt\n今天天汽很好。", "gb18030")
    (tmp_path / "w.txt").write_text("glorpt")
    (finding,) = wordbench("spell", "t.tex", "--dictionary", "w.txt", "--json")
    assert (finding["word"], finding["suggestions"][0], finding["kind"]) == (
        "汽",
        "气",
        "character",
    )


def test_spell(wordbench, speller, tmp_path):
    (tmp_path / "t.txt").write_bytes("🌵 a smal pot\r\nfine\r\n".encode())
    (finding,) = wordbench("spell", "t.txt", "--json")
    assert (finding["start"], finding["end"], finding["word"]) == (4, 8, "smal")
    assert finding["suggestions"][0] == "small"
    wordbench("ngram", "c.txt", "-o", "m")
    assert wordbench("spell", "t.txt", "--fix", "--model", "m") == "🌵 a small pot\r\nfine\r\n"


def test_tfidf_and_search(wordbench, tmp_path):
    wordbench("tfidf", "c.txt", "--documents", "line", "-o", "w.npz")
    assert scipy.sparse.load_npz("w.npz").shape == (3, 6)
    (tmp_path / "q.txt").write_text("voles\nzebra\nchase mice\n")
    lines = wordbench("search", "c.txt", "--documents", "line", "--queries", "q.txt").splitlines()
    assert [" ".join(line.split()[:4]) for line in lines] == ["1 Q0 2 1", "3 Q0 3 1", "3 Q0 1 2"]


@pytest.mark.parametrize("name", ["v.wbm", "v.txt", "v.bin"])
def test_embed_and_neighbours(wordbench, story_folder, name):
    wordbench("embed", story_folder, "-o", name, "--method", "skipgram", "--dim", 16)
    found = wordbench("neighbours", name, "Owls", "--top", 3, "--json")
    assert {row["word"] for row in found} == set(BIRDS[1:])
    assert 1 >= found[0]["similarity"] >= found[2]["similarity"]


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("corpus gone.txt", 1, "no file or folder called gone.txt"),
        ("ngram c.txt -o m --order 9", 1, "Order must be from 1 to 6"),
        ("ngram c.txt -o nowhere/m", 1, "nowhere does not exist"),
        ("ngram c.txt -o m --smoothing magic", 2, "invalid choice"),
        ("embed c.txt -o c.txt", 1, "also an input"),
        ("ngram . -o c.txt", 1, "also an input"),
        ("corpus sample:french", 1, "sample:english, sample:chinese"),
        ("keywords c.txt --group a=b", 1, "No document has a=b"),
        ("perplexity c.txt c.txt", 1, "not a Wordbench model"),
        ("suggest gone a", 1, "gone: No such file"),
        ("suggest m a --top 0", 2, "whole number above 0"),
        ("neighbours c.txt owls", 1, "not in the format of word2vec"),
    ],
)
def test_a_failure_is_one_line_and_harms_nothing(wordbench, tmp_path, line, status, words):
    assert words in wordbench(*line.split(), status=status)
    assert [path.read_text() for path in tmp_path.iterdir()] == [CORPUS_C]


@pytest.mark.parametrize("name", [command.name for command in COMMANDS])
def test_every_command_has_help(wordbench, name):
    assert "--json" in wordbench(name, "--help")


def test_it_runs_as_a_program_and_prints_utf8_anywhere(tmp_path, monkeypatch):
    (tmp_path / "t.txt").write_text("café", "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-m", "app", "tokenize", tmp_path / "t.txt"]
    assert subprocess.check_output(command).decode().strip() == "café"


def test_exploring(wordbench, tmp_path):
    (tmp_path / "t.csv").write_text(
        "kind;text\nowl;Owls hunt mice\nowl;Owls hunt voles\ncat;Cats chase mice\n"
    )
    assert wordbench("frequencies", "t.csv", "--top", 1, "--json") == [{"word": "Owls", "count": 2}]
    lines = wordbench("concordance", "t.csv", "--query", "mic*", "--sort", "left", "--json")
    assert [line["left"] for line in lines] == ["Cats chase", "Owls hunt"]
    assert wordbench("collocations", "t.csv", "--json")[0]["word"] == "Owls hunt"
    assert wordbench("keywords", "t.csv", "--group", "kind=cat", "--json")[0]["word"] in (
        "Cats",
        "chase",
    )
    assert (
        wordbench("frequencies", "t.csv", "--text-column", "KIND", "-o", "f.csv", "--json")["rows"]
        == 2
    )
    assert (tmp_path / "f.csv").read_text("utf-8-sig") == "word,count\nowl,2\ncat,1\n"


def test_user_words_travel_with_the_model(wordbench, tmp_path):
    (tmp_path / "zh.txt").write_text("岚汐谷的冷萃茶很香。", "utf-8")
    (tmp_path / "w.txt").write_text("岚汐谷\n冷萃茶", "utf-8")
    wordbench("ngram", "zh.txt", "--user-words", "w.txt", "--unit", "word", "-o", "m")
    assert wordbench("perplexity", "m", "zh.txt", "--json")["oov"] == 0
    assert wordbench("suggest", "m", "岚汐谷的", "--json")[0]["word"] == "冷萃茶"


def test_perplexity_says_when_the_text_was_trained_on(tmp_path, capsys):
    text, model = str(tmp_path / "c.txt"), str(tmp_path / "m")
    (tmp_path / "c.txt").write_text(CORPUS_C)
    assert run(["ngram", text, "-o", model]) == run(["perplexity", model, text]) == 0
    assert "100% of the scored text is also in the model's training text" in capsys.readouterr().err


def test_json_has_no_word_that_parsers_refuse(capsys):
    print_record(argparse.Namespace(json=True), {"a": math.nan, "b": -math.inf, "c": "NaN"})
    assert capsys.readouterr().out == '{"a": null, "b": -1e999, "c": "NaN"}\n'
