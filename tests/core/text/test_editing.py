import shutil

import numpy as np
import pytest

from core.messages import UserError
from core.progress import Progress
from core.text import editing, groups
from core.text.load import ReadOptions, load_corpus
from core.text.settings import CorpusSettings
from core.text.tokenizer import batch_of, corpus_of


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("one\ntwo\n\nthree")
    (tmp_path / "in/b.csv").write_text("kind,text\nx,four\ny,one\n")
    (tmp_path / "in/c.txt").touch()
    return load_corpus([str(tmp_path / "in")], CorpusSettings(documents="line"), Progress())


def documents(corpus):
    return [corpus.document_text(i) for i in range(corpus.document_count)]


def test_edits_need_no_source_file_and_keep_the_metadata(corpus, tmp_path):
    shutil.rmtree(tmp_path / "in")
    fewer = editing.keeping(corpus, np.array([True, False, True, False, True]), Progress())
    more = editing.extended(fewer, [batch_of("pasted", "five")], Progress())
    assert documents(more) == ["one", "three", "one", "five"]
    assert [more.value("kind", i) for i in range(4)] == ["", "", "y", ""]
    assert [origin.name for origin in more.skipped] == ["c.txt"]
    assert more.id != fewer.id != corpus.id
    whole = editing.retokenized(corpus, CorpusSettings(), Progress())
    assert documents(whole) == ["one\ntwo\n\nthree", "four", "one"]
    assert (
        editing.retokenized(whole, corpus.settings, Progress()).text.tobytes()
        == corpus.text.tobytes()
    )


def test_groups_and_duplicates(corpus):
    assert groups.values_of(corpus, "kind") == ["x", "y", ""]
    assert groups.having(corpus, groups.FILE, "a.txt").tolist() == [True] * 3 + [False] * 2
    assert np.flatnonzero(editing.duplicates(corpus)).tolist() == [4]
    assert editing.duplicates(corpus_of("a  b", "a b\r\n", "b a")).tolist() == [False, True, False]


def test_a_file_is_read_again_in_its_place_or_nothing_changes(corpus, tmp_path):
    again = editing.reread(corpus, [1], ReadOptions(text_column="kind"), Progress())
    assert documents(again) == ["one", "two", "three", "x", "y"]
    (tmp_path / "in/a.txt").unlink()
    with pytest.raises(UserError, match=r"a\.txt: It cannot be opened"):
        editing.reread(corpus, [0], ReadOptions("cp1252"), Progress())
    with pytest.raises(UserError, match="at least one document"):
        editing.keeping(corpus, np.zeros(5, bool), Progress())
