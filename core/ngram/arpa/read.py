"""Reading an ARPA file into a model."""

import contextlib
import functools
import json
import lzma
import math
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from core.lm.symbols import Symbols
from core.memory import gigabytes
from core.messages import UserError, msg
from core.model import imported_record
from core.ngram.arpa import lines, names
from core.ngram.arpa.model import MISSING_UNKNOWN, ArpaModel
from core.ngram.arpa.sections import Run, Sections
from core.ngram.listed import Listed, assemble
from core.ngram.settings import ArpaSettings
from core.progress import Progress
from core.text import scan
from core.text.chinese import HAN
from core.text.files import decode
from core.text.ranges import offsets_of
from core.text.reading import WORD_END, Reading
from core.text.settings import TokenSettings, View
from core.text.vocabulary import Vocabulary

_BYTES_PER_RUN = 8_000_000
_MOST_NGRAMS = 2**32 - 1000


def read_arpa(path: Path, tokens: TokenSettings, progress: Progress) -> ArpaModel:
    """`tokens` says how to cut text for it, unless the file says so. It may raise `NotArpa`."""
    progress.update(0, msg("Reading the ARPA file"))
    try:
        with contextlib.ExitStack() as files:
            sections = Sections(path, files, progress.part(0, 0.6))
            _claim_memory(sections.counts, progress)
            runs = list(sections.runs(1, _BYTES_PER_RUN)) if sections.counts else []
            words = _Words(Run(b"".join(run.data for run in runs), runs[0].line if runs else 0))
            orders = [[words.unigrams]]
            found = [len(words.ids)]
            for n in range(2, len(sections.counts) + 1):
                size = max(_BYTES_PER_RUN, 8 * len(words.data))
                work = functools.partial(words.ngrams, n, n < len(sections.counts))
                parts = list(progress.pipe(work, sections.runs(n, size)))
                orders.append([listed for listed, _ in parts])
                found.append(sum(count for _, count in parts))
                del parts
            sections.finish()
        _check_counts(sections.counts, found)
        words.check_markers()
        while len(orders) > 1 and not found[len(orders) - 1]:
            orders.pop()
        symbols = words.symbols(tokens, sections.reading)
        tables = assemble(symbols, orders, progress.part(0.6, 1))
    except UserError as error:
        raise UserError(msg("{path}: {reason}", path=path, reason=error.message)) from None
    except (EOFError, zlib.error, lzma.LZMAError, UnicodeError, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise UserError(msg("{path} is damaged or cut short.", path=path)) from None
    settings = ArpaSettings(symbols.reading.unit, symbols.reading.view)
    return ArpaModel(symbols, *tables, imported_record(settings, symbols.reading.tokens, path.name))


class _Words:
    """The unigrams. Their ids go by probability, with the unknown word and the boundary last."""

    def __init__(self, run: Run) -> None:
        text = np.frombuffer(run.data, np.uint8)
        found = _split(run, text, 0, 1)
        self.data = scan.join_spans(text, found.starts, found.ends).tobytes()
        edges = offsets_of(found.ends - found.starts + 1).astype(np.uint32)
        self._starts, self._ends = edges[:-1], edges[1:] - 1
        self._names = decode(self.data).text.split("\n")[:-1] if self.data else []
        if len(set(self._names)) < len(self._names):
            twice = Counter(self._names).most_common(1)[0][0]
            raise UserError(msg("“{ngram}” is listed twice.", ngram=twice))
        self._places = {name: at for at, name in enumerate(self._names) if name.endswith(">")}
        self._start, self._end = (self._places.get(name, -1) for name in (names.START, names.END))
        unknown = next((self._places[name] for name in names.UNKNOWN if name in self._places), -1)
        by_probability = np.argsort(-found.probabilities, kind="stable")
        self._ours = by_probability[~np.isin(by_probability, [self._start, self._end, unknown])]
        size = len(self._ours)
        self.ids = np.full(len(self._names), size + 1, np.int32)
        self.ids[self._ours] = np.arange(size)
        self.ids[[unknown] * (unknown >= 0)] = size
        probabilities = np.append(10**found.probabilities, MISSING_UNKNOWN)
        self.unigrams = Listed(
            np.arange(size + 2, dtype=np.int32)[:, None],
            probabilities[np.append(self._ours, [unknown, self._end])],
            np.append(10**found.weights, 1)[np.append(self._ours, [unknown, self._start])],
        )

    def check_markers(self) -> None:
        for place, marker in ((self._start, names.START), (self._end, names.END)):
            if place < 0:
                reason = msg(
                    "The sentence marker {marker} is not among its 1-grams.", marker=marker
                )
                raise UserError(reason)
        if not len(self._ours):
            raise UserError(msg("It lists no words."))

    def ngrams(self, order: int, weighted: bool, run: Run) -> tuple[Listed, int]:
        """A run's n-grams, less those that cross the end of a sentence; and its number of lines."""
        text, known = np.frombuffer(self.data + run.data, np.uint8), len(self.ids)
        found = _split(run, text, len(self.data), order)
        # Numbering the unigrams' words first gives each word its place among them.
        spans = np.append(self._starts, found.starts), np.append(self._ends, found.ends)
        places, firsts = scan.intern(text, *spans)
        if len(firsts) > known:
            reason = msg("it has a word that is not among the 1-grams")
            raise run.fault(int(spans[0][firsts[known]]) - len(self.data), reason)
        places = places[known:].reshape(-1, order)
        kept: slice | np.ndarray = slice(None)
        if (crossing := (places[:, 1:] == self._start) | (places[:, :-1] == self._end)).any():
            kept = ~crossing.any(1)
        probabilities, weights = (
            found.probabilities[kept],
            found.weights[kept if weighted else slice(0)],
        )
        powers = (np.exp(math.log(10) * numbers) for numbers in (probabilities, weights))
        return Listed(self.ids[places[kept]], *powers), len(places)

    def symbols(self, tokens: TokenSettings, stated: bytes) -> Symbols:
        usual = [names.unescaped(self._names[at]) for at in self._ours.tolist()]
        reading = _stated_reading(stated) if stated else _likely_reading(usual, tokens)
        if reading.unit == "character":
            usual = [WORD_END if word == names.SPACE else word for word in usual]
        folds = reading.view.fold_case and not (stated or reading.tokens.pretokenized)
        words = [word.lower() for word in usual] if folds else usual
        return Symbols(reading, Vocabulary.uncounted(words, usual))


def _split(run: Run, text: np.ndarray, first: int, order: int) -> lines.Lines:
    found = lines.split_lines(text, first, order)
    if found.fault:
        reasons = {
            lines.BAD_FIELDS: msg(
                "a {order}-gram needs a log-probability, {order} words and at most one weight",
                order=order,
            ),
            lines.BAD_NUMBER: msg("a number is missing or out of range"),
            lines.ABOVE_ONE: msg("a log-probability cannot be above 0"),
        }
        raise run.fault(found.place - first, reasons[found.fault])
    return found


def _check_counts(stated: list[int], found: list[int]) -> None:
    for order, (wanted, count) in enumerate(zip(stated, found, strict=True), 1):
        if wanted != count:
            raise UserError(
                msg(
                    "Its header promises {wanted:,} {order}-grams, but it lists {count:,}.",
                    wanted=wanted,
                    order=order,
                    count=count,
                )
            )


def _claim_memory(counts: list[int], progress: Progress) -> None:
    needed = sum(count * (50 + 4 * order) for order, count in enumerate(counts, 1))
    free = progress.memory.claim(needed)
    if free is not None or sum(counts) > _MOST_NGRAMS:
        raise UserError(
            msg(
                "Its {count:,} n-grams need about {needed} GB of memory, which is not free.",
                count=sum(counts),
                needed=gigabytes(needed),
            )
        )


def _stated_reading(comment: bytes) -> Reading:
    try:
        record = dict(json.loads(comment))
        settings = ArpaSettings().updated(record)
        return Reading(TokenSettings().updated(record), settings.view, settings.unit)
    except ValueError, TypeError, RecursionError:
        raise UserError(msg("The comment on how it reads text is damaged.")) from None


def _likely_reading(words: list[str], tokens: TokenSettings) -> Reading:
    """Another program's file does not say how its text was prepared, but its words show it."""
    if tokens.pretokenized:
        return Reading(tokens, View())
    known = set(words)
    view = View(
        fold_case=len({word.lower() for word in words}) == len(words),
        punctuation=not known.isdisjoint(".,。，"),
        fold_width=known.isdisjoint("０１ＡＢａ"),
    )
    chinese = [word for word in words if HAN.match(word)]
    by_character = 2 * len(chinese) > len(words) and max(map(len, chinese)) == 1
    return Reading(tokens, view, "character" if by_character else "word")
