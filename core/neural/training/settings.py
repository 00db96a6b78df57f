"""What the user chooses for a training run, whatever the network learns."""

from dataclasses import dataclass
from typing import Self

from core.messages import UserError, msg
from core.settings import Settings, setting

MOST_AUTOMATIC_EPOCHS = 30
PRODUCTS_PER_MINUTE = 1e12  # of a weight with a token, forward and back, on a laptop


@dataclass(frozen=True)
class TrainingSettings(Settings):
    minutes: float = setting(
        2.0,
        msg("Minutes"),
        msg("The time that training may take. A short text is done sooner."),
        range=(0.01, 10_000),
    )
    epochs: int | None = setting(
        None,
        msg("Epochs"),
        msg("A fixed number of passes over the text, in place of the time. It is repeatable."),
        range=(1, 1000),
        advanced=True,
    )
    learning_rate: float | None = setting(
        None,
        msg("Learning rate"),
        msg("The size of the largest steps. It falls to zero as training ends."),
        range=(0.00001, 10.0),
        advanced=True,
    )
    weight_decay: float | None = setting(
        None,
        msg("Weight decay"),
        msg("Each step shrinks the weights by this times the learning rate."),
        range=(0.0, 10.0),
        advanced=True,
    )
    seed: int = setting(
        1,
        msg("Seed"),
        msg("Decides the first weights, and every random choice in training."),
        range=(0, 999_999),
        advanced=True,
    )
    device: str = setting(
        "automatic",
        msg("Device"),
        msg("Where to train. Automatic takes a CUDA GPU if there is one."),
        choices={"automatic": msg("Automatic"), "cpu": msg("Processor")},
        advanced=True,
    )

    def continued(self, wanted: TrainingSettings, resuming: bool) -> Self:
        """For more training: the run that was stopped, or else one of the length that is wanted."""
        ours = self.updated({"device": wanted.device})
        if resuming:
            return ours
        rate = wanted.learning_rate or ours.learning_rate
        return ours.updated(
            {"minutes": wanted.minutes, "epochs": wanted.epochs, "learning_rate": rate}
        )


def check_heads(heads: int, size: int | None) -> None:
    if size and size % heads:
        raise UserError(
            msg(
                "{heads} heads cannot share a hidden size of {size} evenly.", heads=heads, size=size
            )
        )
