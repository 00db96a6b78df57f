import itertools
import math

import numpy as np
import pytest
import xlsxwriter
from gensim.models import KeyedVectors

from core.embeddings.evaluation import evaluate
from core.embeddings.judgements import read_judgements
from core.embeddings.settings import EmbeddingSettings
from core.embeddings.sweep import plan, sweep
from core.embeddings.vectors import EmbeddingModel
from core.messages import UserError
from core.progress import Progress
from core.text.tokenizer import corpus_of
from tests.helpers import assert_adds_up, vectors_of

PAIRS = (
    ("owls", "hawks", 9.5),
    ("cod", "ice", 4.0),
    ("熊猫", "竹子", 7.25),
    ("hills", "pike", 1.0),
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "set.txt").write_bytes(text.encode(encoding))
        return read_judgements(tmp_path / "set.txt", Progress())

    return read


@pytest.mark.parametrize(
    ("top", "line", "encoding"),
    [
        ("", "{0} {1}  {2}\n", "utf-8"),
        ("# A set\n# Word 1\tWord 2\tMean\n", "{0}\t{1}\t{2}\r\n", "utf-16"),
        ("Ratings of 2024,,\n,,\nWord 1,Word 2,Score\n", '"{0}","{1}",{2}\n,,\n', "utf-8-sig"),
        ("Survey results 2024\nword1 word2 score\n", "{0} {1} {2}\r", "utf-8"),
        ("词一;词二;两个词语之间的相似程度\n", "{0};{1};{comma}\n", "gb18030"),
        (",w1,w2,score\n", "7,{0},{1},{2}\n", "utf-8"),
        ("word1\tword2\tPOS\tSim\tSD\n", "{0}\t{1}\tN\t{2}\t0.4\n", "utf-8"),
        ("", "t\t{0}\t{1}\t{2}\n", "utf-8"),
        ("w1,w2,rater 1,rater 2,mean\n", "{0},{1},3,,{2}\n", "utf-8"),
        ("Word 1,Word 2,Human (mean),1,2\n", "{0},{1},{2},5,6\n", "utf-8"),
    ],
)
def test_pairs_as_people_save_them(read, top, line, encoding):
    lines = (line.format(*pair, comma=str(pair[2]).replace(".", ",")) for pair in PAIRS)
    assert read(top + "".join(lines), encoding).pairs == PAIRS


@pytest.mark.parametrize("top", [[], [("Word 1", "Word 2", "Score")]])
def test_pairs_in_a_workbook(tmp_path, top):
    with xlsxwriter.Workbook(tmp_path / "set.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([*top, *PAIRS]):
            sheet.write_row(number, 0, row)
    assert read_judgements(tmp_path / "set.xlsx", Progress()).pairs == PAIRS


@pytest.mark.parametrize("top", ["", "Analogies\n", "My very own analogies\n"])
@pytest.mark.parametrize("gap", [" ", "\t", ","])
def test_analogies_as_people_save_them(read, top, gap):
    lines = [": kin", gap.join(["man", "king", "woman", "queen"]), "", ": x y", gap.join("pqrs")]
    found = read(top + "\n".join(lines)).questions
    assert found == (("kin", ("man", "king", "woman", "queen")), ("x y", tuple("pqrs")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "neither word pairs"),
        ("Just some prose, of five words or more.", "neither word pairs"),
        ("p q 1\nr s 2\nt u high\n", "Line 3, “t u high”: two words and a score"),
        ("p,q,1,0.1\nr,s,2,0.1\nt,u,,0.7\n", "Line 3"),
        ("word1,word2,score\np,q,\nr,s,2\nt,u,3\n", "Line 2"),
        ("p q 1\nr s 2\ngreen tea u 3\n", "Line 3"),
        ("p q r s\np q r\nq r s t\n", "Line 2, “p q r”: four words"),
    ],
)
def test_a_bad_file_names_its_fault(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_scores_and_coverage_are_gensims(read, tmp_path):
    random, words = np.random.default_rng(0), [*(f"w{n}" for n in range(12)), "W3", "W4"]
    model = EmbeddingModel.imported(vectors_of(words, random.normal(size=(14, 5))), "")
    peer = KeyedVectors(5)
    peer.add_vectors(words, model.vectors.matrix)
    asked = [*words[:12], "zebra"]
    pairs = (f"{a}\t{b}\t{random.integers(5)}\n" for a, b in itertools.combinations(asked, 2))
    score = evaluate(model, read("".join(pairs)), Progress())
    _, spearman, missed = peer.evaluate_word_pairs(tmp_path / "set.txt")
    assert_adds_up(score.explain(), spearman.statistic)
    assert_adds_up(score.explain_coverage(), 1 - missed / 100)
    assert score.missing == {"zebra": 12}
    lines = (" ".join(random.choice(asked, 4, replace=False)) for _ in range(400))
    score = evaluate(model, read("\n".join([": all", *lines])), Progress())
    assert_adds_up(score.explain(), peer.evaluate_word_analogies(tmp_path / "set.txt")[0])


def test_no_coverage_gives_no_score(read, model):
    for text in ("p q 1\nr s 2", "p q r s", "owls cod 1\nowls ice 1"):
        score = evaluate(model, read(text), Progress())
        assert math.isnan(score.value) and math.isnan(score.explain().result)


@pytest.mark.parametrize(
    ("varied", "names"),
    [
        ("dim", ["10", "25", "50", "100", "200", "300"]),
        ("method", ["Skip-gram", "CBOW", "Preceding words", "GloVe", "SVD"]),
        ("size", ["12.5%", "25%", "50%", "100%"]),
    ],
)
def test_a_sweep_times_and_judges_each_run(read, stories, varied, names):
    judgements = read("owls hawks 9\ncod eels 9\nowls ice 1\ncod trees 1")
    runs = plan(varied, EmbeddingSettings(dim=10, epochs=40, subsample=0), [stories])
    outcomes = list(sweep(runs, [judgements], Progress()))
    assert [str(one.name) for one in outcomes] == names
    assert all(one.seconds > 0 and one.marks[0].value > 0.8 for one in outcomes)


def test_a_sweep_goes_on_past_a_run_that_fails(read, stories):
    runs = plan("corpus", EmbeddingSettings(epochs=1), [corpus_of("alone"), stories])
    failed, done = sweep(runs, [read("owls hawks 9\ncod ice 1")], Progress())
    assert "two different words" in str(failed.problem) and done.marks[0].coverage == 1
