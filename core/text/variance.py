"""How much a flat map of words or documents shows."""

from core.explanation import Explanation, Step, Table, working
from core.messages import Message, msg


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
