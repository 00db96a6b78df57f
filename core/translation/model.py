"""A trained translator."""

import functools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Self

import numpy as np
import torch

from core.lm.unknown import spelling_log_probability
from core.messages import UserError, msg
from core.model import Record
from core.neural.threads import torch_threads
from core.neural.training.curve import Curve
from core.neural.weights import load_weights, weights_of
from core.progress import Progress
from core.text.ranges import batches, offsets_of
from core.text.settings import TokenSettings
from core.text.tokenizer import tokenize
from core.text.vocabulary import pack, unpack
from core.translation.beam import Round, search
from core.translation.networks.base import EncoderDecoder, padded
from core.translation.pairs import hashes_of
from core.translation.results import WIDTH, Candidate, Followed, Stage, Translation
from core.translation.settings import ARCHITECTURES, LONGEST, TranslatorSettings
from core.translation.units import UNKNOWN, WORD, Units, folded, is_chinese

_PIECES_AT_ONCE = 600
_RIVALS = 5


def build_network(source: Units, target: Units, settings: TranslatorSettings) -> EncoderDecoder:
    return resolve_name(ARCHITECTURES[settings.arch].network)(len(source), len(target), settings)


@dataclass(frozen=True, eq=False)
class Translator:
    """Its network is frozen, and on the processor. Its sketch is the hashes of its sentences."""

    record: Record[TranslatorSettings]
    source: Units
    target: Units
    words: frozenset[str]  # of the sources that it was trained on
    network: EncoderDecoder

    @functools.cached_property
    def curve(self) -> Curve:
        return Curve.from_facts(self.record.facts)

    @property
    def weight_count(self) -> int:
        return sum(weight.numel() for weight in self.network.parameters())

    def has_seen(self, sources: Sequence[str]) -> np.ndarray:
        return np.isin(hashes_of(sources), self.record.sketch)

    def unknown_words(self, text: str) -> list[str]:
        """Those that it was not trained on. In Chinese each character is a word."""
        return [
            word for word in dict.fromkeys(WORD.findall(text)) if folded(word) not in self.words
        ]

    @torch_threads(1)
    def translate(self, text: str, width: int = WIDTH) -> Translation:
        """One sentence, with every step of the search."""
        rounds: list[Round] = []
        sources = [self._short(self.source, folded(text))]
        (paths,) = search(self.network, sources, width, Progress(), self._stretch, rounds)

        def named(some: Sequence) -> list[Candidate]:
            names = self.target.names
            return [
                Candidate(self.target.decode(ids), [names[i] for i in ids], ids, total)
                for ids, total in some
            ]

        stages = [Stage(named(one.kept), named(one.dropped)) for one in rounds]
        return Translation(text, self.unknown_words(text), named(paths), stages)

    def follow_text(self, text: str, target: str) -> Followed:
        """How likely it finds a given translation."""
        return self.follow(text, self._short(self.target, target), self.target.cut(target))

    @torch_threads(1)
    @torch.no_grad()
    def follow(self, text: str, ids: Sequence[int], pieces: list[str]) -> Followed:
        source, targets = self._short(self.source, folded(text)), torch.tensor([ids])
        summaries, attention = self.network.follow(padded([source]), targets)
        logits, names = self.network.logits(summaries[0]).double(), self.target.names
        values, best = logits.softmax(1).topk(min(_RIVALS, len(names)))
        rivals = [
            list(zip((names[i] for i in row), chances, strict=True))
            for row, chances in zip(best.tolist(), values.tolist(), strict=True)
        ]
        return Followed(
            self.source.cut(folded(text)),
            pieces,
            logits.gather(1, targets.T)[:, 0].numpy(),
            logits.logsumexp(1).numpy(),
            np.array(
                [
                    spelling_log_probability(p) if i == UNKNOWN else 0.0
                    for i, p in zip(ids, pieces, strict=True)
                ]
            ),
            rivals,
            None if attention is None else attention[0].double().numpy(),
        )

    def translate_lines(
        self, lines: Sequence[str], progress: Progress, width: int = WIDTH
    ) -> list[str]:
        """A line far longer than its training sentences is translated a sentence at a time."""
        progress.update(0, msg("Translating"))
        parts = [list(self._parts(line)) for line in lines]
        distinct = sorted({part for line in parts for part in line}, key=lambda s: (len(s), s))

        @torch_threads(1)
        def translate(span: tuple[int, int]) -> list[str]:
            found = search(self.network, distinct[slice(*span)], width, progress, self._stretch)
            return [self.target.decode(paths[0].ids) for paths in found]

        spans = batches(offsets_of(list(map(len, distinct))), _PIECES_AT_ONCE) if distinct else []
        texts = (text for some in progress.map(translate, spans) for text in some)
        results = dict(zip(distinct, texts, strict=True))
        translated = ([results[part] for part in line] for line in parts)
        return [("" if is_chinese(line) else " ").join(line) for line in translated]

    def arrays(self) -> dict[str, np.ndarray]:
        weights = weights_of(self.network)
        units = {"source units": self.source, "target units": self.target}
        weights |= {name: np.frombuffer(one.data, np.uint8) for name, one in units.items()}
        return weights | {"words": pack(sorted(self.words))}

    @classmethod
    def from_arrays(
        cls, record: Record[TranslatorSettings], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        source, target = (Units(arrays[f"{side} units"].tobytes()) for side in ("source", "target"))
        if arrays["targets"].shape != (len(target), record.settings.size):
            raise ValueError("the table does not fit the pieces")
        network = build_network(source, target, record.settings).requires_grad_(False)
        load_weights(network, arrays)
        model = cls(record, source, target, frozenset(unpack(arrays["words"])), network)
        if not model.curve.training or min(int(record.facts["longest"]), model._stretch) < 1:
            raise ValueError("facts are missing")
        return model

    @property
    def _stretch(self) -> float:
        return min(float(self.record.facts["stretch"]), LONGEST)

    def _parts(self, line: str) -> Iterator[tuple[int, ...]]:
        most = min(math.ceil(1.25 * self.record.facts["longest"]), LONGEST)
        sentences = [line := folded(" ".join(line.split()))]
        if len(self.source.encode(line)) > most:
            sentences = [line[s[0].start : s[-1].end] for s in tokenize(line, TokenSettings())]
        for *ids, end in map(self.source.encode, sentences):
            yield from ((*ids[at : at + LONGEST], end) for at in range(0, len(ids), LONGEST))

    @staticmethod
    def _short(units: Units, text: str) -> list[int]:
        if not re.search(r"\S", text):
            raise UserError(msg("Type a sentence."))
        if len(ids := units.encode(text)) > LONGEST:
            raise UserError(
                msg(
                    "That is over {limit} pieces. Type one sentence, or translate a file.",
                    limit=LONGEST,
                )
            )
        return ids
