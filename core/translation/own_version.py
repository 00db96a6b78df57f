"""A given translation word by word: P(target | source), beside a language model's P(target)."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.alignment import Word, aligned
from core.lm.protocol import END, LanguageModel
from core.messages import msg
from core.ngram.settings import NgramSettings
from core.ngram.train import train
from core.progress import Progress
from core.text.settings import CorpusSettings
from core.text.tokenizer import corpus_of, tokenize
from core.translation.pairs import Pairs
from core.translation.results import Followed

END_NAME = "</s>"


@dataclass(frozen=True, eq=False)
class OwnVersion:
    followed: Followed
    model: LanguageModel
    tokens: list[str]  # as the language model cuts the target
    alone: np.ndarray  # ln P of each
    words: list[Word]  # the places of each among the pieces, and among the tokens

    @property
    def log_probabilities(self) -> np.ndarray:
        """For each word: given the source, and by the language model alone."""
        sides = self.followed.log_probabilities, self.alone
        return np.array(
            [[s[at].sum() for s, at in zip(sides, w.places, strict=True)] for w in self.words]
        )

    def explain(self, row: int, side: int) -> Explanation:
        places = self.words[row].places[side]
        each = [self._factor(side, at) for at in range(places.start, places.stop)]
        if len(each) == 1:
            return each[0]
        steps = [Step(one.title, "", "", one.result) for one in each]
        product = working(" × ".join(["{}"] * len(each)), *(one.result for one in each))
        value = math.prod(one.result for one in each)
        steps.append(Step(msg("The product, by the chain rule"), "P", product, value))
        return Explanation(
            msg("Probability of “{word}”", word=self.words[row].text), value, tuple(steps)
        )

    def explain_total(self, side: int) -> Explanation:
        values = self.log_probabilities[:, side].tolist()
        formula = ("Σ ln P(yₜ | y₁ … yₜ₋₁, source)", "Σ ln P(yₜ | y₁ … yₜ₋₁)")[side]
        terms = working(" + ".join(["{}"] * len(values)), *values)
        step = Step(msg("By the chain rule, a term for each word"), formula, terms, sum(values))
        note = msg(
            "A translator is a language model that also sees the source. Where it is far surer "
            "than the language model, the source has told it what to say."
        )
        title = (msg("ln P(target | source)"), msg("ln P(target)"))[side]
        return Explanation(title, step.value, (step,), notes=(note,))

    def _factor(self, side: int, at: int) -> Explanation:
        if not side:
            return self.followed.explain_piece(at)
        if not (self.tokens[at] == END or self.model.reading.symbols(self.tokens[at])):
            step = Step(msg("The language model leaves such tokens out"), "", "", 1.0)
            return Explanation(msg("Probability of “{word}”", word=self.tokens[at]), 1.0, (step,))
        state = self.model.advance(self.model.start(), self.tokens[:at])
        return self.model.explain(state, self.tokens[at])


def own_version(translator: Any, model: LanguageModel, source: str, target: str) -> OwnVersion:
    followed = translator.follow_text(source, target := " ".join(target.split()))
    sentences = tokenize(target, dataclasses.replace(model.reading.tokens, tagged=False))
    tokens = [word for sentence in sentences for word in (*(t.text for t in sentence), END)]
    state, alone = model.start(), []
    for token in tokens:
        alone.append(model.score(state, [[token]])[0])
        state = model.advance(state, [token])
    pieces: Sequence[str] = [piece.replace("▁", " ") for piece in followed.target[:-1]]
    words = aligned(pieces, tokens[:-1])
    last = slice(len(pieces), len(pieces) + 1), slice(len(tokens) - 1, len(tokens))
    return OwnVersion(followed, model, tokens, np.array(alone), [*words, Word(END_NAME, last)])


def target_model(pairs: Pairs, progress: Progress) -> LanguageModel:
    """The default n-gram model of the targets: the same text, without its sources."""
    corpus = corpus_of("\n\n".join(pairs.targets), settings=CorpusSettings())
    return train(corpus, NgramSettings(), progress)
