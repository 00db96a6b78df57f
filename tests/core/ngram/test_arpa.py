import bz2
import gzip
import math
import random

import numpy as np
import pytest

from core import exchange, registry
from core.lm.perplexity import perplexity
from core.lm.protocol import END, UNKNOWN
from core.messages import UserError
from core.ngram import trie
from core.ngram.arpa import read
from core.ngram.smoothing import METHODS
from core.progress import Progress
from core.text.settings import TokenSettings
from core.text.tokenizer import corpus_of
from tests.core.ngram.common import AS_WRITTEN, corpus_from, ngrams, probability, random_sentences
from tests.helpers import assert_adds_up, capped

TOY = """A toolkit's remarks.

\\data\\
ngram 1=5
ngram  2 = 3
ngram 3=2

\\1-grams:
-1\t<UNK>
-99\t<s>\t-0.5
-0.7\tTEA\t-0.25
-6e-1 </s>
-0.8 \\\\HOT 0.1

\\2-grams:
-0.2\t<s> TEA\t-0.125
-0.01\t</s> <s>\t-1
-0.3\tTEA </s>

\\3-grams:
-0.05\t<s> TEA </s>
-15\tTEA TEA \\\\HOT

\\end\\
"""


def opened(path, data=None, tokens=AS_WRITTEN.tokens):
    if data is not None:
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return exchange.load_language_model(path, Progress(), tokens)


def by_the_format(text):
    """The ARPA format's own rule, on dictionaries."""
    rows = [line.split("\t") for line in text.splitlines() if "\t" in line]
    table = {tuple(row[1].split(" ")): (float(row[0]), float([*row, 0][2])) for row in rows}

    def log10(context, word):
        if (*context, word) in table:
            return table[*context, word][0]
        return table.get(context, (0, 0))[1] + log10(context[1:], word)

    def score(words):
        words = ["<s>", *(word if (word,) in table else "<unk>" for word in words), "</s>"]
        return [log10(tuple(words[:at]), words[at]) for at in range(1, len(words))]

    return score


@pytest.mark.parametrize("smoothing", [name for name in METHODS if not METHODS[name].against_arpa])
@pytest.mark.parametrize("order", [1, 2, 4])
def test_an_export_scores_as_the_model_does(smoothing, order, tmp_path, monkeypatch):
    monkeypatch.setattr(trie, "_NGRAMS_PER_BATCH", 100)
    monkeypatch.setattr(read, "_BYTES_PER_RUN", 500)
    sentences, test = random_sentences(1, 300, 40), random_sentences(2, 30, 45)
    model = ngrams(
        corpus_from(sentences), order=order, smoothing=smoothing, max_words=30 + order * 5
    )
    exchange.export_model(model, path := tmp_path / "m.arpa", Progress())
    assert path.read_text().startswith("\\data\\\n")
    ours = model.score_corpus(corpus_from(test), Progress()).log_probabilities
    score = by_the_format(path.read_text())
    assert np.concatenate(list(map(score, test))) * math.log(10) == pytest.approx(ours, abs=1e-5)
    again = opened(path)
    assert again.score_corpus(corpus_from(test), Progress())[0] == pytest.approx(ours, abs=1e-5)
    exchange.export_model(again, tmp_path / "again.arpa", Progress())
    lines = (sorted(p.read_text().splitlines()) for p in (path, tmp_path / "again.arpa"))
    assert next(lines) == next(lines)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"smoothing": "mle"}, "probability 0"),
        ({"smoothing": "interpolation", "weights": (0.2, 0.3, 0.5)}, "probability 0"),
        ({"smoothing": "stupid-backoff"}, "no probabilities"),
        ({"textbook": True}, "no sentence markers"),
    ],
)
def test_what_arpa_cannot_hold_is_not_written(corpus_c, settings, reason, tmp_path):
    with pytest.raises(UserError, match=reason):
        exchange.export_model(ngrams(corpus_c, **settings), tmp_path / "m.arpa", Progress())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["m.arpa.gz", "m.ARPA.bz2", "m.arpa.xz"])
@pytest.mark.parametrize("unit", ["word", "character"])
def test_a_compressed_export_keeps_how_the_model_reads(stories, name, unit, tmp_path):
    model = ngrams(stories, unit=unit, order=3)
    exchange.export_model(model, tmp_path / name, Progress())
    assert b"-grams" not in (tmp_path / name).read_bytes()[:200] or name.endswith("xz")
    again, text = opened(tmp_path / name), corpus_of("THE Owls, I saw, fly.")
    assert again.reading == model.reading
    results = (perplexity(one, text, Progress()).bits_per_character for one in (model, again))
    assert next(results) == pytest.approx(next(results))


