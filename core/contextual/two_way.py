"""Two language models, one of which reads backwards, as in ELMo."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.contextual.settings import TwoWaySettings
from core.messages import UserError
from core.model import Record
from core.neural import train as neural
from core.neural.model import NeuralModel
from core.neural.training.curve import FAILURES
from core.progress import Progress
from core.text.concordance import Line
from core.text.corpus import Corpus
from core.text.tokenizer import tokenize

_WAYS = "forward", "backward"


@dataclass(frozen=True, eq=False)
class TwoWayModel:
    forward: NeuralModel
    backward: NeuralModel

    @property
    def record(self) -> Record[TwoWaySettings]:
        ours = self.forward.record
        facts = {"forward": dict(ours.facts), "backward": dict(self.backward.record.facts)}
        settings = TwoWaySettings(ours.settings)
        return Record(settings, ours.tokens, ours.corpus, ours.fingerprint, ours.sketch, facts)

    def contextual_vectors(self, lines: Sequence[Line], progress: Progress) -> np.ndarray:
        """Each network's hidden vector when it has just read the hit, side by side."""
        settings = dataclasses.replace(self.forward.reading.tokens, tagged=False)

        def words(text: str) -> list[str]:
            return [token.text for sentence in tokenize(text, settings) for token in sentence]

        ahead = [words(left) + words(hit) for left, hit, _ in lines]
        behind = [(words(hit) + words(right))[::-1] for _, hit, right in lines]
        if self.backward.reading.unit == "character":
            behind = [[word[::-1] for word in run] for run in behind]
        halves = (
            self.forward.hidden_states(ahead, progress.part(0, 0.5)),
            self.backward.hidden_states(behind, progress.part(0.5, 1)),
        )
        return np.hstack([[states[-1] for states in half] for half in halves])

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{way}/{name}": array
            for way in _WAYS
            for name, array in getattr(self, way).arrays().items()
        }

    @classmethod
    def from_arrays(cls, record: Record[TwoWaySettings], arrays: Mapping[str, np.ndarray]) -> Self:
        def part(way: str) -> NeuralModel:
            own = {name.removeprefix(f"{way}/"): array for name, array in arrays.items()}
            origin = record.tokens, record.corpus, record.fingerprint, record.sketch
            settings = record.settings.network
            return NeuralModel.from_arrays(Record(settings, *origin, record.facts[way]), own)

        return cls(*map(part, _WAYS))


def train(
    corpus: Corpus,
    settings: TwoWaySettings,
    progress: Progress,
    validation: Corpus | None = None,
    models: Sequence[object] = (),
) -> TwoWayModel:
    """The last LSTM among `models` that was trained on this text serves as the forward one."""
    trained = [
        one
        for one in models
        if isinstance(one, NeuralModel)
        and (one.record.settings.arch, one.record.fingerprint) == ("lstm", corpus.fingerprint)
    ]
    if trained:
        forward = trained[-1]
    else:
        lstm = settings.network.updated({"arch": "lstm"})
        forward = neural.train(corpus, lstm, progress.part(0, 0.5), validation)
        progress = progress.part(0.5, 1)
    same = forward.record.settings
    held_out = backwards(validation, same.unit) if validation else None
    backward = neural.train(backwards(corpus, same.unit), same, progress, held_out)
    if ending := next((m.curve.ending for m in (forward, backward) if m.curve.failure), None):
        raise UserError(FAILURES[ending])
    return TwoWayModel(forward, backward)


def backwards(corpus: Corpus, unit: str) -> Corpus:
    """Its tokens from the last to the first; for a character model, each spelt backwards too."""
    return dataclasses.replace(
        corpus,
        types=[word[::-1] for word in corpus.types] if unit == "character" else corpus.types,
        ids=corpus.ids[::-1].copy(),
        starts=corpus.starts[::-1].copy(),
        sentence_offsets=corpus.token_count - corpus.sentence_offsets[::-1],
        document_offsets=corpus.sentence_count - corpus.document_offsets[::-1],
    )
