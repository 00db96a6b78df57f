import csv

import pytest

from core.messages import UserError
from core.storage.atomic import replacing, write_bytes
from core.storage.tables import tab_separated, write_csv


def test_a_failed_write_leaves_the_old_file_and_no_scrap(tmp_path):
    path = tmp_path / "notes.txt"
    write_bytes(path, b"old")
    with pytest.raises(OSError, match="full"), replacing(path) as scratch:
        scratch.write_bytes(b"half")
        raise OSError("disk full")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "diary.txt"
    path.touch(0o600)
    before = path.stat().st_mode
    write_bytes(path, b"new")
    assert path.stat().st_mode == before


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(UserError, match="nowhere does not exist"):
        write_bytes(tmp_path / "nowhere" / "x", b"")


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    rows = [["=1+1", -2.5], ['熊猫, "x"', 3]]
    write_csv(tmp_path / "t.csv", rows)
    text = (tmp_path / "t.csv").read_text("utf-8")
    assert text[0] == "\ufeff"
    assert list(csv.reader(text[1:].splitlines())) == [["'=1+1", "-2.5"], ['熊猫, "x"', "3"]]
    assert tab_separated(rows[:1]) == "'=1+1\t-2.5\n"
