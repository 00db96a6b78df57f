"""What a model pays for a text as it is written: all of it, whatever the model leaves out.

It pays its own surprise; the spelling of each word outside its vocabulary; and all that its view
removes, such as capitals and punctuation. So no model gains by predicting less.
"""

import enum
import math
from dataclasses import dataclass

import numpy as np

from core.lm.passage import pieces_of
from core.lm.protocol import LanguageModel
from core.lm.unknown import spelling_log_probability
from core.progress import Progress
from core.text.chinese import simplified
from core.text.corpus import Corpus
from core.text.forms import plain
from core.text.ranges import offsets_of, sum_groups


class _Writing(enum.IntEnum):
    """How a token is written, given the form that the model reads."""

    SAME, CAPITAL, CAPITALS, VARIANT, SPELT, LEFT_OUT = range(6)


@dataclass(frozen=True, eq=False)
class Costs:
    """In bits, for each token of `corpus`. A sentence's last token pays for its end too."""

    corpus: Corpus
    surprise: np.ndarray
    spelling: np.ndarray
    restoring: np.ndarray
    predictions: np.ndarray  # how many the model made for each
    unknown: np.ndarray  # and how many of those were of the unknown word

    @property
    def bits(self) -> np.ndarray:
        return self.surprise + self.spelling + self.restoring

    def by_sentence(self, values: np.ndarray) -> np.ndarray:
        return sum_groups(values, self.corpus.document_tokens, values.dtype.type)

    def places_of(self, sentence: int) -> slice:
        return slice(*self.corpus.document_tokens[sentence : sentence + 2].tolist())


def costs_of(model: LanguageModel, corpus: Corpus, progress: Progress) -> Costs:
    score = model.score_corpus(corpus, progress)
    pieces = [pieces_of(model, token) for token in corpus.types]
    counts = np.array(list(map(len, pieces)))[corpus.ids]
    lasts = corpus.sentence_offsets[1:] - 1
    counts[lasts] += (sum_groups(counts, corpus.sentence_offsets) > 0) * model.predicts_ends
    offsets = offsets_of(counts)
    unknown = sum_groups(score.unknown, offsets)
    spelling = np.zeros(len(pieces))
    for at in np.unique(corpus.ids[unknown > 0]).tolist():
        lacking = (model.reading.symbols(one)[0] for one in pieces[at] if not model.knows(one))
        spelling[at] = sum(map(spelling_log_probability, lacking))
    logs = sum_groups(score.log_probabilities, offsets, np.float64), spelling[corpus.ids]
    own, spelt, restored = (0 - one / math.log(2) for one in (*logs, _restoring(model, corpus)))
    return Costs(corpus, own, spelt, restored, counts, unknown)


def _restoring(model: LanguageModel, corpus: Corpus) -> np.ndarray:
    """ln P(each token as it is written | what the model read), by the text's own frequencies."""
    forms, known = list(map(model.reading.form, corpus.types)), model.known_words
    writings = np.array(list(map(_writing, corpus.types, forms, strict=True)))
    # A model of folded words remembers their usual spellings, and has the benefit of that.
    usual = [known.usual[known.index[form]] if known and form in known else form for form in forms]
    expected = np.array(
        [2 * _writing(u, f) + f.islower() for u, f in zip(usual, forms, strict=True)]
    )
    unusual = np.array(list(map(str.__ne__, corpus.types, usual, strict=True)))
    spelt = zip(corpus.types, ((writings >= _Writing.SPELT) & unusual).tolist(), strict=True)
    logs = np.array([spelling_log_probability(token) if paid else 0.0 for token, paid in spelt])

    ids, anywhere = corpus.ids, np.zeros(corpus.token_count, int)
    first = np.isin(np.arange(len(ids)), corpus.sentence_offsets)
    kept, logs = writings[ids] != _Writing.LEFT_OUT, logs[ids]
    logs += _log_shares(kept, anywhere)
    logs[kept] += _log_shares(writings[ids][kept], (2 * expected[ids] + first)[kept])
    return logs if model.predicts_ends else logs + _log_shares(np.roll(first, -1), anywhere)


def _writing(token: str, form: str) -> _Writing:
    if not form:
        return _Writing.LEFT_OUT
    cases = form, form[0].upper() + form[1:], form.upper()
    if token in cases:
        return _Writing(cases.index(token))
    alike = not token.isascii() and len({simplified(plain(t)).lower() for t in (token, form)}) == 1
    return _Writing.VARIANT if alike else _Writing.SPELT  # the first as in ’ or 說


def _log_shares(outcomes: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    both = contexts * len(_Writing) + outcomes
    return np.log(np.bincount(both)[both] / np.bincount(contexts)[contexts])
