"""A mixture as a model of the project. Its file holds its members whole."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from core import registry
from core.explanation import Explanation, Step, working
from core.lm.mixed_model import MixedModel, joined
from core.lm.mixing import Tuned, tune
from core.lm.settings import MixtureSettings
from core.messages import UserError, msg
from core.model import Record
from core.neural.settings import NeuralSettings
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.overlap import seen_share

_MOST_SEEN = 0.5


@dataclass(frozen=True, eq=False)
class Mixture(MixedModel):
    record: Record[MixtureSettings]

    @property
    def members(self) -> list[Any]:
        return [part.model for part in self.parts]

    @property
    def tuned(self) -> Tuned:
        return Tuned(**self.record.facts["tuned"])

    def explain_weight(self, at: int) -> Explanation:
        tuned, weight = self.tuned, self.weights[at]
        notes = [
            msg(
                "Each round of expectation maximisation gives a member the share of the "
                "validation text that it accounted for, until the weights settle."
            )
        ]
        if at >= len(self.parts):
            notes.append(
                msg(
                    "In a cache each earlier token votes for itself, and its vote halves every "
                    "{half_life:,} tokens. For pairs and triples only those vote that followed the "
                    "same one or two tokens as stand here.",
                    half_life=self.half_life,
                )
            )
        steps = (
            Step(msg("Validation tokens"), "N", "", tuned.tokens),
            Step(msg("The mixture's perplexity on them"), "", "", tuned.perplexity),
            Step(msg("The weight that makes it lowest"), "λ", "", weight),
        )
        title = msg("Weight of “{name}”", name=self.names[at])
        return Explanation(title, weight, steps, notes=tuple(notes))

    def explain_tuning(self) -> Explanation:
        tuned = self.tuned
        loss = math.log(tuned.perplexity)
        steps = (
            Step(msg("Validation tokens"), "N", "", tuned.tokens),
            Step(msg("The mean surprise at each"), "L = −Σ ln Σᵢ λᵢ Pᵢ(w | h) / N", "", loss),
            Step(msg("As a perplexity"), "exp(L)", working("exp({})", loss), tuned.perplexity),
        )
        note = msg("The weights were chosen on this text, so the held-out figure is the fair one.")
        return Explanation(msg("Validation perplexity"), tuned.perplexity, steps, notes=(note,))

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{at}/{name}": array
            for at, member in enumerate(self.members)
            for name, array in (member.arrays() | {"sketch": member.record.sketch}).items()
        }

    @classmethod
    def from_arrays(cls, record: Record[MixtureSettings], arrays: Mapping[str, np.ndarray]) -> Self:
        members = []
        for at, (name, header) in enumerate(record.facts["members"]):
            own = {k.removeprefix(f"{at}/"): v for k, v in arrays.items() if k.startswith(f"{at}/")}
            members.append((str(name), registry.model_from(header, own)))
        tuned = Tuned(**record.facts["tuned"])
        weights = tuple(map(float, tuned.weights))
        model = cls(*joined(members), weights, tuned.half_life, record)
        if len(weights) != len(model.names) or min(*weights, tuned.half_life or 1) <= 0:
            raise ValueError("the weights do not fit the members")
        return model


def mix(
    models: Sequence[tuple[str, Any]], cache: bool, validation: Corpus, progress: Progress
) -> Mixture:
    """Of named models. A mixture among them gives its members."""
    members = list({id(model): (name, model) for name, model in _members(models)}.values())
    if len(members) == 1 and not cache:
        raise UserError(msg("There is nothing to mix. Choose a second model, or the cache."))
    symbols, parts = joined(members)
    for name, model in members:
        if validation.token_count and seen_share(model.record.sketch, validation) >= _MOST_SEEN:
            raise UserError(
                msg(
                    "“{name}” was trained on the validation text, which would give it all the "
                    "weight. Tune on other text.",
                    name=name,
                )
            )
    tuned, first = tune(symbols, parts, cache, validation, progress), members[0][1].record
    record = Record(
        MixtureSettings(symbols.reading.unit, symbols.reading.view, cache),
        first.tokens,
        first.corpus,
        first.fingerprint,
        _joint_sketch([model.record.sketch for _, model in members]),
        {
            "members": [(name, registry.header_of(model.record)) for name, model in members],
            "tuned": tuned._asdict(),
        },
    )
    return Mixture(symbols, parts, tuple(tuned.weights), tuned.half_life, record)


def network_in(model: Any) -> Any:
    """A neural model itself, or the first one in a mixture; or else None."""
    models = model.members if isinstance(model, Mixture) else filter(None, [model])
    return next((one for one in models if isinstance(one.record.settings, NeuralSettings)), None)


def _members(models: Sequence[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    for name, model in models:
        if isinstance(model, Mixture):
            yield from ((str(part.name), part.model) for part in model.parts)
        else:
            yield name, model


def _joint_sketch(sketches: list[np.ndarray]) -> np.ndarray:
    """A sketch ends with the limit of its hashes, which is 0 if the text is not known."""
    limit = min((sketch[-1] for sketch in sketches if sketch[-1]), default=np.uint32(0))
    hashes = np.sort(np.concatenate([sketch[:-1] for sketch in sketches]))
    repeats = np.flatnonzero(hashes[1:] == hashes[:-1])  # `np.unique` would stall the window
    return np.append(np.delete(hashes, repeats), limit)
