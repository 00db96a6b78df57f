"""The settings that all trainable language models share."""

from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting
from core.text.settings import View


@dataclass(frozen=True)
class LanguageModelSettings(Settings):
    unit: str = setting(
        "word",
        msg("Unit"),
        msg("Whether the model predicts whole words or single characters."),
        choices={"word": msg("Words"), "character": msg("Characters")},
    )
    view: View = View()
