"""How training treats one word, worked out: subsampling, negative sampling, its Huffman path."""

import numpy as np

from core.embeddings.paths import huffman
from core.embeddings.sampling import NOISE_POWER, keep_probabilities, noise_probabilities
from core.embeddings.vectors import EmbeddingModel
from core.explanation import Explanation, Step, Table, working
from core.messages import msg


def _share(model: EmbeddingModel, row: int) -> Step:
    counts = model.vectors.vocabulary.counts
    count, total = int(counts[row]), int(counts.sum())
    label = msg("The word's share of the words that have vectors")
    return Step(label, "f = count / N", working("{} / {}", count, total), count / total)


def explain_keeping(model: EmbeddingModel, row: int) -> Explanation:
    threshold, share = model.record.settings.subsample or 0, _share(model, row)
    chance = float(keep_probabilities(model.vectors.vocabulary.counts, threshold)[row])
    steps = [share]
    if threshold:
        ratio = threshold / share.value
        arithmetic = working("sqrt({0} / {1}) + {0} / {1}", threshold, share.value)
        label = msg("With the subsampling threshold t")
        steps.append(Step(label, "sqrt(t / f) + t / f", arithmetic, ratio**0.5 + ratio))
    if chance == 1:
        steps.append(Step(msg("It is always kept"), "P(keep)", "", 1))
    note = msg(
        "Very common words teach little, so each occurrence is skipped by chance before windows "
        "are formed. This is the word2vec program's formula; the paper has sqrt(t / f) alone."
    )
    title = msg("The chance that “{word}” is kept", word=model.vectors.name(row))
    return Explanation(title, chance, tuple(steps), (), (note,))


def explain_noise(model: EmbeddingModel, row: int) -> Explanation:
    counts = model.vectors.vocabulary.counts
    chance, whole = float(noise_probabilities(counts)[row]), float((counts**NOISE_POWER).sum())
    steps = (
        _share(model, row),
        Step(msg("All counts, each raised to the power 0.75"), "Z = Σ count^0.75", "", whole),
        Step(
            msg("The word's part of that"),
            "count^0.75 / Z",
            working("{}^{} / {}", int(counts[row]), NOISE_POWER, whole),
            chance,
        ),
    )
    notes = [msg("The power gives rare words more than their share, and common words less.")]
    if model.record.settings.objective != "negative":
        notes.append(msg("This model was trained without negative sampling."))
    title = msg("The chance that a negative sample is “{word}”", word=model.vectors.name(row))
    return Explanation(title, chance, steps, (), tuple(notes))


def explain_path(model: EmbeddingModel, row: int) -> Explanation:
    counts = model.vectors.vocabulary.counts
    paths = huffman(counts)
    forks, answers = paths.of(row)
    lengths = np.diff(paths.offsets)
    owners, rows = np.repeat(np.arange(len(counts)), lengths), []
    for fork, answer in zip(forks.tolist(), answers.tolist(), strict=True):
        below = owners[paths.turns == 2 * fork + answer]
        rows.append((str(fork), answer, len(below), model.vectors.name(below[0])))
    headers = msg("Fork"), msg("Turn"), msg("Words left"), msg("Commonest")
    code = "".join(map(str, answers.tolist()))
    steps = (
        Step(msg("Words that the full softmax would score"), "V", "", len(counts)),
        Step(
            msg("The mean length of a path, over the text"),
            "Σ count × length / N",
            working("{} / {}", int(counts @ lengths), int(counts.sum())),
            float(counts @ lengths / counts.sum()),
        ),
        Step(msg("The length of this word's code, {code}", code=code), "", "", len(forks)),
    )
    notes = [
        msg(
            "The tree joins the two rarest branches again and again, so common words lie near its "
            "root. Hierarchical softmax multiplies the probabilities of the turns on a word's path."
        )
    ]
    if model.record.settings.objective != "hierarchical":
        notes.append(msg("This model was trained without the tree."))
    title = msg("Forks on the Huffman path of “{word}”", word=model.vectors.name(row))
    table = Table(msg("From the root down"), headers, tuple(rows))
    return Explanation(title, len(forks), steps, (table,), tuple(notes))
