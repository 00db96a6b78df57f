"""Refusing a job that cannot fit in memory, with the setting that would make it fit."""

import bisect

from core.memory import gigabytes
from core.messages import UserError, msg
from core.progress import Progress
from core.settings import Settings
from core.text.corpus import Corpus


def claim_memory(corpus: Corpus, settings: Settings, progress: Progress) -> None:
    claim_for((corpus.token_count, len(corpus.types), len(corpus.text)), settings, progress)


def claim_for(size: tuple[int, int, int], settings: Settings, progress: Progress) -> None:
    """For a text of so many tokens, types and bytes."""
    needed = settings.memory(*size)
    if (free := progress.memory.claim(needed)) is None:
        return
    remedy = msg("Let other jobs finish, close other programs, or use less text.")
    for entry in settings.entries():
        if entry.option.costly and entry.option.range:
            values = range(int(entry.option.range[0]), int(entry.option.range[1]) + 1)
            fitting = bisect.bisect(
                values,
                free,
                key=lambda v, name=entry.name: settings.updated({name: v}).memory(*size),  # type: ignore[misc]
            )
            if fitting:
                remedy = msg(
                    "It would fit with “{setting}” at {value:,}.",
                    setting=entry.option.label,
                    value=values[fitting - 1],
                )
                break
    raise UserError(
        msg(
            "This needs about {needed} GB of memory, and {free} GB is free. {remedy}",
            needed=gigabytes(needed),
            free=gigabytes(free),
            remedy=remedy,
        )
    )
