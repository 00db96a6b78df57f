"""The settings that all trainable language models share."""

from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting
from core.text.settings import View
from core.text.split import HeldOut

UNITS = {"word": msg("Words"), "character": msg("Characters")}


@dataclass(frozen=True)
class LanguageModelSettings(Settings):
    unit: str = setting(
        "word",
        msg("Unit"),
        msg("Whether the model predicts whole words or single characters."),
        choices=UNITS,
    )
    view: View = View()

    def held_out(self, held_out: HeldOut) -> HeldOut:
        """How a corpus is split for such a model."""
        return held_out


@dataclass(frozen=True)
class MixtureSettings(LanguageModelSettings):
    """The unit and the view are those of its models."""

    cache: bool = setting(
        True,
        msg("Cache"),
        msg("Also favour the tokens, pairs and triples of the text so far."),
    )
