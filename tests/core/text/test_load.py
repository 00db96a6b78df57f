import gzip

import pytest

from core.messages import UserError
from core.progress import Cancelled, Progress
from core.text import files
from core.text.load import load_corpus
from core.text.settings import CorpusSettings

ENGLISH = "The café charges £5 for a “small” tea.\nIt’s too much.\n"


def load(*paths, progress=None):
    return load_corpus([str(path) for path in paths], CorpusSettings(), progress or Progress())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((ENGLISH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        ("It costs £5", "cp1252"),
        ("plain words here. " * 15_000 + "café", "utf-8"),
        ("喆说茶很香" * 5, "gb18030"),
        ("今天天氣很好，我們去公園散步。", "big5"),
        *((text, "utf-8") for text in ("é", "猫", "naïve", "猫 吃 鱼", "🌵")),
    ],
    ids=lambda value: value[:12],
)
def test_encodings(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert files.read_text(tmp_path / "a.txt").text == text


def test_line_ends_and_gzip_change_nothing(tmp_path):
    (tmp_path / "a.txt").write_bytes(ENGLISH.encode())
    (tmp_path / "b.txt.GZ").write_bytes(gzip.compress(ENGLISH.replace("\n", "\r\n").encode()))
    assert load(tmp_path / "a.txt").fingerprint == load(tmp_path / "b.txt.GZ").fingerprint


def test_a_folder_loads_what_it_can_and_lists_the_rest(tmp_path):
    for number in range(1, 12):
        (tmp_path / f"{number}.txt").write_text(f"Text {number}.")
    (tmp_path / "gbk.txt").write_bytes("今天天气真不错，我们去公园散步。".encode("gbk"))
    (tmp_path / "empty.txt").touch()
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"some text" * 99)[:20])
    (tmp_path / ".hidden").write_text("Not this.")
    corpus = load(tmp_path)
    assert [source.name for source in corpus.sources][8:] == [
        "9.txt",
        "10.txt",
        "11.txt",
        "gbk.txt",
    ]
    assert [str(entry.reason) for entry in corpus.skipped] == [
        "It is a damaged or incomplete gzip file.",
        "It is empty.",
        "It is not a plain text file.",
    ]


def test_nothing_to_load_names_the_cause(tmp_path):
    with pytest.raises(UserError, match="no text in"):
        load(tmp_path)
    with pytest.raises(UserError, match=r"no file or folder called .*gone\.txt"):
        load(tmp_path / "gone.txt")
    (tmp_path / "a.txt").write_text(" \n")
    with pytest.raises(UserError, match=r"a\.txt: It is empty"):
        load(tmp_path)


def test_an_archive_counts_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a " * 5000))
    with pytest.raises(UserError, match="over the limit"):
        load(tmp_path)


def test_loading_can_be_cancelled(story_folder):
    progress = Progress(lambda fraction, _: progress.cancel() if fraction > 0.1 else None)
    with pytest.raises(Cancelled):
        load(story_folder, progress=progress)


def test_the_samples():
    english, chinese = load("sample:english"), load("sample:chinese")
    assert english.document_count == 249
    assert count_words(english) == pytest.approx(2_000_000, rel=0.03)
    assert {source.metadata["类别"] for source in chinese.sources} == {"新闻", "好评", "差评"}
    assert "/" not in chinese.document_text(0)


def count_words(corpus):
    return sum(
        n for text, n in zip(corpus.types, corpus.type_counts, strict=True) if text.isalnum()
    )
