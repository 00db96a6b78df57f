"""Measuring a model on text that it was not trained on."""

from typing import NamedTuple

from core.lm.perplexity import Perplexity, perplexity
from core.lm.protocol import LanguageModel
from core.messages import msg
from core.progress import Progress
from core.text.split import Split


class Measured(NamedTuple):
    perplexity: Perplexity
    held_out: bool  # False if the text was too short to split, so that the training text was scored


def measure(model: LanguageModel, parts: Split, progress: Progress) -> Measured:
    progress.update(0, msg("Measuring perplexity"))
    held_out = any(model.reading.form(text) for text in parts.test.used_types())
    return Measured(
        perplexity(model, parts.test if held_out else parts.training, progress), held_out
    )
