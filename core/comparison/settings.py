"""What the user chooses for a comparison."""

from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting


@dataclass(frozen=True)
class CompareSettings(Settings):
    trials: int = setting(
        300,
        msg("Trials"),
        msg(
            "About how many words are typed, misspelt and read from pinyin. More give narrower "
            "intervals, and take longer."
        ),
        range=(10, 100_000),
    )
    most_tokens: int = setting(
        50_000,
        msg("Tokens at most"),
        msg("Of a longer text, evenly spaced passages are scored."),
        range=(100, 2_000_000),
        advanced=True,
    )
    seed: int = setting(
        1,
        msg("Seed"),
        msg("Decides which sentences are tried, and their errors."),
        range=(0, 999_999),
        advanced=True,
    )
