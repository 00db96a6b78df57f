"""The error model: P(typed | word), as a product of learned factors.

The letters' edits and the word's sound are two models of their own. Their powers, and the other
factors, are fitted by logistic regression. `tools/learn_errors.py` learns all three.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from core.explanation import Step, working
from core.messages import msg
from core.spelling.edits import Edits
from core.spelling.letters import letters_of
from core.spelling.lexicon import letter_masks, sound_of
from core.spelling.sounds import Sounds
from core.storage.arrays import load_arrays
from resources import FOLDER

TABLE = FOLDER / "tables" / "spelling-errors.safetensors"
FEATURES = (
    "edits", "sound", "own sound", "no sound", "no sound × distance", "distance",
    "key distance", "other letters", "first letter", "length", "growth", "final s", "possessive",
    "name", "constant",
)  # fmt: skip
_S = ord("s")


@dataclass(frozen=True, eq=False)
class Channel:
    edits: Edits
    sounds: Sounds
    weights: np.ndarray

    @classmethod
    def load(cls, pronunciations: Mapping[str, str]) -> Channel:
        rules = load_arrays(TABLE)[1]
        sounds = Sounds.from_rules(rules, pronunciations)
        return cls(Edits.from_rules(rules), sounds, rules["weights"])

    def log_probabilities(self, typed: Sequence[str], words: Sequence[str]) -> np.ndarray:
        """For each pair. Only a capital at the start counts, as the mark of a name."""
        return np.minimum(self.features(typed, words) @ self.weights, 0)

    def features(self, typed: Sequence[str], words: Sequence[str]) -> np.ndarray:
        name = [
            word[0].isupper() > text[0].isupper() for text, word in zip(typed, words, strict=True)
        ]
        typed, words = [text.lower() for text in typed], [word.lower() for word in words]
        sound, own = self.sounds.log_probabilities([*typed, *words], 2 * words).reshape(2, -1)
        silent, distance = np.isnan(own), cpdist(typed, words, scorer=OSA.distance)
        ours, theirs = letters_of(typed), letters_of(words)
        lengths = theirs.ends - theirs.starts
        columns = (
            self.edits.log_probabilities(typed, words),
            np.nan_to_num(sound - own),
            np.nan_to_num(own),
            silent,
            silent * distance,
            distance,
            cpdist(list(map(sound_of, typed)), list(map(sound_of, words)), scorer=OSA.distance),
            np.bitwise_count(letter_masks(ours) ^ letter_masks(theirs)),
            ours.characters[ours.starts] != theirs.characters[theirs.starts],
            lengths,
            ours.ends - ours.starts - lengths,
            (ours.characters[ours.ends - 1] == _S) != (theirs.characters[theirs.ends - 1] == _S),
            [word.endswith("'s") for word in words],
            name,
            np.ones(len(words)),
        )
        return np.column_stack(columns).astype(float)

    def steps(self, typed: str, word: str) -> list[Step]:
        """They end in P(typed | word)."""
        features, lower = self.features([typed], [word])[0], (typed.lower(), word.lower())
        label = msg("How often a misspelling makes this change")
        steps = [
            Step(label, f"P({edit.meant or 'ε'} → {edit.typed or 'ε'})", "", edit.probability)
            for edit in self.edits.changes(*lower)
        ]
        product = working(" × ".join(["{}"] * len(steps)), *(step.value for step in steps))
        e, s = math.exp(features[0]), math.exp(features[1])
        a, b = (float(weight) for weight in self.weights[:2])
        total = math.exp(min(features @ self.weights, 0))
        rest = total / (e**a * s**b)
        by_sound = msg(
            "How well it spells the sound of “{word}”, beside the right spelling", word=word
        )
        others = msg(
            "A factor for the first letter, the letters used, the length, a final s and a capital"
        )
        return [
            *steps,
            Step(msg("All its changes of letters"), "E", product if len(steps) > 1 else "", e),
            Step(by_sound, "S", "", s),
            Step(others, "F", "", rest),
            Step(
                msg("The chance of typing this for “{word}”", word=word),
                f"T = P({typed} | {word}) = E^{a:.2f} × S^{b:.2f} × F",
                working("({})^{} × ({})^{} × {}", e, a, s, b, rest),
                total,
            ),
        ]
