"""Filling in the blanks of a text with a masked model."""

import math
import re
from dataclasses import dataclass
from itertools import chain

from core.explanation import Explanation, Step, working
from core.lm.protocol import Suggestion
from core.messages import UserError, msg
from core.pretrained.encoder import Encoder, Gap
from core.pretrained.folder import Role
from core.pretrained.reference import Pretrained
from core.progress import Progress

_BLANK = re.compile(r"(?<![A-Za-z0-9_])[_＿]+(?![A-Za-z0-9_])|\[MASK\]|<mask>")
_MOST_BLANKS = 20


@dataclass(frozen=True)
class Blank:
    start: int
    end: int
    suggestions: list[Suggestion]
    gap: Gap

    def filled(self, text: str, word: str) -> str:
        return text[: self.start] + word + text[self.end :]

    def explain(self, word: str) -> Explanation:
        score, (left, _, right) = self.gap.score(word), self.gap.sides
        assert score is not None
        read = msg("The pieces that it reads on both sides of the mask, with its own markers")
        softmax = msg(
            "The log-softmax of its output at the mask, over {count:,} pieces",
            count=len(self.gap.log_probabilities),
        )
        steps = (
            Step(read, "", working("{} + {}", len(left), len(right)), len(left) + len(right)),
            Step(softmax, "L = z − ln Σ exp(z)", "", score),
            Step(
                msg("Its share of all that could stand there"),
                f"P({word} | both sides) = exp(L)",
                working("exp({})", score),
                math.exp(score),
            ),
        )
        note = msg(
            "A blank is one piece: a common word, a sign or a Chinese character. Any other blanks "
            "are masks too. Logarithms are natural."
        )
        title = msg("Probability of “{word}”", word=word)
        return Explanation(title, steps[-1].value, steps, notes=(note,))


def as_masked(model: object, name: object) -> Encoder:
    if isinstance(model, Encoder) and model.role is Role.MASKED:
        return model
    raise UserError(
        msg(
            "{name} is not a masked model. Use one such as BERT or RoBERTa.",
            name=model.name if isinstance(model, Pretrained) else name,
        )
    )


def fill(model: Encoder, text: str, top: int, progress: Progress) -> list[Blank]:
    """A blank is a run of underscores, [MASK] or <mask>."""
    found, parts = list(_BLANK.finditer(text)), _BLANK.split(text)
    if not 0 < len(found) <= _MOST_BLANKS:
        raise UserError(
            msg(
                "Write _ where a word is missing, in up to {most} places.",
                most=_MOST_BLANKS,
            )
        )
    pieces = model.network.pieces
    runs = [pieces.cut(parts[0].strip())[0], *(pieces.encode(p.rstrip()) for p in parts[1:])]
    sides = [
        model.framed(
            list(chain(*([*run, model.mask] for run in runs[: at + 1])))[:-1],
            " " * (parts[at][-1:].isspace() and bool(text[: one.start()].strip())),
            list(chain(*([model.mask, *run] for run in runs[at + 1 :])))[1:],
        )
        for at, one in enumerate(found)
    ]
    return [
        Blank(
            *one.span(),
            [Suggestion(word, math.exp(gap.score(word) or 0)) for word in gap.likeliest(top)],
            gap,
        )
        for one, gap in zip(found, model.gaps_between(sides, progress), strict=True)
    ]
