"""Writing a model as an ARPA file, if one can hold it exactly."""

import functools
import json
import os
from pathlib import Path

import numpy as np

from core.kernel import kernel
from core.messages import Message, UserError, msg
from core.ngram.arpa import names
from core.ngram.backoff import BackoffModel
from core.ngram.model import NgramModel
from core.ngram.settings import NgramSettings
from core.ngram.smoothing import METHODS
from core.progress import Progress
from core.storage.atomic import replacing
from core.text.reading import Reading
from core.text.vocabulary import pack

_RUNS_AHEAD = 8
_SYNC_EVERY = 50_000_000  # bytes
_DECIMALS = 7
_NUMBER_BYTES = _DECIMALS + 6


def check_settings(settings: NgramSettings) -> None:
    """Refuse what no ARPA file can hold, before any work is spent on it."""
    if settings.textbook:
        raise _inexact(msg("textbook mode has no sentence markers"))
    if reason := METHODS[settings.smoothing].against_arpa:
        raise _inexact(reason)


def export_notes(model: BackoffModel) -> list[Message]:
    vocabulary = model.symbols.vocabulary
    words = (vocabulary.words[i] for i in vocabulary.starting_with("<"))
    return [
        msg(
            "The word {word} of the text is written as {name}.", word=word, name=names.escaped(word)
        )
        for word in words
        if names.escaped(word) != word
    ]


def write_arpa(model: BackoffModel, path: Path, progress: Progress) -> None:
    """Compressed if the name ends in .gz, .bz2 or .xz."""
    if isinstance(model, NgramModel):
        check_settings(model.record.settings)
    progress.update(0, msg("Writing the ARPA file"))
    trie, lines = model.trie, _Lines(model, progress.part(0, 0.1))
    compression = names.COMPRESSIONS.get(path.suffix.lower())
    packed = compression.compress if compression else lambda data: data
    sizes = [trie.symbols + 1, *np.diff(trie.levels)[2:].tolist()]  # the boundary is two symbols
    sizes += [0] * (trie.order == 1)  # KenLM reads no file without a section of bigrams
    counts = "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1))
    synced = 0
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(packed(_reading_comment(model.reading) + f"\\data\\\n{counts}".encode()))
        for n in range(1, len(sizes) + 1):
            file.write(packed(f"\n\\{n}-grams:\n".encode()))
            runs = trie.runs(*trie.levels[n - 1 : n + 1].tolist()) if n <= trie.order else []
            work = functools.partial(lambda n, run: packed(lines.after(run, n)), n)
            for run, data in zip(runs, progress.pipe(work, runs, _RUNS_AHEAD), strict=True):
                progress.update(0.1 + 0.9 * trie.below(run).stop / trie.levels[-1])
                file.write(data)
                if (
                    file.tell() > synced + _SYNC_EVERY
                ):  # while the threads go on, not all at the end
                    os.fsync(file.fileno())
                    synced = file.tell()
        file.write(packed(b"\n\\end\\\n"))


