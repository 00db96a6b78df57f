"""How a causal model's pieces add up to the probability of a word."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.explanation import Explanation, Step, working
from core.messages import msg
from core.pretrained.words import After, Move

if TYPE_CHECKING:
    from core.pretrained.reader import Factors


def explain_word(
    word: str, move: Move, texts: Sequence[str], factors: Factors, context: int
) -> Explanation:
    """`texts` are those of the move's pieces, and `context` is how many came before."""
    if move.ends:
        word, label = "</s>", msg("It has no end of sentence, so: that a line break comes next")
        if move.before is After.STOP:
            label = msg("It has no end of sentence, so: that a capital or a line break comes next")
        steps = [Step(label, "P(end | …)", "", math.exp(factors.pieces[0]))]
    else:
        steps = [
            Step(msg("The softmax gives its piece “{name}”", name=name), f"P({name} | …)", "", p)
            for name, p in zip(
                (text.replace(" ", "␣") for text in texts),
                map(math.exp, factors.pieces),
                strict=True,
            )
        ]
    others = (
        (factors.going_on, msg("That the sentence had not ended"), "P(no end)"),
        (factors.cost, msg("Its pieces cannot spell it, so that is paid for"), "P(c₁ … cₙ)"),
    )
    steps += [Step(label, name, "", math.exp(value)) for value, label, name in others if value]
    if move.after is After.WORD:
        label = msg("That the next piece does not go on with “{word}”", word=word)
        steps.append(Step(label, "P(word ends)", "", math.exp(factors.ended_after)))
    template, numbers = " × ".join(["{}"] * len(steps)), [step.value for step in steps]
    if not move.before.allowed.all():
        label = msg("That the word before had ended, which is known, and so is divided out")
        if move.before is After.SENTENCE:
            label = msg("That any text follows, which is known, and so is divided out")
        steps.append(Step(label, "Z", "", math.exp(factors.ended_before)))
        template, numbers = template + " / {}", [*numbers, steps[-1].value]
    result = math.exp(factors.total + factors.cost)
    steps.append(Step(msg("All together"), f"P({word} | …)", working(template, *numbers), result))
    note = msg(
        "The model predicts pieces of words, in which ␣ is a space. Pieces read before this "
        "one: {count:,}. The context runs on across sentences.",
        count=context,
    )
    return Explanation(msg("Probability of “{word}”", word=word), result, tuple(steps), (), (note,))
