"""All smoothing methods at all orders, from one count, on the same held-out text."""

import dataclasses
import math
from dataclasses import dataclass

from core.budget import claim_memory
from core.explanation import Explanation
from core.lm.perplexity import Perplexity, perplexity
from core.lm.settings import UNITS
from core.messages import Message, UserError, msg
from core.model import record_of
from core.ngram.model import smoothed
from core.ngram.settings import HIGHEST_ORDER, NgramSettings
from core.ngram.smoothing import METHODS
from core.ngram.train import count_corpus, encoded
from core.ngram.tuning import tune
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.split import HeldOut, split

ORDERS = range(1, HIGHEST_ORDER + 1)


@dataclass(frozen=True)
class Contest:
    corpus: str  # its name
    settings: NgramSettings  # for what was counted
    results: dict[tuple[str, int], Perplexity]  # by method and order; none for unnormalised scores

    @property
    def winner(self) -> tuple[str, int]:
        return min(self.results, key=lambda key: round(self.results[key].value, 9))

    @property
    def unit(self) -> Message:
        return UNITS[self.settings.unit]

    def finite(self, method: str) -> list[tuple[int, float]]:
        """A method's orders with their perplexities, where those are finite."""
        found = ((n, one.value) for (name, n), one in self.results.items() if name == method)
        return [(order, value) for order, value in found if math.isfinite(value)]

    def explain(self, method: str, order: int) -> Explanation:
        title = msg("{method}, order {order}", method=METHODS[method].label, order=order)
        if (method, order) not in self.results:
            return Explanation(title, math.nan, (), notes=(METHODS[method].legend,))
        explanation = self.results[method, order].explain()
        notes = (METHODS[method].legend, *explanation.notes)
        return dataclasses.replace(explanation, title=title, notes=notes)


def hold_contest(
    corpus: Corpus, held_out: HeldOut, settings: NgramSettings, progress: Progress
) -> Contest:
    """It publishes the results after each order. Of the settings, only what is counted matters."""
    settings = (
        settings.automatic().updated({"textbook": False, "order": HIGHEST_ORDER}).resolved(corpus)
    )
    claim_memory(corpus, settings.updated({"smoothing": "katz"}), progress)
    training, validation, test = split(corpus, held_out, progress.part(0, 0))
    symbols, counts = count_corpus(training, settings, progress.part(0, 0.1))
    if encoded(symbols, test, progress) is None:
        raise UserError(
            msg(
                "No text is held out to compare on. Use more text, or give your own test text "
                "under Corpus, Held-out, or with --test."
            )
        )
    record, ids = record_of(training, settings), encoded(symbols, validation, progress)
    contest = Contest(corpus.name, settings, {})
    methods = [name for name, method in METHODS.items() if method.normalised]
    done, total = 0, len(methods) * int(counts.levels[2:].sum())
    for order in ORDERS:
        cut = counts.cut(order)
        for name in methods:
            stage = progress.part(0.1, 1).part(done / total, done / total)
            stage.update(0, msg("{method}, order {order}", method=METHODS[name].label, order=order))
            ours = settings.updated({"order": order, "smoothing": name})
            made = dataclasses.replace(record, settings=ours)
            model = smoothed(symbols, cut, made, tune(cut, ours, ids, stage), stage)
            results = {**contest.results, (name, order): perplexity(model, test, stage)}
            contest, done = dataclasses.replace(contest, results=results), done + len(cut.words)
            del model
        progress.publish(contest)
    return contest
