"""Putting language models through the same tests on the same sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from core.comparison import correcting
from core.comparison.costs import costs_of
from core.comparison.measures import MEASURES, Result
from core.comparison.ratio import Ratio
from core.comparison.settings import CompareSettings
from core.comparison.suggesting import type_out
from core.comparison.text import Text, members_of
from core.explanation import Explanation, figure
from core.messages import Message, UserError, msg, plural
from core.progress import Progress
from core.spelling.chinese.general import load_chinese
from core.spelling.english.general import load_english
from core.spelling.speller import Speller
from core.text.chinese import HAN
from core.text.corpus import Corpus
from core.text.settings import TokenSettings

_LONGEST_PHRASE = 3  # tokens
_MOST_SEEN = 0.8  # a model that has seen more of the text is left out, and not the sentences

Named = tuple[str, Any]


@dataclass(frozen=True, eq=False)
class Contest:
    name: str  # of the text
    fingerprint: str
    text: Text
    results: list[Result]
    notes: list[Message]

    @property
    def keys(self) -> list[str]:
        """The measures that some model has."""
        return [key for key in MEASURES if any(key in one.figures for one in self.results)]

    def rivals(self, key: str, result: Result) -> list[Result]:
        """Those whose figure may be set beside this one's, itself too."""
        found = (one for one in self.results if not math.isnan(one.value(key)))
        return [one for one in found if key not in one.kinds or one.kinds[key] == result.kinds[key]]

    def field(self, key: str) -> list[Result]:
        """Those whose figures compare, the best first."""
        leader = min(
            self.results, key=lambda one: np.nan_to_num(one.value("bits_per_character"), nan=np.inf)
        )
        return sorted(
            self.rivals(key, leader), key=lambda one: -MEASURES[key].better * one.value(key)
        )

    def cell(self, key: str, result: Result) -> str:
        """A figure, with half of its interval; or in brackets, if it does not compare."""
        pattern, interval = MEASURES[key].format, result.interval(key)
        text = figure(result.value(key), pattern)
        if key in result.figures and result not in self.field(key):
            return f"({text})"
        return f"{text} ± {figure((interval[1] - interval[0]) / 2, pattern)}" if interval else text

    def explain(self, key: str, result: Result) -> Explanation:
        return result.explain(key, self.rivals(key, result))


def compare(
    models: Sequence[Named],
    corpus: Corpus,
    settings: CompareSettings,
    cache: Path,
    progress: Progress,
    errors: correcting.Errors = (),
) -> Contest:
    """`cache` is the spelling checker's. Without `errors`, some are drawn from its error models."""
    progress.update(0, msg("Reading the text"))
    models, text, notes = _level(models, Text.of(corpus, settings.most_tokens), corpus.name)
    sample, quiet = text.sample(settings.trials, settings.seed), progress.part(0, 0)
    clauses = correcting.clauses_of(sample, settings.trials)
    if errors:
        errors, dropped = _new_errors(models, errors)
        note = msg(
            "Rows of the error file left out, since a model has seen them: {count:,}.",
            count=dropped,
        )
        notes += [note] * bool(dropped)
    chinese = any(map(HAN.search, (*text.sentences, *(typed for typed, _ in errors))))
    speller = Speller(load_english(cache, quiet), load_chinese(cache, quiet) if chinese else None)
    if errors:
        trials = correcting.given_trials(speller, errors, max(settings.trials, len(errors)), quiet)
    else:
        trials = correcting.drawn_trials(speller, sample, settings.trials, settings.seed, quiet)

    results = []
    for done, (name, model) in enumerate(models):
        part = progress.part(done / len(models), (done + 1) / len(models))
        part.update(0, msg("{name}", name=name))
        result = _scored(name, model, text, part.part(0, 0.25))
        if typed := type_out(model, sample, settings.trials, part.part(0.25, 0.65)):
            keys = "top_1", "top_5", "keystrokes_saved", "query_milliseconds"
            result.figures.update(zip(keys, typed, strict=True))
        if trials:
            result.figures["spelling_accuracy"] = correcting.corrected(
                model, trials, part.part(0.65, 0.75)
            )
        if clauses and speller.chinese:
            read = correcting.from_pinyin(model, speller.chinese, clauses, part.part(0.75, 1))
            result.figures["pinyin_accuracy"] = read
        for key in result.figures:  # so that no drawing is left for the window's thread
            result.interval(key)
        results.append(result)
    return Contest(corpus.name, corpus.fingerprint, text, results, notes)


def _level(
    models: Sequence[Named], text: Text, name: str
) -> tuple[list[Named], Text, list[Message]]:
    """Without the sentences that a model was trained on; or without it, if that is most of them."""
    kept, notes, seen = [], [], np.zeros(len(text.sentences), bool)
    for one in models:
        if (own := text.seen_by(one[1])).mean() > _MOST_SEEN:
            notes.append(msg("“{name}” was trained on this text, so it is left out.", name=one[0]))
            continue
        if not all(member.record.sketch[-1] for member in members_of(one[1])):
            notes.append(
                msg(
                    "“{name}” does not say what it was trained on. It may have seen this text.",
                    name=one[0],
                )
            )
        kept.append(one)
        seen |= own
    if not kept or seen.all():
        raise UserError(
            msg(
                "The models were trained on “{name}”. Choose a text that is new to them.", name=name
            )
        )
    if count := int(seen.sum()):
        notes.append(
            plural(
                "{count:,} sentence is left out, since a model has seen it or its passage.",
                "{count:,} sentences are left out, since a model has seen them or their passages.",
                count,
            )
        )
    return kept, text.select(np.flatnonzero(~seen)), notes


def _new_errors(
    models: Sequence[Named], errors: correcting.Errors
) -> tuple[correcting.Errors, int]:
    """Without the sentences that a model was trained on, and their number. Single words stay."""
    text = Text([meant for _, meant in errors], TokenSettings())
    seen = np.any([text.seen_by(model) for _, model in models], 0)
    seen &= np.diff(text.corpus.document_tokens) > _LONGEST_PHRASE
    if seen.all():
        raise UserError(msg("A model was trained on the error file's sentences. Choose others."))
    return [pair for pair, old in zip(errors, seen, strict=True) if not old], int(seen.sum())


def _scored(name: str, model: Any, text: Text, progress: Progress) -> Result:
    costs = costs_of(model, text.read_by(model.reading.tokens), progress)
    kinds = {
        "perplexity": (model.reading, model.predicts_ends, costs.unknown.tobytes()),
        "oov_rate": model.reading,
    }
    result = Result(name, costs if model.normalised else None, kinds)
    predictions = costs.by_sentence(costs.predictions)
    result.figures["oov_rate"] = Ratio(costs.by_sentence(costs.unknown), predictions)
    if model.normalised:
        bits = costs.by_sentence(costs.bits)
        result.figures.update(
            bits_per_character=Ratio(bits, text.characters),
            fair_perplexity=Ratio(bits, np.diff(text.corpus.document_tokens) + 1),
            perplexity=Ratio(costs.by_sentence(costs.surprise), predictions),
        )
    times = [one.record.facts.get("seconds") for one in members_of(model)]
    if None not in times:
        result.figures["training_seconds"] = sum(times)
    size = sum(array.nbytes for array in model.arrays().values())
    result.figures["megabytes"] = (size or 4 * model.record.facts["parameters"]) / 1e6
    return result
