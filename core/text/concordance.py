"""Every place where a word, a phrase or a pattern occurs, with its context."""

import dataclasses
import fnmatch
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.explanation import Explanation, Step, working
from core.messages import UserError, msg
from core.progress import Progress
from core.text.chinese import HAN
from core.text.corpus import Corpus
from core.text.forms import plain
from core.text.pages import Mark, Page, page_of, page_with
from core.text.ranges import batches
from core.text.tokenizer import tokenize

_CONTEXT_BYTES = 110
_SORTED_WORDS = 3
_TOKENS_PER_SEARCH = 20_000
_PATTERN_SECONDS = 0.4  # for each run of tokens; only a pattern that backtracks wildly needs more
_WILDCARD = re.compile(r"\*|\?\w|\w\?")


class Line(NamedTuple):
    left: str
    hit: str
    right: str


@dataclass(frozen=True, eq=False)
class Hits:
    """Each hit's span in the corpus's bytes, and the tokens that it touches."""

    corpus: Corpus
    starts: np.ndarray
    ends: np.ndarray
    first_tokens: np.ndarray
    end_tokens: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def document(self, hit: int) -> int:
        return int(self.corpus.documents_of(self.first_tokens[hit]))

    def line(self, hit: int) -> Line:
        document, start, end = self.document(hit), int(self.starts[hit]), int(self.ends[hit])
        low, high = self.corpus.document_bytes[document : document + 2].tolist()
        edges = max(low, start - _CONTEXT_BYTES), start, end, min(high, end + _CONTEXT_BYTES)
        left, middle, right = (
            " ".join(self._text(edges[i], edges[i + 1]).split()) for i in range(3)
        )
        return Line(left, middle, right)

    def page_number(self, hit: int) -> int:
        return page_with(self.corpus, self.first_tokens[hit])

    def page(self, hit: int, number: int) -> Page:
        """A page of the hit's document, on which the hit is marked with the key 0."""
        page = page_of(self.corpus, self.document(hit), number)
        if not page.span.start <= self.first_tokens[hit] < page.span.stop:
            return page
        origin = int(self.corpus.starts[page.span.start])
        start, end = (len(self._text(origin, at[hit])) for at in (self.starts, self.ends))
        return page._replace(marks=[Mark(start, min(end, len(page.text)), 0, 1)])

    def sorted_by(self, side: str, progress: Progress) -> Hits:
        """Alphabetically by the words to the `left`, nearest first, or to the `right`."""
        corpus = self.corpus
        documents = corpus.documents_of(self.first_tokens)
        low, high = corpus.document_tokens[documents], corpus.document_tokens[documents + 1]
        folded = [text.casefold() for text in corpus.types]
        rank_of = {text: rank for rank, text in enumerate(sorted(set(folded)))}
        ranks = np.array([rank_of[text] for text in folded], np.int32)
        order = np.arange(len(self))
        for step in reversed(range(_SORTED_WORDS)):
            progress.check()
            at = self.first_tokens - 1 - step if side == "left" else self.end_tokens + step
            keys = np.where((low <= at) & (at < high), ranks[corpus.ids.take(at, mode="clip")], -1)
            order = order[np.argsort(keys[order], kind="stable")]
        return self.picked(order)

    def picked(self, which: np.ndarray) -> Hits:
        columns = (getattr(self, field.name)[which] for field in dataclasses.fields(self)[1:])
        return Hits(self.corpus, *columns)

    def dispersion(self, bins: int) -> np.ndarray:
        """The hits in each of so many equal parts of the corpus."""
        return np.bincount(self.first_tokens * bins // self.corpus.token_count, minlength=bins)

    def explain(self) -> Explanation:
        tokens = self.corpus.token_count
        documents = self.corpus.documents_of(self.first_tokens)
        rate = working("{} / {} × {}", len(self), tokens, 1_000_000)
        return Explanation(
            msg("Hits"),
            len(self),
            (
                Step(
                    msg("Documents with a hit"),
                    "",
                    "",
                    int(np.count_nonzero(np.bincount(documents))),
                ),
                Step(
                    msg("Hits in a million tokens, punctuation included"),
                    "c / N × 10⁶",
                    rate,
                    len(self) / tokens * 1e6,
                ),
                Step(msg("Hits"), "c", "", len(self)),
            ),
            notes=(msg("A hit never runs from one document into the next."),),
        )

    def _text(self, start: int, end: int) -> str:
        return self.corpus.text[start:end].tobytes().decode(errors="ignore")


def find(
    corpus: Corpus, query: str, progress: Progress, regex: bool = False, match_case: bool = False
) -> Hits:
    """Words match whole tokens, where * is any letters and ? is one.

    Chinese is looked for in the text itself, as a pattern is, to be found however it was cut.
    If it occurs as whole words anywhere, only those places count.
    """
    if regex:
        return _find_pattern(corpus, query, match_case, progress)
    if HAN.search(query) and not corpus.settings.tokens.tagged:
        parts = {"*": r"\w{0,4}?", "?": r"\w", " ": r"\s*"}
        pattern = r"(?:\r?\n)?".join(parts.get(c) or re.escape(c) for c in query.strip())
        hits = _find_pattern(corpus, pattern, match_case, progress)
        word_ends = _token_ends(corpus, hits.end_tokens - 1)
        if query.rstrip().endswith("*"):
            hits = dataclasses.replace(hits, ends=np.maximum(hits.ends, word_ends))
        whole = (hits.starts == corpus.starts[hits.first_tokens]) & (hits.ends >= word_ends)
        return hits.picked(whole) if whole.any() and not query.lstrip().startswith("*") else hits
    return _find_words(corpus, query, match_case, progress)


def _find_words(corpus: Corpus, query: str, match_case: bool, progress: Progress) -> Hits:
    def form(text: str) -> str:
        return plain(text) if match_case else plain(text).lower()

    words: list[str] = []
    for part in query.split():
        tokens = (token.text for s in tokenize(part, corpus.settings.tokens) for token in s)
        pieces = (
            [part] if corpus.settings.tokens.pretokenized else re.findall(r"[\w*?'’]+|\S", part)
        )
        words += pieces if _WILDCARD.search(part) else tokens
    forms, firsts = list(map(form, corpus.types)), np.arange(0)
    for step, word in enumerate(map(form, words)):
        progress.update(step / len(words))
        matches = word.__eq__
        if _WILDCARD.search(word):
            matches = re.compile(fnmatch.translate(word.replace("[", "[[]"))).match  # type: ignore[assignment]
        wanted = np.fromiter(map(bool, map(matches, forms)), bool, len(forms))
        if step == 0:
            firsts = np.flatnonzero(
                wanted.take(corpus.ids[: max(corpus.token_count - len(words) + 1, 0)])
            )
        else:
            firsts = firsts[wanted[corpus.ids[firsts + step]]]
    if len(words) > 1:
        ends = corpus.document_tokens[corpus.documents_of(firsts) + 1]
        firsts = firsts[firsts + len(words) <= ends]
    lasts = firsts + len(words) - 1
    return Hits(corpus, corpus.starts[firsts], _token_ends(corpus, lasts), firsts, lasts + 1)


def _token_ends(corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
    sizes, ids = np.zeros(len(corpus.types), np.uint32), corpus.ids[tokens]
    used = np.flatnonzero(np.bincount(ids)).tolist()
    sizes[used] = [len(corpus.types[i].encode()) for i in used]
    return corpus.starts[tokens] + sizes[ids]


def _find_pattern(corpus: Corpus, pattern: str, match_case: bool, progress: Progress) -> Hits:
    import regex

    try:
        compiled = regex.compile(pattern, regex.MULTILINE | (0 if match_case else regex.IGNORECASE))
    except (regex.error, RecursionError, OverflowError) as error:
        raise UserError(
            msg("That is not a valid regular expression: {reason}.", reason=error)
        ) from None
    sentences = np.append(corpus.starts[corpus.sentence_offsets[:-1]], len(corpus.text))

    def search(span: tuple[int, int]) -> np.ndarray:
        """A hit begins in these sentences, and may run on into the next."""
        lead, start, end, beyond = sentences.take([span[0] - 1, *span, span[1] + 1], mode="clip")
        data = corpus.text[lead:beyond]
        text, places = data.tobytes().decode(), np.flatnonzero(data & 0xC0 != 0x80)
        places = np.append(places, len(data)) + lead  # of each character
        documents = corpus.document_bytes[
            slice(*np.searchsorted(corpus.document_bytes, [start, beyond], "right"))
        ]
        at, *ends = np.searchsorted(places, [start, *documents, beyond]).tolist()
        seconds = _PATTERN_SECONDS * max(len(data) / (10 * _TOKENS_PER_SEARCH), 1)
        found: list[tuple[int, int]] = []
        for stop in ends:
            matches = compiled.finditer(text, at, stop, concurrent=len(ends) < 100, timeout=seconds)
            found += [one.span() for one in matches if one[0].strip()]
            at = stop
        spans = places[np.array(found, np.int64).reshape(-1, 2)]
        return spans[spans[:, 0] < end]

    try:
        parts = progress.map(search, batches(corpus.sentence_offsets, _TOKENS_PER_SEARCH))
    except TimeoutError:
        reason = msg("That pattern takes too long. Avoid a repeat inside a repeat, as in (a+)+.")
        raise UserError(reason) from None
    starts, ends = np.concatenate(parts).astype(np.uint32).T
    apart = starts >= np.append(0, ends[:-1])  # from a hit that ran on into the next run
    starts, ends = starts[apart], ends[apart]
    firsts = np.searchsorted(corpus.starts, starts, "right") - 1
    return Hits(corpus, starts, ends, firsts, np.searchsorted(corpus.starts, ends))
