import json

import pytest
import xlsxwriter

from core.messages import UserError
from core.progress import Progress
from core.text.pairs import read_aligned, read_columns, sample_columns
from core.translation.pairs import Direction, Pairs, split
from tests.helpers import sentence_pairs

PAIRS = [
    ("red fox", "红狐"),
    ('"Run," he said.', "他说：“跑。”"),
    ("It rains a lot here.", "这里常下雨。"),
]


def pairs_in(path, *columns):
    pairs = Direction.of(read_columns(path, Progress()), *columns).pairs
    return list(zip(pairs.sources, pairs.targets, strict=True))


@pytest.mark.parametrize(
    ("name", "top", "line", "encoding"),
    [
        ("p.tsv", "", "{0}\t{1}\n", "utf-8"),
        ("p.txt", "", "{0}\t{1}\tCC-BY #{2}\r\n", "utf-8-sig"),
        ("p.txt", "My pairs\n\nEnglish\t中文\n", "{0}\t{1}\n\n", "utf-16"),
        ("p.csv", "ID;Source;Target\n", "{2};{quoted};{1}\n", "gb18030"),
        ("p.tsv", '"English"\t"中文"\n', '{quoted}\t"{1}"\n', "utf-8"),
        ("p.tsv", "", "{0} \t {1}\n", "utf-8"),
        ("p.csv", "", "{quoted}, {1}\n", "utf-8"),
        ("p.tsv", "", "{2}\t{0}\t{2}\t{1}\n", "utf-8"),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, top, line, encoding):
    lines = (
        line.format(*pair, 10 + at, quoted='"' + pair[0].replace('"', '""') + '"')
        for at, pair in enumerate(PAIRS)
    )
    (tmp_path / name).write_bytes((top + "".join(lines)).encode(encoding))
    assert pairs_in(tmp_path / name) == PAIRS


@pytest.mark.parametrize("gap", ["\n", "\t"])
def test_a_quoted_cell_of_a_tabbed_table_may_hold_a_break(tmp_path, gap):
    (tmp_path / "p.tsv").write_text(f'"two{gap}more"\t二\none\t一\nthree\t三\n', "utf-8")
    assert pairs_in(tmp_path / "p.tsv") == [("two more", "二"), ("one", "一"), ("three", "三")]


def test_columns_are_chosen_by_name_or_number(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "p.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("English", "Chinese"), *PAIRS, ("alone", "")]):
            sheet.write_row(number, 0, row)
    assert pairs_in(path, "chinese") == pairs_in(path, "2", "1") == [p[::-1] for p in PAIRS]
    assert "empty: 1" in str(Direction.of(read_columns(path, Progress())).notes[0])
    with pytest.raises(UserError, match="no column “German”, only: English, Chinese"):
        pairs_in(path, "German")
    (tmp_path / "one.txt").write_text("Just lines.\nOf text.")
    with pytest.raises(UserError, match="two columns"):
        pairs_in(tmp_path / "one.txt")


@pytest.mark.parametrize(
    "value",
    [
        [{"id": str(n), "translation": {"en": a, "zh": b}} for n, (a, b) in enumerate(PAIRS)],
        [list(pair) for pair in PAIRS],
        dict(PAIRS),
    ],
)
def test_json(tmp_path, value):
    (tmp_path / "p.json").write_text(json.dumps(value))
    assert pairs_in(tmp_path / "p.json") == PAIRS


def test_no_row_is_cut_or_joined(tmp_path):
    (tmp_path / "p.tsv").write_text('"One\t一\nTwo\t二\tnote\nThree"\t三\n', "utf-8")
    assert pairs_in(tmp_path / "p.tsv") == [('"One', "一"), ("Two", "二"), ('Three"', "三")]
    (tmp_path / "p.csv").write_text("好,Good\n你好，汤姆。,Hello, Tom.\n走,Go\n", "utf-8")
    with pytest.raises(UserError, match="“你好，汤姆。” has more cells"):
        pairs_in(tmp_path / "p.csv")


def test_two_files_must_be_as_long(tmp_path):
    (first := tmp_path / "a").write_text("one\n\nthree\u2028more\n\n", "utf-8")
    (second := tmp_path / "b").write_bytes(b"eins\r\nzwei\r\ndrei")
    assert read_aligned(first, second).cells == {
        "a": ["one", "", "three more"],
        "b": ["eins", "zwei", "drei"],
    }
    first.write_text("one\ntwo\nthree")
    second.write_text("eins\nzwei\n")
    with pytest.raises(UserError, match="a has 3 lines and b has 2"):
        read_aligned(first, second)


def test_no_sentence_is_on_both_sides_of_the_split():
    sources, targets = map(list, zip(*sentence_pairs(0, 2000), strict=True))
    sources, targets = (
        sources + [one.upper() + "!" for one in sources],
        targets + [one + "啊" for one in targets],
    )
    parts, back = split(Pairs("", sources, targets)), split(Pairs("", targets, sources))
    seen = [{one.lower().strip("!") for one in part.sources} for part in parts]
    assert len(set.union(*seen)) == sum(map(len, seen)) and min(map(len, parts)) > 80
    assert parts.test.sources == back.test.targets


def test_the_sample():
    direction = Direction.of(sample_columns())
    assert (len(direction.pairs), direction.source) == (4354, "中文")
    assert direction.turned("English", "English").target == "中文"
