"""Learn the English error model: `python -m tools.learn_errors DATA_FOLDER`.

It learns from the Birkbeck corpus and from the list in the `codespell` package, less every
misspelling that occurs in a benchmark's test set or in JFLEG's development set. The factors'
weights are fitted on a third of the words, with edits and sounds that were learned from the rest.
"""

import math
import random
import re
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.misspellings import CONFUSIONS, read_jfleg, read_list, test_sets
from core.progress import Progress
from core.spelling.channel import FEATURES, TABLE, Channel
from core.spelling.edits import COST_UNIT, LONGEST_PIECE, Edits
from core.spelling.english.general import build_lexicon
from core.spelling.letters import letters_of, piece_code
from core.spelling.lexicon import Lexicon
from core.spelling.sounds import CHUNKS, PHONES, UNSEEN, Sounds, rows_of, spell
from core.storage.arrays import save_arrays
from core.text.samples import package_folder

Pairs = dict[tuple[str, str], float]  # the weight of each (typed, meant)

CODESPELL_WEIGHT = 0.5
DISCOUNT = 0.9
PRIOR_COUNT = 10  # added to each piece's count, so that a rare piece's errors are not overrated
FEWEST = 2
ERROR_RATE = 0.03  # P(a word is misspelt at all)


def training_pairs(data: Path) -> Pairs:
    listed = (package_folder("codespell_lib") / "data" / "dictionary.txt").read_text("utf-8")
    pairs = {
        (typed, meant): CODESPELL_WEIGHT
        for typed, _, meant in (line.partition("->") for line in listed.splitlines())
    }
    for item in read_list(data / "spelling" / "missp.dat"):
        pairs[item.typed.lower(), item.meant.lower()] = 1
    held_out = [*test_sets(data).values(), read_jfleg(data / "spelling" / "jfleg", "dev")]
    tested = {item.typed.lower() for items in held_out for item in items}.union(*CONFUSIONS)
    return {
        (typed, meant): weight
        for (typed, meant), weight in pairs.items()
        if re.fullmatch("[a-z']+", typed + meant)
        and typed not in tested
        and 0 < OSA.distance(typed, meant) <= max(2, len(meant) // 2 + 1)
    }


def evened(pairs: Pairs) -> Pairs:
    """A word from a spelling test has hundreds of misspellings, which must not drown the rest."""
    variants = Counter(meant for _, meant in pairs)
    return {pair: weight / math.sqrt(variants[pair[1]]) for pair, weight in pairs.items()}


def changed_pieces(meant: str, typed: str) -> Iterator[tuple[str, str]]:
    """Every short run of aligned characters that holds a change."""
    columns: list[tuple[str, str]] = []
    for kind, a, b, c, d in Levenshtein.opcodes(meant, typed):
        left = [""] * (d - c) if kind == "insert" else meant[a:b]
        right = [""] * (b - a) if kind == "delete" else typed[c:d]
        columns += zip(left, right, strict=True)
    for first in range(len(columns)):
        was = now = ""
        for left_character, right_character in columns[first:]:
            was, now = was + left_character, now + right_character
            if max(len(was), len(now)) > LONGEST_PIECE:
                break
            if was != now:
                yield was, now


def learn_edits(pairs: Pairs) -> dict[str, np.ndarray]:
    changes, seen, pieces = Counter(), Counter(), Counter()
    for (typed, meant), weight in evened(pairs).items():
        meant, typed = f"^{meant}$", f"^{typed}$"
        for change in changed_pieces(meant, typed):
            changes[change] += weight
            seen[change] += 1
        for length in range(LONGEST_PIECE + 1):
            for at in range(len(meant) - length + 1):
                pieces[meant[at : at + length]] += weight
    rules = []
    for (was, now), weight in sorted(changes.items()):
        if seen[was, now] >= FEWEST:
            probability = weight * (1 - DISCOUNT / seen[was, now]) / (pieces[was] + PRIOR_COUNT)
            cost = max(round(-math.log(probability) / COST_UNIT), 1)
            rules.append((piece_code(was), piece_code(now), cost))
    meant_codes, typed_codes, costs = np.array(rules, np.uint16).T
    return {"meant": meant_codes, "typed": typed_codes, "costs": np.uint8(costs)}


def learn_sounds(pairs: Pairs, said: dict[str, str]) -> dict[str, np.ndarray]:
    """By expectation maximisation, from misspellings and from the dictionary's own spellings."""
    examples = {
        pair: weight * pairs[pair] ** 2 for pair, weight in evened(pairs).items()
    }  # typos tell less
    examples |= {(word, word): 0.12 for word in said}
    examples = {pair: weight for pair, weight in examples.items() if pair[1] in said}
    rows = rows_of([said[meant].split()[0] for _, meant in examples])
    _, *spelt = letters_of([typed for typed, _ in examples])
    table = np.tile(UNSEEN**0.6 / (UNSEEN**0.6).sum(), (2 * len(PHONES), 1))
    for _ in range(10):
        tally = np.zeros((len(table), CHUNKS))
        spell(table.astype(np.float32), *rows, *spelt, tally, np.array(list(examples.values())))
        anywhere = (
            tally.reshape(-1, 2, CHUNKS).sum(1).repeat(2, axis=0) + 3 * tally.sum(0) / tally.sum()
        )
        anywhere /= anywhere.sum(1, keepdims=True)
        table = (tally + 10 * anywhere) / (tally.sum(1, keepdims=True) + 10)
    phones, chunks = np.nonzero(table > np.maximum(3 * UNSEEN, 1e-5))
    costs = np.uint8(np.rint(-np.log(table[phones, chunks]) / COST_UNIT))
    return {"phones": np.uint8(phones), "chunks": np.uint16(chunks), "chunk_costs": costs}


def fit_weights(channel: Channel, lexicon: Lexicon, pairs: Pairs) -> np.ndarray:
    """So that the word that was meant wins among the candidates, beside a power of their priors."""
    by_word = defaultdict(list)
    for (typed, meant), weight in pairs.items():
        if typed not in lexicon.rows and meant in lexicon.rows:
            by_word[meant, weight].append(typed)
    chance, lists, answers = random.Random(0), [], []
    for (meant, weight), variants in by_word.items():
        for typed in chance.sample(variants, min(len(variants), 4 if weight == 1 else 1)):
            rows = lexicon.near(typed).tolist()
            answers.append(rows.index(lexicon.rows[meant]) if lexicon.rows[meant] in rows else -1)
            words = [lexicon.words[row] for row in rows]
            as_typed = typed.title() if lexicon.words[lexicon.rows[meant]][0].isupper() else typed
            features = channel.features([as_typed] * len(words), words)
            lists.append(np.column_stack([features, lexicon.log_priors[rows]]))
    listed = np.array(answers) >= 0
    features, right = np.array(lists)[listed], (np.arange(listed.sum()), np.array(answers)[listed])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = log_softmax(features @ weights, axis=1)
        expected = np.einsum("ij,ijk->k", np.exp(scores), features)
        return -scores[right].sum() + weights @ weights, expected - features[right].sum(
            0
        ) + 2 * weights

    weights = minimize(loss, np.zeros(features.shape[2]), jac=True).x
    first = np.count_nonzero((features @ weights).argmax(1) == right[1]) / len(answers)
    print(f"Of {len(answers):,}: {listed.mean():.1%} on the shortlist, {first:.1%} first")
    print(dict(zip([*FEATURES, "prior"], weights.round(2).tolist(), strict=True)))
    # Ranking leaves the scale open. On real errors, it is set to that of the edits alone.
    errors = features[right][:, :-1]
    weights[-2] += np.mean(math.log(ERROR_RATE) + errors[:, 0] - errors @ weights[:-1])
    return weights[:-1]


def learn(pairs: Pairs, path: Path) -> None:
    _, lexicon, said = build_lexicon(Progress())
    apart = {pair: w for pair, w in pairs.items() if zlib.crc32(pair[1][:5].encode()) % 3 == 0}
    rest = {pair: weight for pair, weight in pairs.items() if pair not in apart}
    rules = learn_edits(rest) | learn_sounds(rest, said)
    channel = Channel(Edits.from_rules(rules), Sounds.from_rules(rules, said), np.zeros(0))
    weights = fit_weights(channel, lexicon, apart)
    rules = learn_edits(pairs) | learn_sounds(pairs, said) | {"weights": weights}
    save_arrays(path, {}, rules)
    print(f"{len(rules['costs']):,} edits from {len(pairs):,} misspellings")


if __name__ == "__main__":
    learn(training_pairs(Path(sys.argv[1])), TABLE)
