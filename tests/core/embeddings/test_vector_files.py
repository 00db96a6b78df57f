import gzip
import random
import struct
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors

from core import exchange
from core.embeddings.files.read import read_vectors
from core.embeddings.files.write import format_of, write_vectors
from core.messages import UserError
from core.progress import Progress
from tests.helpers import capped, vectors_of

WORDS = ["the", "熊猫", "\xa0", "1984", "$_$", "café", "0.5", "\u3000", "a\x85b"]
TEXT = "2 3\nthe 1 -2.5 3e-2\ncafé 0 .5 6\n"


@pytest.fixture
def vectors():
    return vectors_of(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 7)))


@pytest.fixture
def read(tmp_path):
    def read(data, name="vectors"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_vectors(tmp_path / name, Progress())

    return read


@pytest.mark.parametrize("suffix", [".txt", ".bin", ".vec", ".glove.txt"])
def test_gensim_reads_our_files_and_we_read_its(vectors, tmp_path, suffix, monkeypatch):
    monkeypatch.setattr("core.embeddings.files.read._RUN", 40)
    path, binary, bare = tmp_path / f"v{suffix}", suffix == ".bin", "glove" in suffix
    assert write_vectors(vectors, path, Progress()) == []
    peer, ours = (
        KeyedVectors.load_word2vec_format(path, binary=binary, no_header=bare),
        read_vectors(path, Progress()),
    )
    peer.save_word2vec_format(str(path), binary=binary, write_header=not bare)
    again = read_vectors(path, Progress())
    assert peer.index_to_key == ours.vocabulary.words == again.vocabulary.words == WORDS
    assert all(
        np.array_equal(one, vectors.matrix) for one in (peer.vectors, ours.matrix, again.matrix)
    )


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_a_phrase_loads_again_here_and_in_gensim(tmp_path, suffix):
    path, phrases = tmp_path / f"v{suffix}", ["green tea", "iced tea", "iced_tea"]
    (note,) = write_vectors(vectors_of(phrases, np.eye(3)), path, Progress())
    assert "2 words have _" in str(note)
    peer = KeyedVectors.load_word2vec_format(path, binary=suffix == ".bin")
    assert peer.index_to_key == ["green_tea", "iced_tea_", "iced_tea"]
    assert read_vectors(path, Progress()).find("green tea") == 0


def test_the_projector_gets_two_files(model, tmp_path):
    exchange.export_model(model, tmp_path / "v.tsv", Progress())
    assert np.array_equal(
        np.loadtxt(tmp_path / "v.tsv", np.float32, delimiter="\t"), model.vectors.matrix
    )
    header, *lines = (tmp_path / "v.metadata.tsv").read_text("utf-8").splitlines()
    assert (
        header == "word\tcount"
        and [line.split("\t")[0] for line in lines] == model.vectors.vocabulary.usual
    )


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", " \r\n"),
        TEXT.replace(" ", "\t").rstrip(),
        TEXT.replace("\n", "\n\n"),
        TEXT.partition("\n")[2],
        TEXT.replace("2 3", "3 3") + "the 9 9 9",
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_text_as_other_programs_save_it(read, data):
    found = read(data)
    assert found.vocabulary.words == ["the", "café"]
    assert np.array_equal(found.matrix, np.float32([[1, -2.5, 0.03], [0, 0.5, 6]]))


def test_archives(read, tmp_path):
    assert len(read(gzip.compress(TEXT.encode()), "v.vec.gz")) == 2
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("one.txt", TEXT)
    assert len(read_vectors(tmp_path / "v.zip", Progress())) == 2
    with zipfile.ZipFile(tmp_path / "v.zip", "a") as archive:
        archive.writestr("two.txt", TEXT)
    with pytest.raises(UserError, match="It holds 2 files"):
        read_vectors(tmp_path / "v.zip", Progress())


def test_words_may_hold_spaces_or_be_one(read):
    found = read("the 1 2\n. . . 3 4\nWindows 95 5 6\n  7 8\n")
    assert found.vocabulary.words == ["the", ". . .", "Windows 95", " "]
    assert found.matrix.ravel().tolist() == list(range(1, 9))


def test_one_word_cut_inside_a_character_spoils_no_other(read):
    words = [word.encode() for word in ("熊猫", "竹子", "天气", "绿茶")] + [
        ("岚" * 40).encode()[:98]
    ]
    found = read(b"5 2\n" + b"".join(word + b" " + struct.pack("<2f", 1, 2) for word in words))
    assert found.vocabulary.words[:4] == ["熊猫", "竹子", "天气", "绿茶"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "It is empty"),
        ("Some prose\nand more", "not in the format of word2vec"),
        (struct.pack("<4i", 793712314, 12, 100, 5), "whole fastText model"),
        (TEXT.replace("2 3", "9 3"), "promises 9 words, but it is cut short after 2"),
        (TEXT.replace("2 3", "99999999999 3"), "cut short after 2"),
        (TEXT.replace("2 3", "1 3"), "promises 1 words, but it has 2"),
        (TEXT.replace("2 3", "2 99999"), "99,999 dimensions"),
        (TEXT.replace(".5 6", ".5"), "Line 3, “café 0 .5”: a word and 3 finite numbers"),
        (TEXT.replace(" 0 ", " 0.1 0 "), "Line 3"),
        (TEXT.replace(" 0 ", " nan "), "Line 3"),
        (TEXT.replace("-2.5", "-2,5"), "Line 2"),
        (b"2 2\nthe " + struct.pack("<2f", 1, 2) + b"of \0\0", "cut short after 1"),
        (b"2 2\rthe 1 2\rcat 3 4\r", "CR alone"),
        (b"1 2\nthe " + struct.pack("<2f", 1, np.nan), "rows are damaged"),
    ],
)
def test_a_bad_file_gets_a_precise_message(read, data, message):
    with pytest.raises(UserError, match=message):
        read(data)


