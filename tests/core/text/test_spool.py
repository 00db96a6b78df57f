import gzip
import textwrap

import numpy as np
import pytest

from core.messages import UserError
from core.progress import Progress
from core.text.load import ReadOptions, load_corpus
from core.text.parts import load_parts
from core.text.reading import Reading
from core.text.settings import WORDS_ONLY, CorpusSettings
from core.text.spool import BREAK, Spool
from tests.helpers import story

TEXT = "\n\n".join(textwrap.fill(story(seed, 8), 70) for seed in range(40))
TEXT += "\n\n我们今天下午去公园散步，天气真不错。晚上回家以后，大家一起吃饭、喝茶、看电视。\n" * 9


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr("core.text.parts._PART", 1500)
    monkeypatch.setattr("core.text.spool._IN_MEMORY", 1000)


def spool(path, **options):
    parts = load_parts([str(path)], CorpusSettings(), ReadOptions(**options), Progress())
    return Spool(parts, WORDS_ONLY, Progress())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(
    ("name", "line_end"), [("t.txt", "\r\n"), ("t.txt.gz", "\n"), ("t.md", "\n")]
)
def test_reading_in_parts_gives_the_whole_corpus(tmp_path, encoding, name, line_end):
    data = TEXT.replace("\n", line_end).encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    (tmp_path / "z.txt").write_text("Owls in a second file.")
    corpus = load_corpus([str(tmp_path)], CorpusSettings(), Progress())
    whole = Reading(corpus.token_settings, WORDS_ONLY).read(corpus, Progress())
    with spool(tmp_path) as text:
        vocabulary = text.vocabulary(1)
        assert text.fingerprint == corpus.fingerprint
        assert (vocabulary.words, vocabulary.usual) == (
            whole.vocabulary.words,
            whole.vocabulary.usual,
        )
        assert np.array_equal(vocabulary.counts, whole.vocabulary.counts)
        ids = text.read_all(len(vocabulary), Progress())
        assert np.array_equal(ids, np.insert(whole.ids, whole.sentence_offsets, BREAK))


def test_runs_from_apart_share_no_sentence(tmp_path):
    (tmp_path / "t.txt").write_text("a a a a b b b c c d")
    with spool(tmp_path / "t.txt") as text:
        words, sentences = text.read([6, 3, 9], 2, 4)
    assert (words.tolist(), sentences.tolist()) == ([1, 2, 0, 1, 3], [1, 1, 2, 2, 3])


def test_one_long_line_is_cut_between_words(tmp_path):
    (tmp_path / "t.txt").write_text("kelp reef " * 2000)
    with spool(tmp_path / "t.txt") as text:
        assert text.counts.tolist() == [2000, 2000]


def test_a_late_bad_byte_names_the_file_and_the_remedy(tmp_path):
    (tmp_path / "t.txt").write_bytes(("café crème " * 2000).encode() + b"\xff more")
    with pytest.raises(UserError, match=r"t\.txt: It is not valid utf-8\. Choose its encoding"):
        spool(tmp_path / "t.txt")
    with spool(tmp_path / "t.txt", encoding="utf-8") as text:
        assert text.vocabulary(5).words == ["café", "crème"]
