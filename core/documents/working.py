"""How one weight comes about."""

import numpy as np

from core.documents.weights import TermWeights, values_at
from core.explanation import Explanation, Step, working
from core.messages import Message, msg

_ABOUT = {
    "one-hot": msg("A document's one-hot vectors add up to its bag of words, which is used here."),
    "set": msg("A set of words keeps only whether a term occurs: 1 if it does, and 0 if not."),
    "bag": msg("A bag of words keeps how often each term occurs, and forgets their order."),
}


def explain_weight(weights: TermWeights, document: int, column: int) -> Explanation:
    settings, columns = weights.settings, np.array([column])
    count = int(values_at(weights.counts.matrix, document, columns)[0])
    weight = float(values_at(weights.matrix, document, columns)[0])
    title = msg(
        "Weight of “{term}” in “{title}”",
        term=weights.terms.name(column),
        title=weights.corpus.title(document),
    )
    steps = [Step(msg("Times it occurs in this document"), "c", "", count)]
    if not (settings.has_idf and count):
        steps.append(Step(msg("Its weight"), "w", "", weight))
        note = _ABOUT.get(settings.weighting, msg("A term that does not occur has no weight."))
        return Explanation(title, weight, tuple(steps), notes=(note,))

    length, idf = int(weights.counts.lengths[document]), float(weights.idf[column])
    tf = float(weights.tf(count, length))
    numbers = {"c": count, "n": length, "k₁": settings.k1, "b": settings.b}
    if settings.weighting == "bm25" or settings.tf == "relative":
        steps.append(Step(msg("Words in this document"), "n", "", length))
    if settings.weighting == "bm25":
        numbers["μ"] = float(weights.counts.lengths.mean())
        steps.append(Step(msg("Words in the average document"), "μ", "", numbers["μ"]))
    label = msg("Term frequency: {name}", name=settings.tf_formula.name)
    tf_step = settings.tf_formula.step(label, "TF", settings.base, numbers, tf)
    steps = [*steps, tf_step] if tf_step.working else [tf_step]
    product = Step(msg("Their product"), "TF × IDF", working("{} × {}", tf, idf), tf * idf)
    steps += [*_idf_steps(weights, column), product]
    notes = _notes(weights, column)
    if settings.normalised and (norm := float(weights.norms[document])):
        steps += [
            Step(msg("The length of the document's vector"), "L = √Σ (TF × IDF)²", "", norm),
            Step(
                msg("Scaled, so that long documents have no advantage"),
                "TF × IDF / L",
                working("{} / {}", tf * idf, norm),
                weight,
            ),
        ]
    elif settings.normalised:
        notes.append(msg("All of this document's weights are 0, so its vector is not scaled."))
    return Explanation(title, weight, tuple(steps), notes=tuple(notes))


def explain_idf(weights: TermWeights, column: int) -> Explanation:
    title = msg("IDF of “{term}”", term=weights.terms.name(column))
    steps = _idf_steps(weights, column)
    if not weights.settings.has_idf:
        title = msg("Documents with “{term}”", term=weights.terms.name(column))
        return Explanation(title, steps[0].value, steps[:1])
    return Explanation(title, steps[-1].value, steps, notes=tuple(_notes(weights, column)))


def _idf_steps(weights: TermWeights, column: int) -> tuple[Step, Step]:
    formula, documents = weights.settings.idf_formula, weights.corpus.document_count
    df, idf = int(weights.counts.df[column]), float(weights.idf[column])
    label = msg("Inverse document frequency: {name}", name=formula.name)
    return (
        Step(msg("Documents that contain it, of N = {count:,}", count=documents), "df", "", df),
        formula.step(label, "IDF", weights.settings.base, {"N": documents, "df": df}, idf)
        if df or idf
        else Step(msg("No document has it, so it counts for nothing"), "IDF", "", idf),
    )


def _notes(weights: TermWeights, column: int) -> list[Message]:
    settings, idf = weights.settings, weights.idf[column]
    if settings.weighting == "bm25":
        return [msg("This is BM25 in Lucene's form, with natural logarithms.")]
    convention = {
        "smooth": msg("This is scikit-learn's smooth IDF."),
        "textbook": msg("This is the textbook IDF: the 1 added to df keeps it from dividing by 0."),
        "plain": msg("This is the plain IDF."),
        "plus-one": msg("This is scikit-learn's IDF without smoothing."),
        "none": msg("No IDF is used."),
    }[settings.idf]
    notes = [
        msg(
            "{convention} The logs' base is {base}.", convention=convention, base=settings.base.name
        )
    ]
    if idf < 0:
        notes.append(
            msg(
                "Every document has this term, so N / (df + 1) is below 1 and its log is "
                "negative. That is no mistake: the term tells no document from another."
            )
        )
    elif idf == 0 and weights.counts.df[column]:
        notes.append(
            msg("All documents but one have this term, so N / (df + 1) is 1 and its log is 0.")
            if settings.idf == "textbook"
            else msg("Every document has this term, so N / df is 1 and its log is 0.")
        )
    return notes


def remarks(weights: TermWeights) -> list[Message]:
    """What the user should know about these weights."""
    found, df = [], weights.counts.df
    if weights.corpus.document_count == 1 and weights.settings.has_idf:
        found.append(
            msg(
                "IDF compares documents, and there is only one. Add more, or make each line or "
                "each block of lines a document."
            )
        )
    elif weights.settings.idf == "textbook" and (low := int(((weights.idf <= 0) & (df > 0)).sum())):
        found.append(
            msg(
                "Terms with an IDF of 0 or less: {count:,}. They are in all documents, or all but "
                "one, so N / (df + 1) is at most 1.",
                count=low,
            )
        )
    if len(absent := np.flatnonzero(df == 0)):
        names = ", ".join(map(weights.terms.name, absent[:8])) + ", …" * (len(absent) > 8)
        found.append(msg("In the dictionary, but counted in no document: {words}", words=names))
    return found
