"""Ranking documents by the cosine between their weights and a query's."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.documents.weights import TermWeights
from core.explanation import Explanation, Step, working
from core.messages import msg
from core.text.ranking import best


class Hit(NamedTuple):
    document: int
    score: float


@dataclass(frozen=True, eq=False)
class Results:
    weights: TermWeights
    query: dict[int, float]  # the weight of each known term, scaled to length 1
    unknown: list[str]  # words of the query that no document has
    hits: list[Hit]
    matches: int  # documents with any of the terms

    def explain(self, hit: Hit) -> Explanation:
        row = self.weights.matrix[[hit.document]].toarray()[0]
        steps = [
            Step(
                msg(
                    "“{term}”: its weight in the query, times its weight in the document",
                    term=self.weights.vocabulary.usual[term],
                ),
                "q × d",
                working("{} × {}", weight, row[term]),
                weight * row[term],
            )
            for term, weight in self.query.items()
        ]
        total = working(" + ".join(["{}"] * len(steps)), *(step.value for step in steps))
        return Explanation(
            msg("Score of “{title}”", title=self.weights.corpus.title(hit.document)),
            hit.score,
            (
                *steps,
                Step(msg("The sum over the query's terms"), "cos = Σ q × d", total, hit.score),
            ),
            notes=(
                msg(
                    "The query is weighed like a document. Both TF-IDF vectors have length 1, so "
                    "this sum is the cosine of the angle between them."
                ),
            ),
        )


def search(weights: TermWeights, text: str, top: int) -> Results:
    index = weights.vocabulary.index
    counts = Counter(weights.reading.forms(text))
    query = {
        index[word]: n * weights.idf[index[word]] for word, n in counts.items() if word in index
    }
    length = np.linalg.norm(list(query.values()))
    query = {term: float(weight / length) for term, weight in query.items()}

    columns, scores = weights.by_term, np.zeros(weights.corpus.document_count)
    for term, weight in query.items():
        column = slice(*columns.indptr[term : term + 2])
        scores[columns.indices[column]] += weight * columns.data[column]
    matches = np.flatnonzero(scores)
    ranked = matches[best(scores[matches], top)]
    hits = list(map(Hit, ranked.tolist(), scores[ranked].tolist()))
    return Results(
        weights, query, [word for word in counts if word not in index], hits, len(matches)
    )
