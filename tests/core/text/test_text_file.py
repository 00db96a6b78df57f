import random

import pytest

from core.progress import Progress
from core.text.text_file import ChangedOutside, Unencodable, open_text, save_text

CHINESE = "今天天氣很好，我們一起去公園散步，然後回家吃飯。"


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (b"", "utf-8"),
        (b"one\r\nOLD two\r\n", "utf-8"),
        (b"one\rOLD\r", "utf-8"),
        (b"mixed\r\nends\nOLD\r\nhere\r\r\n\n  no end", "utf-8"),
        ("\ufeffno\xa0break OLD\u2028a\u2029b\ufdd0c\x0c\t🌵\n".encode(), "utf-8"),
        ("\ufeffOLD 熊猫\r\n\n".encode("utf-16-be"), "utf-16-be"),
        ("\ufeffOLD 熊猫\r\n".encode("utf-16-le"), "utf-16-le"),
        ("It costs £5 – OLD\r\n".encode("cp1252"), "cp1252"),
        (f"{CHINESE}OLD\n".encode("gb18030"), "gb18030"),
        (CHINESE.encode("big5") + b"\xa2\xccOLD\xa4\x51\r\n", "big5"),  # two codes for 十
    ],
)
def test_saving_changes_only_what_was_edited(data, encoding, tmp_path):
    (path := tmp_path / "t.txt").write_bytes(data)
    text, link = open_text(path, Progress())
    assert "\r" not in text and link.holds(text)
    link = save_text(text, path, link)
    assert path.read_bytes() == data
    save_text(text.replace("OLD", "newer"), path, link)
    assert path.read_bytes() == data.replace("OLD".encode(encoding), "newer".encode(encoding))


def test_untouched_lines_keep_their_ends_through_any_edit(tmp_path):
    chance, path = random.Random(0), tmp_path / "t.txt"
    for _ in range(50):
        lines = [f"line {n}" + chance.choice(["\n", "\r\n"]) for n in range(12)]
        path.write_bytes("".join(lines).encode())
        text, link = open_text(path, Progress())
        gone, changed = chance.sample(range(12), 2)
        text = text.replace(f"line {gone}\n", "").replace(
            f"line {changed}\n", f"edited {changed}\n"
        )
        save_text("new\n" + text, path, link)
        saved = path.read_bytes().decode().splitlines(keepends=True)
        assert [line for n, line in enumerate(lines) if n not in (gone, changed)] == [
            line for line in saved if line.startswith("line")
        ]


def test_nothing_is_lost_to_an_encoding_or_to_another_program(tmp_path):
    (path := tmp_path / "t.txt").write_bytes(data := "It costs £5\r\n".encode("cp1252"))
    text, link = open_text(path, Progress())
    with pytest.raises(Unencodable, match="cp1252 has no “熊”"):
        save_text(text + "熊猫", path, link)
    assert path.read_bytes() == data
    link = save_text(text + "熊猫", path, link, as_utf8=True)
    assert path.read_bytes() == "It costs £5\r\n熊猫".encode()
    path.write_text("theirs")
    with pytest.raises(ChangedOutside):
        save_text(text, path, link)


def test_the_layout_outlives_the_file(tmp_path):
    (path := tmp_path / "t.txt").write_bytes(data := "one\r\ntwo".encode("utf-16"))
    text, link = open_text(path, Progress())
    path.unlink()
    save_text(text, path, link)
    assert path.read_bytes() == data


def test_a_lone_carriage_return_swallows_no_line(tmp_path):
    (path := tmp_path / "t.txt").write_bytes(b"one\rtwo\nthree\nfour\n")
    text, link = open_text(path, Progress())
    save_text(text := text.replace("two", ""), path, link)
    assert open_text(path, Progress())[0] == text


def test_editing_every_line_keeps_each_end(tmp_path):
    (path := tmp_path / "t.txt").write_bytes(data := b"an old line\r\n" * 30_000 + b"old\nold")
    text, link = open_text(path, Progress())
    save_text(text.replace("old", "newer"), path, link)
    assert path.read_bytes() == data.replace(b"old", b"newer")
