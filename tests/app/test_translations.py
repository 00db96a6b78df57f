import re
import string

import pytest

from app import i18n
from app.cli.run import run
from tools.translations import catalogues, compiled, read, template


@pytest.fixture(autouse=True)
def english_afterwards(monkeypatch):
    monkeypatch.setattr(i18n, "catalogue", i18n.catalogue)


def fields(text):
    return {part[1:] for part in string.Formatter().parse(text) if part[1] is not None}


@pytest.mark.parametrize("path", catalogues(), ids=lambda path: path.parts[-3])
def test_every_string_is_translated_with_its_fields(path):
    """If not, run `python -m tools.translations`, translate what is new, and run it again."""
    catalogue = read(path)
    assert {one.id for one in catalogue} == {one.id for one in template()}
    for one in (one for one in catalogue if one.id):
        english, ours = (one.id[1], one.string[0]) if one.pluralizable else (one.id, one.string)
        assert ours and fields(ours) == fields(english), english
        prose = len(re.findall(r"(?<= )[a-z]{3,}(?= )", english)) > 2
        assert re.search("[\u4e00-\u9fff]", ours) or not prose, english
    assert path.with_suffix(".mo").read_bytes() == compiled(catalogue)


@pytest.mark.parametrize(
    ("preferred", "word"),
    [
        (["zh_Hans_CN"], "语料"),
        (["fr_FR", "zh_CN"], "语料"),
        (["en_GB", "zh_CN"], "Corpus"),
        ([], "Corpus"),
    ],
)
def test_the_first_language_that_we_speak_is_taken(preferred, word):
    i18n.use_languages(preferred)
    assert i18n.tr("Corpus") == word


def test_the_command_follows_the_system_but_keeps_its_keys(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("LANGUAGE", "zh_CN:en")
    (tmp_path / "t.txt").write_text("")
    assert run(["corpus", str(tmp_path / "t.txt")]) == 1 and "空" in capsys.readouterr().err
    (tmp_path / "t.txt").write_text("owls")
    assert run(["corpus", str(tmp_path / "t.txt")]) == 0 and "tokens: 1" in capsys.readouterr().out
