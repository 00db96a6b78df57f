"""How much text a corpus may hold."""

import math

from core.memory import gigabytes
from core.messages import Message, UserError, msg
from core.progress import Progress

MAX_BYTES = 2_000_000_000  # so that offsets fit in 32 bits
_MEMORY_PER_BYTE = 7
_MARGIN = 0.8


class TooLarge(UserError):
    """Too much text. A random `share` of it would fit."""

    def __init__(self, cause: Message, share: float) -> None:
        digits = 1 - math.floor(math.log10(share))
        self.share = math.floor(share * 10**digits) / 10**digits
        super().__init__(
            msg("{cause} A random share of {share:g} would fit.", cause=cause, share=self.share)
        )


def too_large(share: float) -> TooLarge:
    cause = msg("Unpacked, the text is over the limit of {size:g} GB.", size=MAX_BYTES / 1e9)
    return TooLarge(cause, share)


def admit(size: int, share: float, held: int, progress: Progress) -> None:
    """Refuse to read a share of `size` bytes, beside those held, if there is no room for them."""
    total = int(size * share) + held
    if total > MAX_BYTES:
        raise too_large(_MARGIN * max(MAX_BYTES - held, 1) / size)
    if (free := progress.memory.claim(total * _MEMORY_PER_BYTE)) is not None:
        cause = msg(
            "This text needs about {needed} GB of memory, and {free} GB is free.",
            needed=gigabytes(total * _MEMORY_PER_BYTE),
            free=gigabytes(free),
        )
        if (fitting := free / _MEMORY_PER_BYTE - held) <= 0 or not size:
            raise UserError(cause)
        raise TooLarge(cause, _MARGIN * fitting / size)
