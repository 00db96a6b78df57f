"""A PDF as prose: no running headers, no line breaks inside paragraphs, and whole words."""

import re
import threading
from collections import Counter

import numpy as np

from core.messages import msg
from core.progress import Progress
from core.text.files import ENCRYPTED, Unreadable
from core.text.forms import LIGATURES

_PDFIUM = threading.Lock()  # the library must not be entered from two threads
_EDGE_LINES = 2
_FULL_LINE = 0.75
_MARKED_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?|\xad\r\n")  # PDFium's marks at a line's end
_BODY_TEXT = re.compile(
    r"^\W*[^\W\d]+[.!?][\"”’]?$|[。！？]”?$|[.!?][\"”’]$|^(?:Chapter \w+|第.+章)$"
)
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)-\n([^\W\d_]+)")
_BREAK_IN_CHINESE = re.compile(
    r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])"
)


def pdf_text(data: bytes, progress: Progress) -> str:
    pages = [
        list(filter(None, map(str.strip, _MARKED_HYPHEN.sub("-\n", text).splitlines())))
        for text in _read_pages(data, progress)
    ]
    if not any(pages):
        raise Unreadable(msg("It has no text, only pictures. A scan needs text recognition first."))
    return prose(pages)


def prose(pages: list[list[str]]) -> str:
    """Join the lines of pages into paragraphs."""
    lines = [line.translate(LIGATURES) for line in _without_headers(pages)]
    widths = [len(line.encode("gb18030")) for line in lines]  # Chinese counts double
    full = _FULL_LINE * np.percentile(widths or [0], 75)
    parts: list[str] = []
    for line, width, following in zip(lines, widths, [*lines[1:], ""], strict=False):
        runs_on = width >= full or following[:1].islower() or line.endswith("-")
        parts += line, "\n" if runs_on else "\n\n"
    text = _BREAK_IN_CHINESE.sub("", _mend_words("".join(parts)))
    return "\n\n".join(part.replace("\n", " ").strip() for part in text.split("\n\n")).strip()


def _read_pages(data: bytes, progress: Progress) -> list[str]:
    import pypdfium2

    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(data) as document:
                texts = []
                for page in document:
                    progress.check()
                    texts.append(page.get_textpage().get_text_bounded())
                    page.close()
                return texts
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise Unreadable(ENCRYPTED) from None
            raise Unreadable(msg("It is not a PDF, or it is damaged.")) from None


def _without_headers(pages: list[list[str]]) -> list[str]:
    """Drop lines that recur at the top or foot of pages, as they are or with the page number."""

    def shapes(line: str, page: int) -> set[str]:
        if _BODY_TEXT.search(line):
            return set()
        numbers = re.finditer(r"\d{1,5}", line)
        return {
            line,
            *(f"{line[: n.start()]}#{int(n[0]) - page}#{line[n.end() :]}" for n in numbers),
        }

    edges = Counter(
        shape
        for number, page in enumerate(pages)
        for shape in set().union(
            *(shapes(s, number) for s in page[:_EDGE_LINES] + page[-_EDGE_LINES:])
        )
    )
    least = max(2, min(len(pages) // 3, 4))  # a book's headers change with its chapters
    return [
        line
        for number, page in enumerate(pages)
        for i, line in enumerate(page)
        if _EDGE_LINES <= i < len(page) - _EDGE_LINES
        or all(edges[shape] < least for shape in shapes(line, number))
    ]


def _mend_words(text: str) -> str:
    """Join exam-ple, but not well-known: by the document's own usage, or else by English."""
    if not _BROKEN_WORD.search(text):
        return text
    import wordfreq

    english = wordfreq.get_frequency_dict("en", "small")
    lower = text.lower()
    words = set(re.findall(r"\w+", lower))
    pairs = set(re.findall(r"\b(?=(\w+)-(\w+))", lower))

    def mend(found: re.Match[str]) -> str:
        first, second = halves = found[1].lower(), found[2].lower()
        if first + second in words:
            hyphen = False
        elif halves in pairs or (found[2][0].isupper() and not found[0].isupper()):
            hyphen = True
        else:
            both = all(len(half) > 2 and half in english for half in halves)
            hyphen = both and first + second not in english
        return found[1] + "-" * hyphen + found[2]

    return _BROKEN_WORD.sub(mend, text)
