"""Letting any language model write, by drawing one piece after another."""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np

from core.explanation import Explanation, Step, working
from core.lm.completion import continued, words_of
from core.lm.passage import Passage, Piece
from core.lm.protocol import END, UNKNOWN, LanguageModel
from core.messages import UserError, msg
from core.progress import Progress
from core.settings import Settings, setting
from core.text.ranking import best
from core.text.reading import Fragment


@dataclass(frozen=True)
class Sampling(Settings):
    temperature: float = setting(
        1.0,
        msg("Temperature"),
        msg("Below 1, likely tokens gain; above 1, unlikely ones. At 0 it takes the likeliest."),
        range=(0.0, 10.0),
    )
    top_k: int = setting(
        0,
        msg("Top-k"),
        msg("Draw only among this many of the likeliest tokens. 0 keeps them all."),
        range=(0, 1_000_000),
    )
    top_p: float = setting(
        1.0,
        msg("Top-p"),
        msg("Draw only among the likeliest tokens that together have this probability."),
        range=(0.01, 1.0),
    )
    seed: int = setting(
        1, msg("Seed"), msg("The same seed gives the same text."), range=(0, 999_999)
    )
    sentences: int = setting(
        5, msg("Sentences"), msg("How many to write, each from the same start."), range=(1, 1000)
    )
    length: int = setting(
        80, msg("Longest"), msg("A sentence is cut off after this many tokens."), range=(1, 2000)
    )


@dataclass(frozen=True)
class Written(Passage):
    chances: tuple[float, ...] = ()  # with which each piece was drawn

    def explain_piece(self, at: int) -> Explanation:
        explanation = super().explain_piece(at)
        probability, chance = math.exp(self.pieces[at].log_probability), self.chances[at]
        drawn = Step(
            msg("Its chance in the draw: temperature, top-k and top-p scale P by a factor f"),
            "P × f",
            working("{} × {}", probability, chance / probability),
            chance,
        )
        return dataclasses.replace(explanation, result=chance, steps=(*explanation.steps, drawn))


def shaped(probabilities: np.ndarray, sampling: Sampling) -> tuple[np.ndarray, np.ndarray]:
    """The candidates and their chances, after the temperature, top-k and top-p in that order."""
    top_k = sampling.top_k if sampling.temperature else 1
    kept = best(probabilities, top_k) if top_k else np.arange(len(probabilities))
    chances = (probabilities[kept] / probabilities.max()) ** (1 / (sampling.temperature or 1))
    chances /= chances.sum()
    if sampling.top_p < 1:  # tokens too light to be among the chosen need no sorting
        likely = np.flatnonzero(chances > (1 - sampling.top_p) / len(chances))
        likely = likely[np.argsort(-chances[likely], kind="stable")]
        likely = likely[: np.searchsorted(np.cumsum(chances[likely]), sampling.top_p) + 1]
        kept, chances = kept[likely], chances[likely] / chances[likely].sum()
    return kept, chances


def generate(
    model: LanguageModel, start: str, sampling: Sampling, progress: Progress
) -> list[Written]:
    """Sentences that go on from `start`. The unknown word is never drawn."""
    random, context = np.random.default_rng(sampling.seed), words_of(model, start)
    opening = model.advance(model.start(), context)
    unknown = model.next_pieces(opening)[0].index(UNKNOWN)
    written: list[Written] = []
    while len(written) < sampling.sentences:
        progress.update(len(written) / sampling.sentences)
        state, pieces, drawn = opening, [], []
        text = f"{start.strip()} " if start.strip() else ""
        for _ in range(sampling.length):
            progress.check()
            words, probabilities = model.next_pieces(state)
            probabilities[unknown] = 0
            if not probabilities.any():
                break
            kept, chances = shaped(probabilities, sampling)
            at = random.choice(len(kept), p=chances)
            word = words[kept[at]]
            pieces.append(Piece(word, math.log(probabilities[kept[at]])))
            drawn.append(float(chances[at]))
            if word == END:
                break
            if isinstance(word, Fragment) and len(pieces) == 1:
                text = text.rstrip()
            state, text = model.advance(state, [word]), continued(text, word, model.reading)
        if not pieces:
            raise UserError(msg("The model knows no word that may follow this. Try another start."))
        written.append(Written(model, text.strip(), pieces, context, start, tuple(drawn)))
    return written
