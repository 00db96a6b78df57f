"""The rows of a comparison, and how each of its figures comes about."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.comparison.costs import Costs
from core.comparison.ratio import DRAWS, Ratio, middle
from core.explanation import Cell, Explanation, Step, Table, working
from core.explanation import figure as shown_as
from core.messages import Message, msg


class Measure(NamedTuple):
    label: Message
    format: str
    better: int  # 1 if more is better, -1 if less is
    about: Message
    above: Message | None = None  # the two sums of a ratio
    below: Message | None = None
    power: bool = False  # whether the figure is 2 to the power of that ratio


_BITS = msg("Bits for the whole text, as it is written")
_NEXT = msg("From the sentence so far, in any case. Chinese is judged by the next character.")
MEASURES = {
    "bits_per_character": Measure(
        msg("Bits per character"), ".3f", -1,
        msg("The fair figure. Every model pays for the same characters: for the spelling of words "
            "that it lacks, and for any capitals and punctuation that it leaves out."),
        _BITS, msg("Characters, without spaces, and one for each sentence end"),
    ),
    "fair_perplexity": Measure(
        msg("Perplexity, all paid"), ",.1f", -1,
        msg("The same bits, for each token of the text in place of each character."),
        _BITS, msg("Tokens and sentence ends, counted alike for all models"), power=True,
    ),
    "perplexity": Measure(
        msg("Plain perplexity"), ",.1f", -1,
        msg("Each unknown word is scored as one symbol, so fewer words give a lower figure. It is "
            "in brackets unless the model reads the text as the best one does."),
        msg("The model's own surprise, in bits"), msg("Its own predictions"), power=True,
    ),
    "oov_rate": Measure(
        msg("Unknown tokens"), ".2%", -1,
        msg("It is in brackets unless the model has the same tokens as the best one."),
        msg("Tokens outside the model's vocabulary"), msg("Its own predictions"),
    ),
    "top_1": Measure(
        msg("Next word, first"), ".1%", 1,
        _NEXT,
        msg("Words that were its first suggestion"), msg("Words typed"),
    ),
    "top_5": Measure(
        msg("Next word, in five"), ".1%", 1,
        _NEXT,
        msg("Words among its first five suggestions"), msg("Words typed"),
    ),
    "keystrokes_saved": Measure(
        msg("Keystrokes saved"), ".1%", 1,
        msg("The typist takes a word with one key, as soon as it is among five suggestions. "
            "Chinese is typed as pinyin, with a key to choose each character."),
        msg("Keys that were not needed"), msg("Keys without suggestions"),
    ),
    "spelling_accuracy": Measure(
        msg("Spelling accuracy"), ".1%", 1,
        msg("Each model alone ranks the same candidates for the same errors, with the same error "
            "model. The Editor does better, since it adds its general models."),
        msg("Errors whose first candidate was right"), msg("Errors"),
    ),
    "pinyin_accuracy": Measure(
        msg("Pinyin accuracy"), ".1%", 1,
        msg("Each model alone turns pinyin with no tones and no spaces into characters."),
        msg("Characters that came out right"), msg("Characters"),
    ),
    "training_seconds": Measure(
        msg("Training, seconds"), ",.1f", -1, msg("As it was measured then, on that computer.")
    ),
    "megabytes": Measure(msg("Size, MB"), ",.1f", -1, msg("Of the model's arrays.")),
    "query_milliseconds": Measure(
        msg("A suggestion, ms"), ",.2f", -1,
        msg("The median time to read one more word and list the next ones."),
    ),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Result:
    """One model's figures, by the names of `MEASURES`. It does not keep the model."""

    name: str
    costs: Costs | None  # None if its scores are not probabilities
    kinds: Mapping[str, object]  # such a figure compares only among models of the same kind
    figures: dict[str, Ratio | float] = field(default_factory=dict)

    def value(self, key: str) -> float:
        """NaN if it has none."""
        figure = self.figures.get(key, math.nan)
        return _scaled(key, figure.value) if isinstance(figure, Ratio) else figure

    def interval(self, key: str) -> tuple[float, float] | None:
        figure = self.figures.get(key)
        if not isinstance(figure, Ratio) or not figure.has_interval:
            return None
        return _scaled(key, figure.interval[0]), _scaled(key, figure.interval[1])

    def difference(self, key: str, other: Result) -> tuple[float, float] | None:
        """The interval of its figure less the other's, on the same drawn texts."""
        ours, theirs = self.figures.get(key), other.figures.get(key)
        if not (self.interval(key) and other.interval(key)):
            return None
        assert isinstance(ours, Ratio) and isinstance(theirs, Ratio)
        draws = [2**one.draws if MEASURES[key].power else one.draws for one in (ours, theirs)]
        return middle(draws[0] - draws[1])

    def explain(self, key: str, others: Sequence[Result]) -> Explanation:
        measure, figure, value = MEASURES[key], self.figures.get(key), self.value(key)
        title = msg("{measure}: {name}", measure=measure.label, name=self.name)
        if not (isinstance(figure, Ratio) and measure.above and measure.below):
            label = msg("It has no such figure") if figure is None else measure.label
            return Explanation(title, value, (Step(label, "", "", value),), (), (measure.about,))
        sums = figure.above.sum().item(), figure.below.sum().item()
        steps, total = self._parts() if measure.above is _BITS else [], ""
        if steps:
            total = working("{} + {} + {}", *(step.value for step in steps))
        formula, pattern = ("2^(A / B)", "2^({} / {})") if measure.power else ("A / B", "{} / {}")
        steps += (
            Step(measure.above, "A", total, sums[0]),
            Step(measure.below, "B", "", sums[1]),
            Step(measure.label, formula, working(pattern, *sums), value),
        )
        if not (interval := self.interval(key)):
            return Explanation(title, value, tuple(steps), (), (measure.about,))
        gaps = ((one.name, self.difference(key, one)) for one in others if one is not self)
        named = [(msg("Less {name}", name=name), gap) for name, gap in gaps if gap]
        rows: list[tuple[Cell, ...]] = [
            (name, *(shown_as(end, measure.format) for end in ends))
            for name, ends in [(msg("This figure"), interval), *named]
        ]
        table = Table(msg("95% intervals"), ("", msg("Low"), msg("High")), tuple(rows))
        bootstrap = msg(
            "The sentences or trials were drawn again {count:,} times, the same ones for every "
            "model. A difference whose interval spans 0 may be chance.",
            count=DRAWS,
        )
        return Explanation(title, value, tuple(steps), (table,), (measure.about, bootstrap))

    def _parts(self) -> list[Step]:
        assert self.costs
        return [
            Step(label, "", "", float(bits.sum()))
            for label, bits in (
                (msg("The model's own surprise, in bits"), self.costs.surprise),
                (msg("For spelling the words that it lacks"), self.costs.spelling),
                (msg("For capitals and all else that it leaves out"), self.costs.restoring),
            )
        ]


def _scaled(key: str, ratio: float) -> float:
    return (2**ratio if ratio < 1000 else math.inf) if MEASURES[key].power else ratio
