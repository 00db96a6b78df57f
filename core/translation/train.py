"""Training a translator, from the start or from where one stands."""

import dataclasses
import time
from collections.abc import Callable

import numpy as np

from core.budget import claim_for
from core.messages import UserError, msg
from core.model import Record
from core.neural.threads import torch_threads
from core.neural.training.checkpoint import Checkpoint
from core.neural.training.curve import Curve
from core.neural.training.loop import Standing, run
from core.neural.training.team import working_together
from core.progress import Progress
from core.text.settings import TokenSettings
from core.translation.beam import search
from core.translation.course import Encoded, Translating
from core.translation.model import Translator, build_network
from core.translation.networks.base import EncoderDecoder
from core.translation.pairs import Pairs, hashes_of
from core.translation.settings import LONGEST, TranslatorSettings
from core.translation.units import WORD, Units, folded

_MOST_CHECKED = 500  # pairs


def train(
    pairs: Pairs,
    settings: TranslatorSettings,
    progress: Progress,
    validation: Pairs,
    *,
    key: str = "",
    started: float | None = None,
    previous: Translator | None = None,
    checkpoint: Checkpoint | None = None,
    keep: Callable[[Checkpoint], object] | None = None,
) -> Translator:
    """Publishes a `Curve` as it goes. `key` is the fingerprint of all pairs, before the split.

    The other options are those of a neural language model.
    """
    if previous and previous.record.fingerprint != pairs.fingerprint:
        raise UserError(
            msg(
                "Training can go on only with its first pairs and direction: “{name}”.",
                name=previous.record.corpus,
            )
        )
    began, sources = time.monotonic(), list(map(folded, pairs.sources))
    progress.update(0, msg("Building the vocabulary"))
    source, target = (
        (previous.source, previous.target)
        if previous
        else (
            Units.learn(side, settings.unit, settings.pieces) for side in (sources, pairs.targets)
        )
    )
    encoded = _encoded(pairs, source, target, progress)
    if not encoded.sources:
        raise UserError(
            msg("Every pair is over {limit} pieces long. Give one sentence a row.", limit=LONGEST)
        )
    step = len(validation) // _MOST_CHECKED + 1
    checked = _encoded(
        validation.select(np.arange(len(validation)) % step == 0), source, target, progress
    )
    tokens = int(encoded.lengths[1].sum())
    claim_for((tokens, len(target), 0), settings, progress)
    facts = dict(previous.record.facts) if previous else {}
    curve = previous.curve if previous else Curve()
    if facts.get("checked on") != validation.fingerprint:  # losses on other pairs do not compare
        curve = curve._replace(validation=())
    stretch = max(float(np.quantile(np.divide(*encoded.lengths[::-1]), 0.99)), 2.0)
    shown = (checked.sources or encoded.sources)[0].tolist()

    def write(network: EncoderDecoder) -> str:
        with torch_threads(1):
            written = search(network, [shown], 1, Progress(), stretch)[0][0]
        return f"{source.decode(shown)} → {target.decode(written.ids)}"

    with working_together(settings.device, progress.threads) as team:
        settings = settings.fitted(tokens, len(target), team.speed)
        course = Translating(
            build_network(source, target, settings), encoded, checked, settings, team, write
        )
        before = Standing(curve, previous.network if previous else None, checkpoint)
        after = run(course, settings, before, team, progress, started)

    if keep and after.checkpoint:
        keep(after.checkpoint)
    facts |= after.curve.facts() | {
        "checked on": validation.fingerprint,
        "seconds": facts.get("seconds", 0.0) + time.monotonic() - began,
        "longest": int(np.quantile(encoded.lengths[0], 0.99)),
        "pairs": key,
        "stretch": stretch,
        "too long": len(pairs) - len(encoded.sources),
    }
    sketch = np.unique(hashes_of(pairs.sources))
    record = Record(settings, TokenSettings(), pairs.name, pairs.fingerprint, sketch)
    words = frozenset(word for text in sources for word in WORD.findall(text))
    assert isinstance(after.network, EncoderDecoder)
    return Translator(
        dataclasses.replace(record, facts=facts), source, target, words, after.network
    )


def _encoded(pairs: Pairs, source: Units, target: Units, progress: Progress) -> Encoded:
    encoded = Encoded([], [])
    for ours, theirs in zip(pairs.sources, pairs.targets, strict=True):
        progress.check()
        sides = source.encode(folded(ours)), target.encode(theirs)
        if max(map(len, sides)) <= LONGEST:
            for kept, ids in zip(encoded, sides, strict=True):
                kept.append(np.array(ids, np.int32))
    return encoded
