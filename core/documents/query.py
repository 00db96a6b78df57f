"""Reading a query as the documents were read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.documents.terms import Terms, reduced


class Query(NamedTuple):
    columns: np.ndarray  # its terms, in order of first use
    counts: np.ndarray
    length: int  # its words, stop words aside
    unknown: list[str]  # words that no document has
    left_out: list[str]  # words that the settings leave out
    completed: str  # the word that an unfinished last one was taken for, if any


def read_query(terms: Terms, text: str, typing: bool = False) -> Query:
    """While the user is `typing`, an unknown last word stands for the commonest that it begins."""
    words = terms.words
    forms, completed = words.reading.forms(text), ""
    if typing and forms and text[-1].isalnum():
        (last,) = reduced(forms[-1:], words.settings)
        if last and last not in words.vocabulary:
            completed = next((form for form in words.forms.words if form.startswith(forms[-1])), "")
    return _query(terms, [*forms[:-1], completed] if completed else forms, completed)


def read_queries(terms: Terms, texts: Sequence[str]) -> list[Query]:
    return [_query(terms, forms, "") for forms in terms.words.reading.forms_of_each(texts)]


def _query(terms: Terms, forms: list[str], completed: str) -> Query:
    names = reduced(forms, terms.words.settings)
    ids = terms.ids(names)
    singles = terms.of_word[ids].tolist()
    counted = ids[np.array(list(map(bool, names)), bool)]
    tally = Counter(singles + terms.of_pairs(counted).tolist())
    tally.pop(-1, None)
    missing = {
        form: bool(name) and word < 0
        for form, name, word, column in zip(forms, names, ids.tolist(), singles, strict=True)
        if column < 0
    }
    return Query(
        np.array(list(tally), np.int64),
        np.array(list(tally.values()), np.int64),
        len(counted),
        [form for form, unknown in missing.items() if unknown],
        [form for form, unknown in missing.items() if not unknown],
        completed,
    )