class _Lines:
    """An ARPA file lists whole probabilities, so ask for the orders from the lowest up."""

    def __init__(self, model: BackoffModel, progress: Progress) -> None:
        self.model, self.trie = model, model.trie
        words = map(names.escaped, model.symbols.vocabulary.words)
        self.names = pack([*words, names.UNKNOWN[0], names.END, names.START])
        self.starts = np.append(0, np.flatnonzero(self.names == ord("\n")) + 1)
        self.suffixes = None if model.backs_off else self.trie.suffixes(progress)
        self.whole = np.empty(len(model.weights), model.shares.dtype)  # P of each context's n-gram
        self.whole[0] = 1 / model.choices

    def after(self, run: slice, order: int) -> bytes | memoryview:
        """The lines of the n-grams that extend a run of contexts."""
        model, trie, ngrams = self.model, self.trie, self.trie.below(run)
        nodes, probabilities = (
            np.arange(ngrams.start, ngrams.stop),
            model.shares[ngrams].astype(float),
        )
        rows = trie.ngrams(np.arange(run.start, run.stop), order - 1) if len(nodes) else None
        if rows is None:
            return b""
        parents = trie.spread(np.arange(len(rows)), run)
        if self.suffixes is not None:
            probabilities += model.weights[run][parents] * self.whole[self.suffixes[ngrams]]
        elif len(blank := np.flatnonzero(probabilities == 0)):  # there only as contexts
            probabilities[blank] = np.exp(model.score_ngrams(trie.ngrams(nodes[blank], order)))
        weights = np.ones(len(nodes))
        if order < trie.order:
            self.whole[ngrams], weights[:] = probabilities, model.weights[ngrams]
        if not (probabilities.all() and weights.all()):
            raise _inexact(msg("it gives some n-grams the probability 0, which has no logarithm"))
        words, numbers = trie.words[ngrams], np.log10([probabilities, weights])
        if order == 1:  # the boundary's probability is that of </s>, and its weight that of <s>
            words, parents = np.append(words, words[-1] + 1), np.append(parents, 0)
            numbers = np.append(numbers, [[-99], [numbers[1, -1]]], axis=1)
            numbers[1, -2] = 0
        rows[rows == trie.symbols - 1] += 1
        scaled = np.rint(numbers * 10**_DECIMALS).astype(np.int64)
        return _format(
            self.names, self.starts, rows, parents, words, np.minimum(scaled[0], 0), scaled[1]
        ).data


def _inexact(reason: Message) -> UserError:
    return UserError(
        msg(
            "An ARPA file cannot hold this model exactly: {reason}. Nothing was written. "
            "Save it as a Wordbench model, or choose other settings.",
            reason=reason,
        )
    )


def _reading_comment(reading: Reading) -> bytes:
    """None is needed for words that were split at white space, as all ARPA tools assume."""
    if reading.tokens.pretokenized and not reading.tokens.tagged and reading.unit == "word":
        return b""
    record = reading.tokens.record() | reading.view.record() | {"unit": reading.unit}
    return names.READING + json.dumps(record).encode() + b"\n"


@kernel
def _put_number(out: np.ndarray, at: int, scaled: int) -> int:
    u = np.uint64
    out[at] = ord("-")
    at += scaled < 0
    rest = u(abs(scaled))
    whole = rest // u(10**_DECIMALS)
    point = at + 1 + (whole > 9) + (whole > 99)
    for place in range(_DECIMALS):
        out[u(point + _DECIMALS - place)] = u(48) + rest % u(10)
        rest //= u(10)
    out[point] = ord(".")
    for place in range(point - 1, at - 1, -1):
        out[u(place)] = u(48) + rest % u(10)
        rest //= u(10)
    return int(point) + _DECIMALS + 1


@kernel
def _put_name(out: np.ndarray, at: int, names: np.ndarray, first: int, end: int) -> int:
    """With a space after it."""
    for k in range(end - first):
        out[np.uint64(at + k)] = names[np.uint64(first + k)]
    out[at + end - first - 1] = ord(" ")
    return at + end - first


@kernel
def _format(
    names: np.ndarray,
    starts: np.ndarray,
    contexts: np.ndarray,
    parents: np.ndarray,
    words: np.ndarray,
    probabilities: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """A line for each word, after the row of `contexts` that is its parent."""
    size = 0
    for i in range(len(words)):
        size += 2 * _NUMBER_BYTES + starts[words[i] + 1] - starts[words[i]]
        for column in range(contexts.shape[1]):
            word = contexts[parents[i], column]
            size += starts[word + 1] - starts[word]
    out, at = np.empty(size, np.uint8), 0
    for i in range(len(words)):
        at = _put_number(out, at, probabilities[i]) + 1
        out[at - 1] = ord("\t")
        for column in range(contexts.shape[1] + 1):
            word = contexts[parents[i], column] if column < contexts.shape[1] else words[i]
            at = _put_name(out, at, names, starts[word], starts[word + 1])
        if weights[i]:
            out[at - 1] = ord("\t")
            at = _put_number(out, at, weights[i]) + 1
        out[at - 1] = ord("\n")
    return out[:at]
