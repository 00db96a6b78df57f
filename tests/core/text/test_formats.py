"""Each format, as people save it, gives the clean text's tokens."""

import csv
import io
import itertools
import json
import textwrap

import docx
import pytest
import xlsxwriter
from reportlab.pdfgen.canvas import Canvas

from core.messages import UserError
from core.progress import Progress
from core.text.formats.pdf import prose
from core.text.load import ReadOptions, load_corpus
from core.text.settings import CorpusSettings
from core.text.tokenizer import corpus_of

CLEAN = "Night Birds\n\nOwls hunt mice & voles. They don't sing.\n\none\n\ntwo"
HEADER = ["id", "Remark", "stars"]
ROWS = [
    ["1", 'Good tea, "very" good; cheap too.', "5"],
    ["2", "Two\nlines of it", ""],
    ["3", "茶很香，我喜欢。", "4"],
]


@pytest.fixture
def load(tmp_path):
    def load(name, data, **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        inputs = [str(tmp_path / name)]
        return load_corpus(inputs, CorpusSettings(), Progress(), options=ReadOptions(**options))

    return load


def documents(corpus):
    return [corpus.document_text(i) for i in range(corpus.document_count)]


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        (
            "a.HTML",
            "<title>No</title><style>p {}</style><h1>Night Birds</h1><p>Owls <b>hu</b>nt mice\n"
            "&amp; voles.<!-- no --> They don't sing.<script>no()</script><ul><li>one<li>two</ul>",
        ),
        (
            "a.md",
            "---\ntitle: No\n---\n# Night Birds\n\nOwls **hunt** [mice](http://no.example)\n& "
            "voles. They don't sing.\n\n```\nno()\n```\n\n- one\n- two\n",
        ),
    ],
)
def test_markup(load, name, markup):
    assert documents(load(name, markup)) == [CLEAN]


def test_word(load):
    document, data = docx.Document(), io.BytesIO()
    document.add_heading("Night Birds")
    paragraph = document.add_paragraph("Owls hu")
    paragraph.add_run("nt mice & voles.").bold = True
    paragraph.add_run(" They don't sing.")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "one", "two"
    document.save(data)
    assert documents(load("a.docx", data.getvalue())) == [CLEAN]


def pdf(pages, **options):
    data = io.BytesIO()
    canvas = Canvas(data, **options)
    for number, lines in enumerate(pages, 1):
        for place, line in enumerate(lines and [f"Journal of Owls, volume 3, {number}", *lines]):
            canvas.drawString(72, 780 - 14 * place, line)
        canvas.drawString(300, 40, str(number)) if lines else canvas.rect(9, 9, 99, 99)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def test_a_pdf_comes_out_as_prose(load):
    pages = [
        [
            "Night Birds",
            "Owls hunt in the dark by sound alone, and they are a well-",
            "known example of an animal whose ears sit at quite dif-",
            "ferent heights on the head so that they can tell from what",
        ],
        ["direction a faint rustle in the long grass has reached them.", "That is all."],
        ["Hawks hunt by day and trust their eyes far more than that.", "They soar."],
    ]
    clean = (
        "Night Birds\n\nOwls hunt in the dark by sound alone, and they are a well-known example of "
        "an animal whose ears sit at quite different heights on the head so that they can tell "
        "from what direction a faint rustle in the long grass has reached them. That is all.\n\n"
        "Hawks hunt by day and trust their eyes far more than that. They soar."
    )
    assert documents(load("a.pdf", pdf(pages))) == [clean]


