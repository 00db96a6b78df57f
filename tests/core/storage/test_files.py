import csv
import os
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from core.messages import UserError
from core.progress import Progress
from core.storage.atomic import replacing, write_bytes
from core.storage.tables import tab_separated, write_table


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
    write_table(tmp_path / "t.csv", rows, Progress())
    text = (tmp_path / "t.csv").read_text("utf-8")
    assert text[0] == "\ufeff"
    assert list(csv.reader(text[1:].splitlines())) == [["'=1+1", "-2.5"], ['熊猫, "x"', "3"]]
    assert tab_separated(rows[:1]) == "'=1+1\t-2.5\n"


def test_a_workbook_holds_text_and_numbers_but_no_formula_or_link(tmp_path):
    rows = [["=1+1", -2.5], ["熊猫", 3], ["https://a.example", 0], ["007", 1]]
    write_table(tmp_path / "t.xlsx", rows, Progress())
    assert (
        CalamineWorkbook.from_path(tmp_path / "t.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
        == rows
    )
    sheet = zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_special_file_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="no ordinary file"):
        write_bytes(tmp_path / "pipe", b"")
