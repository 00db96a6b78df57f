"""BLEU and chrF, by sacrebleu: over held-out pairs, and against the length of the source."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from core.explanation import Explanation, Step, working
from core.messages import Message, UserError, msg
from core.progress import Progress
from core.translation.pairs import Pairs
from core.translation.units import WORD, is_chinese

_BANDS, _FEWEST_IN_BAND = 5, 25


class Band(NamedTuple):
    shortest: int
    longest: int
    length: float  # the mean, in words or Chinese characters
    quality: Quality


@dataclass(frozen=True, eq=False)
class Quality:
    pairs: Pairs
    outputs: Sequence[str]
    chinese: bool  # whether the targets are, so that BLEU counts characters

    @classmethod
    def of(cls, pairs: Pairs, outputs: Sequence[str]) -> Quality:
        return cls(pairs, outputs, is_chinese(pairs.targets))

    @functools.cached_property
    def bleu(self) -> float:
        return float(self._bleu[0].score)

    @functools.cached_property
    def chrf(self) -> float:
        return float(self._chrf[0].score)

    @functools.cached_property
    def bands(self) -> list[Band]:
        """About equally many pairs in each."""
        lengths = np.array([len(WORD.findall(text)) for text in self.pairs.sources])
        count = min(max(len(lengths) // _FEWEST_IN_BAND, 1), _BANDS)
        edges = np.unique(np.quantile(lengths, np.linspace(0, 1, count + 1)[1:], method="lower"))
        bands = []
        for low, high in pairwise([-1, *edges.tolist()]):
            own = (low < lengths) & (lengths <= high)
            outputs = [self.outputs[i] for i in np.flatnonzero(own).tolist()]
            quality = Quality(self.pairs.select(own), outputs, self.chinese)
            bands.append(Band(int(lengths[own].min()), high, float(lengths[own].mean()), quality))
        return bands

    def of_one(self, at: int) -> Quality:
        return Quality(
            self.pairs.select(np.arange(len(self.pairs)) == at), [self.outputs[at]], self.chinese
        )

    def worked_out(self) -> Quality:
        """So that no figure is left for the window's thread."""
        _ = self.bleu, self.chrf, [band.quality.bleu for band in self.bands]
        return self

    def explain_bleu(self) -> Explanation:
        found, signature = self._bleu
        steps = []
        for n, (right, total, share) in enumerate(
            zip(found.counts, found.totals, found.precisions, strict=True), 1
        ):
            label = msg("Its {n}-grams that the reference has too", n=n)
            if total and not right:
                label = msg("No {n}-gram matches, so a small share stands in for 0", n=n)
            steps.append(
                Step(label, f"p{n}", working("{} / {}", right, total) * bool(right), share / 100)
            )
        short = 0 < found.sys_len < found.ref_len
        penalty = working("exp(1 − {} / {})", found.ref_len, found.sys_len) * short
        whole = working("100 × {} × ({} × {} × {} × {})^0.25", found.bp, *(s.value for s in steps))
        steps += (
            Step(msg("A penalty, if it is shorter than the reference"), "BP", penalty, found.bp),
            Step(msg("Their geometric mean"), "100 × BP × (p1 p2 p3 p4)^¼", whole, self.bleu),
        )
        return self._explanation(msg("BLEU"), steps, signature)

    def explain_chrf(self) -> Explanation:
        _, signature, counts = self._chrf
        ours, theirs, right = counts[(counts[:, :2] > 0).all(1)].T
        p, r = (float((right / all_).mean()) if len(right) else 0.0 for all_ in (ours, theirs))
        whole = working("100 × 5 × {} × {} / (4 × {} + {})", p, r, p, r) * bool(p)
        steps = [
            Step(msg("Its runs of 1 to 6 characters that the reference has too"), "P", "", p),
            Step(msg("The reference's runs that it has too"), "R", "", r),
            Step(
                msg("Their mean, in which R counts more"),
                "100 × 5 P R / (4 P + R)",
                whole,
                self.chrf,
            ),
        ]
        return self._explanation(msg("chrF"), steps, signature)

    @functools.cached_property
    def _bleu(self) -> tuple[Any, str]:
        from sacrebleu import BLEU

        metric = BLEU(tokenize="zh" if self.chinese else "13a", force=True)
        return metric.corpus_score(self.outputs, [self.pairs.targets]), str(metric.get_signature())

    @functools.cached_property
    def _chrf(self) -> tuple[Any, str, np.ndarray]:
        """The last is, for each length of run: ours, the reference's, and those in both."""
        from sacrebleu import CHRF

        metric, texts = CHRF(), (self.outputs, [self.pairs.targets])
        counts = np.sum(metric._extract_corpus_statistics(*texts), 0).reshape(-1, 3)
        return metric.corpus_score(*texts), str(metric.get_signature()), counts

    def _explanation(self, title: Message, steps: list[Step], signature: str) -> Explanation:
        note = msg(
            "Over {count:,} sentences, from 0 to 100; higher is better. By sacrebleu: {signature}",
            count=len(self.pairs),
            signature=signature.replace("|", " | "),
        )
        return Explanation(title, steps[-1].value, tuple(steps), notes=(note,))


def judge(models: Sequence[Any], test: Pairs, progress: Progress) -> list[Quality]:
    """Translators on the same pairs: those of `test` that none of them was trained on."""
    seen = np.any([model.has_seen(test.sources) for model in models], 0)
    if not len(test := test.select(~seen)):
        raise UserError(msg("There are no held-out pairs that the model was not trained on."))
    found = []
    for done, model in enumerate(models):
        part = progress.part(done / len(models), (done + 1) / len(models))
        quality = Quality.of(test, model.translate_lines(test.sources, part))
        found.append(quality.worked_out())
    return found