def test_ligatures_rare_words_and_chinese_lines_are_mended():
    assert prose([["The ﬁrst zor-", "blat was of Anglo-", "Saxon make."]]) == (
        "The first zorblat was of Anglo-Saxon make."
    )
    assert prose([textwrap.wrap("今天天气真不错" * 9, 20)]) == "今天天气真不错" * 9


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("scan.pdf", pdf([[]]), "only pictures"),
        ("secret.pdf", pdf([["a"]], encrypt="password"), "encrypted"),
        ("cut.pdf", pdf([["a"]])[:200], "damaged"),
        ("secret.docx", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "encrypted"),
        ("a.docx", b"text", "damaged"),
        ("a.xlsx", b"text", "damaged"),
        ("a.rtf", r"{\rtf1 text}", "not supported"),
        ("a.zip", b"text", "damaged"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "Line 2"),
        ("a.json", "[" * 100_000, "Line 1"),
        ("a.csv", 'id,text\n1,"open\n2,b\n', "quotation mark"),
        ("a.csv", "id,text\n1,a\n2,b, c\n3,d\n", "“2 b  c” has more cells"),
        ("a.csv", "id,text\n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_an_unreadable_file_has_its_reason(load, name, data, reason):
    with pytest.raises(UserError, match=reason):
        load(name, data)


def delimited(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        book.add_worksheet("Empty")
    return data.getvalue()


UNTIDY = [["Tea reviews, May 2020", "", ""], [], HEADER, ROWS[0], ["", "", ""], *ROWS[1:], []]
TABLES = {
    "clean.csv": delimited([HEADER, *ROWS]),
    "semicolons.csv": delimited([HEADER, *ROWS], ";", "utf-8-sig"),
    "untidy.csv": delimited(UNTIDY, ";", "gb18030"),
    "notes.csv": b"# Exported: 2020\n# By: us\n" + delimited([HEADER, *ROWS]),
    "two headers.csv": delimited([["Key", "Customer", "Customer"], HEADER, *ROWS]),
    "hint.csv": b"sep=;\r\n" + delimited([HEADER, *ROWS], ";"),
    "unicode.TSV": delimited(UNTIDY, "\t", "utf-16"),
    "untidy.xlsx": workbook(UNTIDY),
    "a.jsonl": "\r\n\r\n".join(
        json.dumps({"id": int(n), "Remark": text, "stars": int(stars) if stars else None})
        for n, text, stars in ROWS
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables(load, name):
    corpus = load(name, TABLES[name])
    assert documents(corpus) == [row[1] for row in ROWS]
    assert corpus.sources.metadata == {"id": ["1", "2", "3"], "stars": ["5", "", "4"]}
    assert (corpus.origins[0].column, corpus.origins[0].columns) == ("Remark", tuple(HEADER))
    assert documents(load(name, TABLES[name], text_column="STARS")) == ["5", "4"]
    with pytest.raises(UserError, match="no column “body”"):
        load(name, TABLES[name], text_column="body")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("no header.csv", "1,Owls hunt mice\n0,Cats chase them\n"),
        ("one column.csv", "Owls hunt mice\nCats chase them\n"),
        ("titled.csv", "My notes\n\nText\nOwls hunt mice\nCats chase them\n"),
        ("index.csv", ",said\n0,Owls hunt mice\n1,Cats chase them\n"),
        ("link.csv", "url,said\nhttp://a.example/a/b/c/d,Owls hunt mice\n-,Cats chase them\n"),
        ("list.json", '["Owls hunt mice", "Cats chase them"]'),
    ],
)
def test_no_row_of_text_is_lost_or_gained(load, name, text):
    assert load(name, text).fingerprint == corpus_of("Owls hunt mice\nCats chase them").fingerprint


def test_quotation_marks_in_tab_separated_text_are_text(load):
    assert documents(load("a.tsv", 'id\ttext\n1\t"Go," he said.\n')) == ['"Go," he said.']


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        (
            "a.csv",
            "who,type,said\nann,post,a b c\ncy,comment,d e f\ndi,post,g h i\n",
            ["a b c", "d e f", "g h i"],
        ),
        (
            "a.tsv",
            "ham\tGo to the shop\nspam\tWin it all\nham\tSee you there\n",
            ["Go to the shop", "Win it all", "See you there"],
        ),
        ("a.csv", "Well, it is good\nYes, we liked it\n", ["Well, it is good", "Yes, we liked it"]),
        ("a.csv", "id, said\n1, Owls hunt\n2, Cats nap\n", ["Owls hunt", "Cats nap"]),
        ("a.csv", "Survey of tea\nNo.,Text\n1,good tea\n2,bad tea\n", ["good tea", "bad tea"]),
        (
            "a.csv",
            "Name,Remark,2023\nAl,good tea here,4\nBo,bad tea there,5\n",
            ["good tea here", "bad tea there"],
        ),
        ("a.csv", "tweet\ngood tea here\nbad tea there\n", ["good tea here", "bad tea there"]),
        ("a.csv", "Made by,Ann\nid,Remark\n1,good tea\n2,bad tea\n", ["good tea", "bad tea"]),
        ("a.csv", "Review\nid,Remark,stars\n1,good tea,5\n2,bad tea,1\n", ["good tea", "bad tea"]),
        (
            "a.csv",
            "Age,What did you think of it?\n31,good tea\n40,bad tea\n",
            ["good tea", "bad tea"],
        ),
        ("a.csv", "Gut und billig.;1,5\nZu teuer.;4,0\n", ["Gut und billig.", "Zu teuer."]),
        (
            "a.tsv",
            'id\ttext\n1\t"Go on\n2\tand on\n3\tto the end"\n',
            ['"Go on', "and on", 'to the end"'],
        ),
        (
            "a.xlsx",
            workbook([["id", "text"], ["1", "a"], ["2", "b", "note"], ["3", "c"]]),
            ["a", "b", "c"],
        ),
        ("a.json", '{\n"data": [{"text": "a"}, {"text": "b"}],\n"n": 2}', ["a", "b"]),
        ("a.json", '{"text": {"0": "a", "1": "b"}, "n": {"0": 1, "1": 2}}', ["a", "b"]),
        ("a.json", '{"text": "a", "tags": ["x"]}\n{"text": "b"}\n', ["a", "b"]),
    ],
    ids=itertools.count(),
)
def test_tables_as_people_lay_them_out(load, name, data, expected):
    assert documents(load(name, data)) == expected


def test_every_sheet_is_read(load):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("Jan").write_column(0, 0, ["Review", "one"])
        book.add_worksheet("Feb").write_column(0, 0, ["text", "two"])
    corpus = load("a.xlsx", data.getvalue())
    assert (documents(corpus), corpus.title(1)) == (["one", "two"], "a.xlsx: Feb (1)")


def test_body_text_at_the_edge_of_a_page_is_no_running_header():
    pages = [
        ["Chapter 1", "Sales rose by 5 percent in 2021.", "“Yes.”", "1945."],
        ["Chapter 2", "Sales rose by 9 percent in 2022.", "“Yes.”"],
    ]
    assert prose(pages).split() == " ".join(pages[0] + pages[1]).split()


@pytest.mark.parametrize("key", ["text", "story"])
def test_a_json_file_of_one_record_keeps_its_text(load, key):
    record = json.dumps({key: "Owls hunt mice at night.", "tags": ["owl", "mouse"]})
    assert documents(load("a.json", record)) == ["Owls hunt mice at night."]


def test_a_missing_number_does_not_make_the_first_row_a_header(load):
    table = "Remark,stars\ngood tea,N/A\nbad tea,1\nweak tea,2\n"
    assert documents(load("a.csv", table)) == ["good tea", "bad tea", "weak tea"]
