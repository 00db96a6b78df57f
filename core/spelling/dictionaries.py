"""Word lists and Hunspell dictionaries that the user brings."""

import functools
import io
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.messages import UserError, msg
from core.progress import Progress
from core.spelling.lexicon import Lexicon
from core.text.forms import plain
from core.text.word_lists import WordList

_MOST_FORMS = 1_500_000  # to suggest from; a form beyond these is still accepted
_FLAT_SHARE = 5e-6
_RAREST = 1e-8
_LANGUAGE = re.compile(r"([a-z]{2})(?:[_-]\w+)?")


@dataclass(frozen=True, eq=False)
class Dictionary:
    lexicon: Lexicon
    accepts: Callable[[str], bool]

    def __contains__(self, word: str) -> bool:
        return self.accepts(word)


def dictionary_of(source: WordList, progress: Progress) -> Dictionary:
    if source.affixes is None:
        return listed_words(source.words.split("\n"))
    try:
        hunspell = read_hunspell(source.affixes, source.words)
        suggested: dict[str, str] = {}
        for form, suggestable in hunspell_forms(hunspell, progress):
            if suggestable and len(suggested) < _MOST_FORMS and form.strip():
                suggested.setdefault(form.lower(), form)
    except ValueError, LookupError, TypeError, AttributeError, StopIteration, re.error:
        reason = msg("The affix file of “{name}” is not in Hunspell's format.", name=source.name)
        raise UserError(reason) from None
    lexicon = Lexicon(list(suggested.values()), _log_priors(list(suggested), source.name))
    return Dictionary(lexicon, functools.lru_cache(maxsize=100_000)(hunspell.lookup))


def listed_words(words: list[str] | tuple[str, ...]) -> Dictionary:
    """Each is accepted in any case, and with 's."""
    usual = {word.lower(): word for word in map(plain, words) if word}
    lexicon = Lexicon(list(usual.values()), np.full(len(usual), math.log(_FLAT_SHARE)))
    return Dictionary(lexicon, lambda word: word.lower() in usual or word_key(word) in usual)


def word_key(word: str) -> str:
    """What a list of the user's own knows a word by."""
    return plain(word).lower().removesuffix("'s")


def read_hunspell(affixes: str, words: str) -> Any:
    from spylls.hunspell import Dictionary, readers
    from spylls.hunspell.readers.file_reader import BaseReader

    class Decoded(BaseReader):
        def reset_encoding(self, encoding: str) -> None:
            pass

    aff, context = readers.read_aff(Decoded(io.StringIO(affixes, None)))
    return Dictionary(
        aff, readers.read_dic(Decoded(io.StringIO(words, None)), aff=aff, context=context)
    )


def hunspell_forms(dictionary: Any, progress: Progress) -> Iterator[tuple[str, bool]]:
    """Each form with at most one suffix and one prefix, and whether it may be suggested."""
    affixes, entries = dictionary.aff, dictionary.dic.words
    forbidden = {entry.stem for entry in entries if affixes.FORBIDDENWORD in entry.flags}
    for done, entry in enumerate(entries):
        progress.update(done / len(entries))
        if entry.flags & {affixes.ONLYINCOMPOUND, affixes.FORBIDDENWORD}:
            continue
        forms = [(entry.stem, True)]  # with whether a prefix may join it
        for flag in entry.flags:
            forms += [
                (entry.stem.removesuffix(suffix.strip) + suffix.add, suffix.crossproduct)
                for suffix in affixes.SFX.get(flag, ())
                if suffix.cond_regexp.search(entry.stem) and _stands_alone(suffix, affixes)
            ]
        prefixed = [
            prefix.add + form.removeprefix(prefix.strip)
            for flag in entry.flags
            for prefix in affixes.PFX.get(flag, ())
            for form, joins in (forms if prefix.crossproduct else forms[:1])
            if joins and prefix.cond_regexp.search(form) and _stands_alone(prefix, affixes)
        ]
        for form in (*(form for form, _ in forms[affixes.NEEDAFFIX in entry.flags :]), *prefixed):
            if form not in forbidden:
                yield form, affixes.NOSUGGEST not in entry.flags


def _stands_alone(affix: Any, affixes: Any) -> bool:
    return not affix.flags & {affixes.ONLYINCOMPOUND, affixes.NEEDAFFIX, affixes.CIRCUMFIX}


def _log_priors(keys: list[str], name: str) -> np.ndarray:
    """Word frequencies, if a name such as de_DE tells the language."""
    import wordfreq

    language = _LANGUAGE.fullmatch(name)
    if not language or language[1] not in wordfreq.available_languages("small"):
        return np.full(len(keys), math.log(_FLAT_SHARE))
    frequencies = wordfreq.get_frequency_dict(language[1], "small")
    return np.log([frequencies.get(key.casefold(), _RAREST) for key in keys])
