"""The architectures on offer. Their classes are named, not imported, so this needs no torch."""

from typing import NamedTuple

from core.messages import Message, msg


class Architecture(NamedTuple):
    label: Message
    network: str
    matrices: int  # of hidden size × hidden size, in one layer
    layers: int
    width: float  # the automatic hidden size, as a share of the LSTM's
    learning_rate: float  # at a hidden size of 256
    boost: float  # on that rate, for the tables of token vectors
    dropout: float  # as a share of the LSTM's


ARCHITECTURES = {
    "nnlm": Architecture(
        msg("Fixed window"), "core.neural.networks.window:FixedWindow", 5, 1, 1.0, 0.003, 6, 0.7
    ),
    "rnn": Architecture(msg("Plain RNN"), "core.neural.networks.rnn:Rnn", 2, 1, 1.2, 0.003, 6, 0.7),
    "lstm": Architecture(msg("LSTM"), "core.neural.networks.lstm:Lstm", 8, 1, 1.0, 0.005, 4, 1.0),
    "transformer": Architecture(
        msg("Transformer"),
        "core.neural.networks.transformer:Transformer",
        12,
        2,
        0.6,
        0.003,
        4,
        0.7,
    ),
}
