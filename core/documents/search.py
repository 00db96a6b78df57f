"""Ranking documents by cosine or by BM25. Either score is a sum over terms, of q × d."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.documents.postings import Hit, add_columns, top_hits
from core.documents.query import Query
from core.documents.weights import TermWeights, row_of, values_at
from core.explanation import Explanation, Step, Table, working
from core.messages import Message, msg
from core.text.ranking import best

_MOST_STEPS = 8


@dataclass(frozen=True, eq=False)
class Results:
    """Ranked by cosine. A subclass says how its own score falls into the terms' shares."""

    weights: TermWeights
    columns: np.ndarray  # the terms that count
    factors: np.ndarray  # q, for each of them
    hits: list[Hit]
    matches: int  # documents with any of the query's terms

    @property
    def own(self) -> int:
        """The first so many terms are the query's own."""
        return len(self.columns)

    def values(self, document: int) -> np.ndarray:
        """d, for each term."""
        return values_at(self.weights.unit, document, self.columns)

    def shares(self, document: int) -> np.ndarray:
        """What each term adds to a document's score."""
        return self.factors * self.values(document)

    def leading(
        self, document: int, top: int, hide_common: bool = False
    ) -> list[tuple[int, float]]:
        """The terms that add most, with their shares. The commonest are never all hidden."""
        shares = self.shares(document)
        listed = shares > 0
        if hide_common and (rare := listed & ~self.weights.counts.common(self.columns)).any():
            listed = rare
        places = np.flatnonzero(listed)[best(shares[listed], top)]
        return list(zip(self.columns[places].tolist(), shares[places].tolist(), strict=True))

    def explain(self, hit: Hit) -> Explanation:
        note = msg(
            "q is a term's weight in the query, which is weighed like a document, and d is its "
            "weight in this document. Both vectors are scaled to length 1, so the sum is the "
            "cosine of the angle between them."
        )
        return Explanation(self._title(hit), hit.score, self._sum(hit, "cos"), notes=(note,))

    def _title(self, hit: Hit) -> Message:
        return msg("Score of “{title}”", title=self.weights.corpus.title(hit.document))

    def _sum(self, hit: Hit, symbol: str) -> tuple[Step, ...]:
        values = self.values(hit.document)
        shares = self.factors * values
        order = np.argsort(-shares, kind="stable")
        order = order[shares[order] != 0] if len(order) > _MOST_STEPS else order
        steps = [
            Step(
                msg("“{term}”", term=self.weights.terms.name(self.columns[i])),
                "q × d",
                working("{} × {}", self.factors[i], values[i]),
                float(shares[i]),
            )
            for i in order[:_MOST_STEPS]
        ]
        if len(rest := order[_MOST_STEPS:]):
            label = msg("The other terms ({count:,})", count=len(rest))
            steps.append(Step(label, "Σ q × d", "", float(shares[rest].sum())))
        total = working(" + ".join(["{}"] * len(steps)), *(step.value for step in steps))
        formula = f"{symbol} = Σ q × d"
        return *steps, Step(
            msg("The sum over the terms"), formula, total * (len(steps) > 1), hit.score
        )


class Bm25Results(Results):
    def values(self, document: int) -> np.ndarray:
        return values_at(self.weights.matrix, document, self.columns)

    def explain(self, hit: Hit) -> Explanation:
        weights, counts = self.weights, self.weights.counts
        found = values_at(counts.matrix, hit.document, self.columns)
        rows = tuple(
            (weights.terms.name(column), int(count), int(counts.df[column]), weights.idf[column])
            for column, count in zip(self.columns[found > 0][:20], found[found > 0], strict=False)
        )
        table = Table(msg("The terms in this document"), (msg("Term"), "c", "df", "IDF"), rows)
        _, tf, idf = weights.settings.written()
        note = msg(
            "q is a term's count in the query, and d = TF × IDF is its BM25 weight here, with "
            "{tf} and {idf}. The document has n = {length:,} words, the average one μ = {mean:,.1f}"
            "; k₁ = {k1:g} and b = {b:g}.",
            tf=tf,
            idf=idf,
            length=int(counts.lengths[hit.document]),
            mean=counts.lengths.mean(),
            k1=weights.settings.k1,
            b=weights.settings.b,
        )
        return Explanation(self._title(hit), hit.score, self._sum(hit, "BM25"), (table,), (note,))


@dataclass(frozen=True, eq=False)
class Similar(Results):
    document: int

    def explain(self, hit: Hit) -> Explanation:
        title = self.weights.corpus.title
        names = {"first": title(self.document), "second": title(hit.document)}
        note = msg(
            "q is a term's weight in “{first}”, and d in “{second}”. Both vectors are scaled to "
            "length 1, so the sum is the cosine of the angle between them.",
            **names,
        )
        heading = msg("Similarity of “{first}” and “{second}”", **names)
        return Explanation(heading, hit.score, self._sum(hit, "cos"), notes=(note,))


class Ranker(Protocol):
    @property
    def weights(self) -> TermWeights:
        """A query is read with their terms."""

    def rank(self, query: Query, top: int) -> Results: ...


class Cosine:
    def __init__(self, weights: TermWeights) -> None:
        self.weights, self._columns = weights, weights.unit_by_term

    def rank(self, query: Query, top: int) -> Results:
        factors = self.weights.tf(query.counts, query.length) * self.weights.idf[query.columns]
        factors /= np.linalg.norm(factors) or 1
        scores, columns = add_columns(self._columns, query.columns, factors), self._columns
        matched = scores > 0
        for column in query.columns[factors == 0]:  # a term with no weight is found all the same
            matched[columns.indices[slice(*columns.indptr[column : column + 2])]] = True
        hits = top_hits(scores, matched, top)
        return Results(self.weights, query.columns, factors, hits, int(np.count_nonzero(matched)))


class Bm25:
    def __init__(self, weights: TermWeights) -> None:
        self.weights, self._columns = weights, weights.by_term

    def rank(self, query: Query, top: int) -> Results:
        scores = add_columns(self._columns, query.columns, query.counts)
        matched = scores > 0
        hits, matches = top_hits(scores, matched, top), int(np.count_nonzero(matched))
        return Bm25Results(self.weights, query.columns, query.counts, hits, matches)


def similar(weights: TermWeights, document: int, top: int) -> Similar:
    """The other documents with the highest cosine, if it is above 0."""
    row = row_of(weights.unit, document)
    columns, factors = weights.unit.indices[row], weights.unit.data[row]
    scores = add_columns(weights.unit_by_term, columns, factors)
    scores[document] = 0
    hits = top_hits(scores, scores > 0, top)
    return Similar(weights, columns, factors, hits, int(np.count_nonzero(scores)), document)
