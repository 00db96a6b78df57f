"""How well a model's suggestions serve someone who types some sentences.

Only words are offered, in any case. Chinese is judged character by character, so that no way of
cutting it into words has an advantage, and its keys are those of pinyin.
"""

import statistics
import time
from typing import NamedTuple

import numpy as np

from core.comparison.ratio import Ratio
from core.comparison.text import Text
from core.lm.completion import words_of
from core.lm.protocol import LanguageModel, State
from core.lm.trail import Trail
from core.progress import Progress
from core.text.chinese import HAN
from core.text.forms import is_word, plain
from core.text.tokenizer import tokenize

SHOWN = 5
_ASKED = 2 * SHOWN  # some are punctuation
_LONGEST_PREFIX, _IN_A_ROW = 6, 4


class Typed(NamedTuple):
    first: Ratio
    among_shown: Ratio
    keys_saved: Ratio
    milliseconds: float  # the median wait for a list


def type_out(model: LanguageModel, text: Text, words: int, progress: Progress) -> Typed | None:
    """About so many words: a few in a row from each sentence. None if there are none."""
    text = text.select(range(min(len(text.sentences), max(words // _IN_A_ROW, 1))))
    run, random = -(-words // len(text.sentences)), np.random.default_rng(0)
    tallies, waits = np.zeros((len(text.sentences), 5), np.int64), []
    for done, (sentence, tally) in enumerate(zip(text.sentences, tallies, strict=True)):
        trail, reached, units = Trail(), 0, _units(sentence, text)
        skipped = run * int(random.integers(max(-(-len(units) // run), 1)))
        last = (units := units[skipped : skipped + run])[-1][0] if units else 0
        for start, word in units:
            progress.update(done / len(tallies))
            before, began = words_of(model, sentence[:start]), time.perf_counter()
            offers = _offers(model, state := trail.state_after(model, before), "")
            waits.append(1000 * (time.perf_counter() - began))
            if HAN.match(word):
                fitting = [one for one in offers[:SHOWN] if sentence.startswith(one, start)]
                saved, keys = 0, _pinyin_keys(word)
                if start >= reached and fitting:
                    taken = max(fitting, key=len)[: last + 1 - start]
                    saved, reached = _pinyin_keys(taken) - 1, start + len(taken)
                offers = list(dict.fromkeys(one[0] for one in offers))
            else:
                word = plain(word).lower()
                saved, keys = _letters_saved(model, state, word, offers), len(word) + 1
            tally += word in offers[:1], word in offers[:SHOWN], saved, 1, keys
    first, shown, saved_keys, typed, all_keys = tallies.T
    if not waits:
        return None
    shares = Ratio(first, typed), Ratio(shown, typed), Ratio(saved_keys, all_keys)
    return Typed(*shares, statistics.median(waits))


def _units(sentence: str, text: Text) -> list[tuple[int, str]]:
    """Each word, or Chinese character, with its place."""
    tokens = (one for part in tokenize(sentence, text.tokens) for one in part if is_word(one.text))
    return [
        unit
        for word, start, _ in tokens
        for unit in (enumerate(word, start) if HAN.match(word) else [(start, word)])
    ]


def _offers(model: LanguageModel, state: State, prefix: str) -> list[str]:
    found = (plain(one.word).lower() for one in model.next_words(state, prefix, _ASKED))
    return list(dict.fromkeys(filter(is_word, found)))


def _letters_saved(model: LanguageModel, state: State, word: str, offers: list[str]) -> int:
    """One key takes an offer, with its space."""
    for typed in range(min(len(word), _LONGEST_PREFIX + 1)):
        if word in (_offers(model, state, word[:typed]) if typed else offers)[:SHOWN]:
            return len(word) - typed
    return 0


def _pinyin_keys(characters: str) -> int:
    from pypinyin import lazy_pinyin

    return sum(len(syllable) + 1 for syllable in lazy_pinyin(characters))
