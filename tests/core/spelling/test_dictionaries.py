import dataclasses

import pytest

from core.messages import UserError
from core.progress import Progress
from core.project.folder import open_project, save_project
from core.project.project import Project
from core.spelling.dictionaries import dictionary_of
from core.spelling.findings import apply
from core.text.word_lists import read_word_list

AFFIXES = "SET {}\r\nFORBIDDENWORD X\r\nCOMPOUNDFLAG C\r\nSFX N Y 1\r\nSFX N 0 n e\r\n"


def fixed(speller, path, text):
    dictionaries = (dictionary_of(read_word_list(path), Progress()),)
    ours = dataclasses.replace(speller, dictionaries=dictionaries, checks_english=False)
    return apply(text, ours.correct(ours.check(text, Progress()), Progress()))


@pytest.mark.parametrize(("name", "encoding"), [("UTF-8", "utf-8-sig"), ("ISO8859-1", "latin-1")])
def test_a_hunspell_dictionary_brings_another_language(speller, name, encoding, tmp_path):
    (tmp_path / "de.aff").write_bytes(AFFIXES.format(name).encode(encoding))
    (tmp_path / "de.dic").write_bytes(
        "6\r\ngrüne/N\r\nwiese/NC\r\nwald/C\r\nblume/N\r\nblumen/X\r\nund".encode(encoding)
    )
    text = "grünen waldwiese und grüen wisee und blumen"
    for path in (tmp_path / "de.dic", tmp_path / "de.aff"):
        assert fixed(speller, path, text) == "grünen waldwiese und grüne wiese und blume"


def test_a_word_list_in_another_script(speller, tmp_path):
    (tmp_path / "ru.txt").write_text("привет\nкот 12\n\nмир", "utf-16")
    assert fixed(speller, tmp_path / "ru.txt", "Привет, котт и мир") == "Привет, кот и мир"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.dic": "1\nowl/S"}, "needs both a.dic and a.aff"),
        ({"a.txt": " \n"}, "no words"),
        ({"a.dic": "owl", "a.aff": "SFX A Y x"}, "not in Hunspell's format"),
    ],
)
def test_a_bad_dictionary_gets_a_message(files, message, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=message):
        dictionary_of(read_word_list(tmp_path / next(iter(files))), Progress())


def test_a_project_keeps_its_own_copy(tmp_path):
    (tmp_path / "a.aff").write_text(AFFIXES.format("UTF-8"))
    (tmp_path / "a.dic").write_text("1\nwiese/N")
    save_project(
        Project(word_lists=(read_word_list(tmp_path / "a.dic"),)), tmp_path / "p", Progress()
    )
    (tmp_path / "a.dic").unlink()
    (source,) = open_project(tmp_path / "p", Progress()).word_lists
    assert "wiesen" in dictionary_of(source, Progress())
