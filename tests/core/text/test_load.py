import gzip
import zipfile

import pytest

from core import memory
from core.messages import UserError
from core.progress import Cancelled, Progress
from core.text import limits
from core.text.load import ReadOptions, load_corpus
from core.text.settings import CorpusSettings
from core.text.single_file import read_plain, words_in

ENGLISH = "The café charges £5 for a “small” tea.\nIt’s too much.\n"


def load(*paths, progress=None, **options):
    return load_corpus(
        [str(path) for path in paths],
        CorpusSettings(),
        progress or Progress(),
        options=ReadOptions(**options),
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((ENGLISH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *((text, "cp1252") for text in ("It costs £5", "naïve café", "Größe", "‘a’ – b", "é à")),
        ("plain words here. " * 15_000 + "café", "utf-8"),
        ("喆说茶很香" * 5, "gb18030"),
        ("今天天氣很好，我們去公園散步。", "big5"),
        *((text, "utf-8") for text in ("é", "猫", "naïve", "猫 吃 鱼", "🌵")),
    ],
    ids=lambda value: value[:12],
)
def test_encodings(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_plain(tmp_path / "a.txt") == text


def test_line_ends_and_gzip_change_nothing(tmp_path):
    (tmp_path / "a.txt").write_bytes(ENGLISH.encode())
    (tmp_path / "b.txt.GZ").write_bytes(gzip.compress(ENGLISH.replace("\n", "\r\n").encode()))
    assert load(tmp_path / "a.txt").fingerprint == load(tmp_path / "b.txt.GZ").fingerprint


def test_decomposed_accents_and_curly_marks_give_the_same_tokens(tmp_path):
    (tmp_path / "a.txt").write_text('The café isn\'t "new".\n他说“好”。', "utf-8")
    (tmp_path / "b.txt").write_text("The cafe\u0301 isn’t “new”.\n他说“好”。", "utf-8")
    clean, typed = load(tmp_path / "a.txt"), load(tmp_path / "b.txt")
    assert list(typed.sentences()) == list(clean.sentences())
    assert list(clean.sentences())[1] == ["他", "说", "“", "好", "”", "。"]
    assert (typed.fingerprint, typed.type_count) == (clean.fingerprint, load(tmp_path).type_count)


def test_a_folder_loads_what_it_can_and_lists_the_rest(tmp_path):
    for number in range(1, 12):
        (tmp_path / f"{number}.txt").write_text(f"Text {number}.")
    (tmp_path / "gbk.txt").write_bytes("今天天气真不错，我们去公园散步。".encode("gbk"))
    (tmp_path / "empty.txt").touch()
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"some text" * 99)[:20])
    (tmp_path / ".hidden").write_text("Not this.")
    corpus = load(tmp_path)
    assert corpus.sources.names[8:] == [
        "9.txt",
        "10.txt",
        "11.txt",
        "gbk.txt",
    ]
    assert [str(entry.problem) for entry in corpus.skipped] == [
        "It is a damaged or incomplete archive, or one of a kind that is not supported.",
        "It is empty.",
        "It is not a text file, or its format is not supported.",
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
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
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
    assert set(chinese.sources.metadata["kind"]) == {"新闻", "好评", "差评"}
    assert "/" not in chinese.document_text(0)


def count_words(corpus):
    return sum(
        n for text, n in zip(corpus.types, corpus.type_counts, strict=True) if text.isalnum()
    )


def test_two_thousand_files_with_a_few_odd_ones(tmp_path):
    for number in range(2000):
        (tmp_path / f"{number}.txt").write_text(f"Text {number} é.", "utf-8")
    (tmp_path / "gbk.txt").write_bytes("今天天气真不错，我们去公园散步。".encode("gbk"))
    (tmp_path / "empty.txt").touch()
    (tmp_path / "numbers.dat").write_bytes(b"".join(n.to_bytes(4, "little") for n in range(999)))
    corpus = load(tmp_path)
    assert corpus.document_count == 2001
    assert [origin.name for origin in corpus.skipped] == ["empty.txt", "numbers.dat"]
    assert corpus.origins[-2].encoding == "gb18030"


def test_an_encoding_can_be_forced(tmp_path):
    (tmp_path / "a.txt").write_bytes("Καλημέρα κόσμε".encode("cp1253"))
    assert load(tmp_path, encoding="cp1253").types == ["Καλημέρα", "κόσμε"]
    with pytest.raises(UserError, match="no encoding called"):
        load(tmp_path, encoding="greekish")


def test_a_word_list_as_windows_saves_it(tmp_path):
    (tmp_path / "w.txt").write_bytes("冷萃茶\r\n\r\n岚汐谷 5 n\r\n".encode("utf-8-sig"))
    assert words_in(read_plain(tmp_path / "w.txt")) == ("冷萃茶", "岚汐谷")


def test_subfolders_are_labels_in_a_folder_and_in_its_archive(tmp_path):
    names = {"top.txt": "", "好评/a.txt": "好评", "bad/2020/b.txt": "bad/2020"}
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in names:
            (tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "all" / name).write_text(f"In {name}", "utf-8")
            archive.write(tmp_path / "all" / name, f"all/{name}")
        archive.writestr("__MACOSX/all/._top.txt", b"\0\5")
        archive.writestr("all/more.zip", b"PK")
    folder, zipped = load(tmp_path / "all"), load(tmp_path / "all.zip")
    assert dict(zip(folder.sources.names, folder.sources.metadata["folder"], strict=True)) == names
    assert (zipped.fingerprint, zipped.sources.metadata) == (
        folder.fingerprint,
        folder.sources.metadata,
    )
    assert "inside an archive" in str(zipped.skipped[0].problem)


def test_names_in_an_archive_from_chinese_windows(tmp_path):
    name = "课文资料/第一课春天.txt".encode("gbk")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("x" * len(name), "Spring.")
    (tmp_path / "a.zip").write_bytes(
        (tmp_path / "a.zip").read_bytes().replace(b"x" * len(name), name)
    )
    assert load(tmp_path / "a.zip").sources.names == ["a.zip/课文资料/第一课春天.txt"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.txt", "utf-16"), ("a.csv", "utf-8"), ("a.txt.gz", "utf-8")]
)
def test_too_much_text_is_refused_with_a_share_that_loads_whole_lines(
    tmp_path, monkeypatch, name, encoding
):
    row = '{0},"Line {0}\nof the text"\n' if "csv" in name else "Line {0} of the text\n"
    data = ("id,text\n" * ("csv" in name) + "".join(map(row.format, range(100_000)))).encode(
        encoding
    )
    (tmp_path / name).write_bytes(gzip.compress(data) if "gz" in name else data)
    monkeypatch.setattr(limits, "MAX_BYTES", len(data) // 2)
    with pytest.raises(limits.TooLarge, match="over the limit") as refusal:
        load(tmp_path)
    assert refusal.value.share == pytest.approx(0.4, abs=0.011)
    corpus = load(tmp_path, share=0.3)
    lines = corpus.type_counts[corpus.types.index("Line")]
    assert 10_000 < lines < 50_000
    assert corpus.token_count == 5 * lines


def test_a_large_file_that_is_no_text_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    (tmp_path / "a.txt").write_text("Text.")
    (tmp_path / "film.mp4").write_bytes(bytes(range(256)) * 20_000)
    assert [origin.name for origin in load(tmp_path).skipped] == ["film.mp4"]


def test_text_that_would_not_fit_in_memory_is_refused(story_folder, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 50_000)
    with pytest.raises(limits.TooLarge, match="of memory"):
        load(story_folder)


@pytest.mark.parametrize("odd", ["gb18030", "utf-16", "utf-8-sig", "utf-8"])
def test_each_of_many_small_files_is_read_in_its_own_encoding(tmp_path, odd):
    texts = [f"Café number {n}." for n in range(6)]
    texts[3] = "今天天气真不错，我们去公园散步。" * 3
    for n, text in enumerate(texts):
        (tmp_path / f"{n}.txt").write_text(text, odd if n == 3 else "utf-8")
    (tmp_path / "6.txt").write_bytes(bytes(range(32)) * 9 * (odd == "utf-8"))
    corpus = load_corpus([str(tmp_path)], CorpusSettings(), Progress())
    assert list(map(corpus.document_text, range(corpus.document_count))) == texts
    assert [origin.name for origin in corpus.skipped] == ["6.txt"]