@pytest.mark.parametrize("suffix", [".txt", ".bin", ".glove.txt"])
def test_a_cut_or_corrupted_file_loads_soundly_or_is_refused(vectors, read, tmp_path, suffix):
    write_vectors(vectors, tmp_path / f"v{suffix}", Progress())
    whole, chance, refused = (tmp_path / f"v{suffix}").read_bytes(), random.Random(0), 0
    read(whole)  # the kernels are compiled outside the cap
    for _ in range(150):
        at = chance.randrange(len(whole))
        rest = chance.choice([b"", chance.randbytes(2) + whole[at + 1 :]])
        try:
            with capped():
                found = read(whole[:at] + rest)
        except UserError:
            refused += 1
        else:
            assert len(found.vocabulary) == len(found.matrix) and np.isfinite(found.lengths).all()
    assert refused > 50


def test_one_cut_word_leaves_the_others_whole(tmp_path):
    words = ["李白".encode(), "café".encode(), "熊猫".encode()[:4]]
    (tmp_path / "v.txt").write_bytes(b"".join(word + b" 1 2\n" for word in words))
    assert read_vectors(tmp_path / "v.txt", Progress()).vocabulary.words[:2] == ["李白", "café"]


@pytest.mark.parametrize(
    ("text", "message"), [("0 100\n", "empty"), ("-0.5\t0.25\t1\n0.75\t2\t3\n", "Projector")]
)
def test_files_with_no_words_are_refused(tmp_path, text, message):
    (tmp_path / "v.tsv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_vectors(tmp_path / "v.tsv", Progress())


def test_only_a_double_suffix_asks_for_gloves_format(tmp_path):
    names = "glove.txt", "glove", "v.GloVe.txt"
    assert [format_of(tmp_path / name) for name in names] == [".txt", None, ".glove.txt"]
