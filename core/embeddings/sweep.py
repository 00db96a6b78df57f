"""Training again and again with one thing changed, to set quality against training time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.embeddings.evaluation import evaluate
from core.embeddings.judgements import Judgements
from core.embeddings.settings import METHODS, EmbeddingSettings
from core.embeddings.train import train
from core.embeddings.vectors import EmbeddingModel
from core.explanation import Explanation
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.tokenizer import corpus_of

VARIED = {
    "dim": msg("Dimensions"),
    "method": msg("Method"),
    "size": msg("Corpus size"),
    "corpus": msg("Corpus"),
}
_DIMENSIONS = (10, 25, 50, 100, 200, 300)
_SHARES = (0.125, 0.25, 0.5, 1.0)


class Run(NamedTuple):
    name: Message | str
    corpus: Corpus
    settings: EmbeddingSettings
    share: float = 1.0  # of the corpus's sentences


class Mark(NamedTuple):
    """What is left of a `Score` once its model has gone."""

    value: float
    coverage: float
    explanation: Explanation
    coverage_explanation: Explanation


class Outcome(NamedTuple):
    name: Message | str
    seconds: float | None  # of training, if that is known
    marks: tuple[Mark, ...]  # one for each file of judgements; none if training failed
    problem: Message | None = None


def plan(varied: str, settings: EmbeddingSettings, corpora: Sequence[Corpus]) -> list[Run]:
    """All but a sweep over the corpus itself use the first corpus."""
    first = corpora[0]
    if varied == "dim":
        return [Run(str(dim), first, settings.updated({"dim": dim})) for dim in _DIMENSIONS]
    if varied == "method":
        return [Run(name, first, settings.updated({"method": m})) for m, name in METHODS.items()]
    if varied == "size":
        whole = settings.fitted(first.token_count, len(first.types))  # or less text has more passes
        settings = settings.updated({"epochs": whole.epochs, "min_count": whole.min_count})
        return [Run(f"{100 * share:g}%", first, settings, share) for share in _SHARES]
    return [Run(corpus.name, corpus, settings) for corpus in corpora]


def judge(
    name: Message | str, model: EmbeddingModel, files: Sequence[Judgements], progress: Progress
) -> Outcome:
    scores = (evaluate(model, judgements, progress.muted()) for judgements in files)
    marks = (Mark(s.value, s.coverage, s.explain(), s.explain_coverage()) for s in scores)
    return Outcome(name, model.record.facts.get("seconds"), tuple(marks))


def sweep(
    runs: Sequence[Run], files: Sequence[Judgements], progress: Progress
) -> Iterator[Outcome]:
    """The models are not kept. One that is stopped early is left out."""
    for method in {run.settings.method for run in runs}:  # so that no run pays for loading code
        brief = EmbeddingSettings(method=method, epochs=1, min_count=1)
        train(corpus_of("a b c"), brief, progress.muted())
    for done, run in enumerate(runs):
        part, corpus = progress.part(done / len(runs), (done + 1) / len(runs)), run.corpus
        if run.share < 1:  # each share holds the smaller ones
            chances = np.random.default_rng(run.settings.seed).random(corpus.sentence_count)
            corpus = corpus.select(chances < run.share)
        try:
            model = train(corpus, run.settings, part.unwatched())
        except UserError as error:
            yield Outcome(run.name, None, (), error.message)
            continue
        if progress.stopped:
            return
        yield judge(run.name, model, files, progress)
