"""How a network arrives at a probability."""

import math
from collections.abc import Sequence

from torch import Tensor

from core.explanation import Explanation, Step, Table, working
from core.lm.symbols import Symbols
from core.messages import msg
from core.neural.networks.base import Network
from core.neural.probes import without_each
from core.text.ranking import best

_RIVALS, _PROBED = 5, 8


def explain_prediction(
    network: Network, symbols: Symbols, summary: Tensor, recent: Sequence[int], symbol: int
) -> Explanation:
    logits = network.logits(summary).double()
    probabilities, total = logits.softmax(0).numpy(), float(logits.logsumexp(0))
    word, logit, bias = symbols.name(symbol), float(logits[symbol]), float(network.bias[symbol])
    match = msg(
        "The network sums up the text so far as h, {size:,} numbers. "
        "How well h matches e, the vector of “{word}”",
        size=len(summary),
        word=word,
    )
    steps = (
        Step(match, "h · e", "", logit - bias),
        Step(msg("Its bias, which is higher for commoner words"), "b", "", bias),
        Step(
            msg("The score z = h · e + b of all {count:,} tokens, summed", count=len(symbols)),
            "S = ln Σ exp(z)",
            "",
            total,
        ),
        Step(
            msg("The softmax: its share of that sum"),
            f"P({word} | …) = exp(h · e + b − S)",
            working("exp({} + {} − {})", logit - bias, bias, total),
            math.exp(logit - total),
        ),
    )
    rivals = tuple(
        (symbols.name(i), float(logits[i]), float(probabilities[i]))
        for i in best(probabilities, _RIVALS).tolist()
    )
    tables = (
        *_influence(network, symbols, recent, symbol),
        Table(msg("The likeliest tokens here"), (msg("Token"), "z", "P"), rivals),
        Table(
            msg("The way through the network"),
            (msg("Layer"), msg("Width")),
            tuple((layer.name, layer.width) for layer in network.layers()),
        ),
    )
    note = msg("Logarithms are natural. The context runs on across sentences.")
    title = msg("Probability of “{word}”", word=word)
    return Explanation(title, float(probabilities[symbol]), steps, tables, (note,))


def _influence(
    network: Network, symbols: Symbols, recent: Sequence[int], symbol: int
) -> list[Table]:
    if not (places := range(1, len(recent))[-_PROBED:]):
        return []
    whole, *blanked = without_each(network, recent, places, symbols.unknown, symbol).tolist()
    rows = tuple((symbols.name(recent[at]), p) for at, p in zip(places, blanked, strict=True))
    most = min(range(len(rows)), key=blanked.__getitem__)
    caption = msg("Which earlier tokens mattered: P if each were the unknown word")
    marked = ((most, 0), (most, 1)) if blanked[most] < whole else ()
    return [Table(caption, (msg("Without"), "P"), rows, marked)]