def test_markers_in_the_text_are_escaped(tmp_path):
    corpus = corpus_of("old price <s> ten </s> now \\<s> <unk> five", settings=AS_WRITTEN)
    model = ngrams(corpus, order=2)
    notes = exchange.export_model(model, path := tmp_path / "m.arpa", Progress())
    assert len(notes) == 3
    assert "\tprice \\<s>\n" in path.read_text()
    results = (perplexity(one, corpus, Progress()) for one in (model, opened(path)))
    assert next(results).value == pytest.approx(next(results).value)


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.rstrip().encode()),
        lambda text: bz2.compress(text.encode()),
    ],
)
def test_another_toolkit_s_file_by_hand(saved, tmp_path):
    model = opened(tmp_path / "toy.lm", saved(TOY))
    for context, word, log10 in [
        ("TEA", END, -0.05),
        ("TEA", "TEA", -0.125 - 0.25 - 0.7),
        ("", UNKNOWN, -0.5 - 1),
        ("TEA TEA", "\\\\HOT", -15),  # its context is not listed
        ("\\\\HOT", "TEA", 0.1 - 0.7),
    ]:
        assert math.log10(probability(model, context, word)) == pytest.approx(log10)
        state = model.advance(model.start(), context.split())
        assert_adds_up(model.explain(state, word), 10**log10)
    assert model.ngram_counts == [4, 2, 2]


def test_an_import_reads_typed_text_as_its_words_suggest_and_can_be_saved(tmp_path):
    model = opened(tmp_path / "toy.lm", TOY, TokenSettings())
    registry.save_model(model, tmp_path / "model")
    exchange.export_model(model, tmp_path / "again.arpa", Progress())
    for one in (opened(tmp_path / "model"), opened(tmp_path / "again.arpa")):
        assert perplexity(one, corpus_of("Tea!"), Progress()).value == pytest.approx(10**0.125)
    assert model.next_words(model.start(), "t")[0].word == "TEA"


def test_chinese_in_gbk(tmp_path):
    text = TOY.replace("TEA", "绿茶很香").replace("\\\\HOT", "今天天气")
    model = opened(tmp_path / "m.arpa", text.encode("gbk"))
    assert probability(model, "", "绿茶很香") == pytest.approx(10**-0.2)


def test_without_an_unknown_word_it_does_as_kenlm(tmp_path):
    model = opened(tmp_path / "m.arpa", TOY.replace("-1\t<UNK>\n", "").replace("1=5", "1=4"))
    assert math.log10(probability(model, "", UNKNOWN)) == pytest.approx(-100.5)
    assert "no <unk>" in str(model.notes[0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "not a Wordbench model, nor an ARPA file"),
        ("ngram 3=2", "ngram 4=2", "Line 6, “ngram 4=2”: “ngram 3=COUNT” should"),
        ("ngram 3=2", "ngram 3=3", "promises 3 3-grams, but it lists 2"),
        ("ngram 3=2", "ngram 3=999999999999", "GB of memory"),
        ("TEA </s>\n\n", "TEA\n\n", "Line 18, “-0.3 TEA”: a 2-gram needs"),
        ("-0.3\tTEA", "-0.3\tTOE", "Line 18, .* not among the 1-grams"),
        ("-0.3\tTEA </s>", "-0.3\t<s> TEA", "“<s> TEA” is listed twice"),
        ("-1\t<UNK>", "-1\tTEA", "“TEA” is listed twice"),
        ("-0.7\t", "0.7\t", "Line 11, .* cannot be above 0"),
        ("-0.7\t", "-0,7\t", "Line 11, .* a number is missing"),
        ("-0.25", "nan", "Line 11, .* a number is missing"),
        ("<s>", "<b>", "marker <s> is not among"),
        ("\\end\\", "", "cut short"),
        ("\\2-grams:", "\\3-grams:", "Line 15, .* should stand here"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message, tmp_path):
    with pytest.raises(UserError, match=message):
        opened(tmp_path / "m.arpa", TOY.replace(old, new))


@pytest.mark.parametrize("packed", [bytes, gzip.compress, bz2.compress])
def test_a_cut_or_corrupted_file_loads_or_gets_a_message(packed, tmp_path):
    chance, whole, refused = random.Random(1), packed(TOY.encode()), 0
    opened(tmp_path / "m.arpa", whole)  # the kernels are compiled outside the cap
    for _ in range(200):
        at = chance.randrange(len(whole))
        rest = chance.choice([b"", whole[at + 1 :], whole[at + 9 :], whole[at:]])
        try:
            with capped():
                model = opened(tmp_path / "m.arpa", whole[:at] + chance.randbytes(1) + rest)
            assert np.isfinite(model.distribution(model.start())).all()
        except UserError:
            refused += 1
    assert refused > 100
