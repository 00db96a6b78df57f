"""How much a flat map of words or documents shows."""

from core.explanation import Explanation, Step, Table, working
from core.messages import Message, msg


def component_captions(first: float, second: float) -> tuple[Message, Message]:
    """Of a map's axes, from their shares of the variance."""
    return (
        msg("First component: {share:.1%} of the variance", share=first),
        msg("Second component: {share:.1%}", share=second),
    )


def explain_variance(
    first: float, second: float, total: float, note: Message, *tables: Table
) -> Explanation:
    share = (first + second) / total
    steps = (
        Step(msg("Variance along the horizontal axis"), "λ₁", "", first),
        Step(msg("Variance along the vertical axis"), "λ₂", "", second),
        Step(msg("Variance in all directions together"), "Σ λ", "", total),
        Step(
            msg("The share that two axes can show"),
            "(λ₁ + λ₂) / Σ λ",
            working("({} + {}) / {}", first, second, total),
            share,
        ),
    )
    return Explanation(msg("Variance that the map shows"), share, steps, tables, (note,))
