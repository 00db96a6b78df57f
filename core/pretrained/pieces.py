"""A pretrained model's own tokeniser, whose pieces are words and parts of words."""

import functools
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from core.text.vocabulary import Vocabulary

UNREADABLE = "\ufffd"
"""Stands in the text of a piece that is only some of a character's bytes, or that is a marker."""


class Pieces:
    """Users' text is never read as a marker, such as [MASK] or <|endoftext|>."""

    def __init__(self, tokenizer: Any, size: int) -> None:
        """`size` is how many pieces the network has."""
        self.tokenizer, self.size = tokenizer, size
        self._lock = threading.Lock()  # a call changes the tokeniser's options
        self._anchor = len(self.cut("\n")[0])
        self.encode = functools.lru_cache(maxsize=100_000)(self._encode)

    def cut(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids of a text, and the span of each in it."""
        with self._lock:
            found = self.tokenizer(
                text.encode(errors="replace").decode(),
                add_special_tokens=False,
                split_special_tokens=True,
                return_offsets_mapping=True,
                verbose=False,
            )
        return found["input_ids"], found["offset_mapping"]

    def _encode(self, text: str) -> tuple[int, ...]:
        """The ids of a part of a text. Without a line break first, some would add a space."""
        return tuple(self.cut(f"\n{text}")[0][self._anchor :])

    @functools.cached_property
    def texts(self) -> list[str]:
        """What each piece adds to a text, with the space before it if it has one."""
        anchor, known = self.encode("a")[-1], min(len(self.tokenizer), self.size)
        with self._lock:
            first, *pairs = self.tokenizer.backend_tokenizer.decode_batch(
                [[anchor], *([anchor, piece] for piece in range(known))]
            )
        texts = [pair[len(first) :] or UNREADABLE for pair in pairs]
        return texts + [UNREADABLE] * (self.size - known)

    def agreeing(self, opening: str) -> np.ndarray:
        """The pieces that begin with a string, and those that it begins with."""
        shorter = (self._vocabulary.index.get(opening[:end]) for end in range(1, len(opening)))
        longer = self._vocabulary.starting_with(opening)
        return np.array([*longer, *(piece for piece in shorter if piece is not None)], np.int64)

    @functools.cached_property
    def _vocabulary(self) -> Vocabulary:
        texts = [text.replace("\n", UNREADABLE) for text in self.texts]
        return Vocabulary.uncounted(texts)

    @functools.cached_property
    def frame(self) -> tuple[list[int], list[int]]:
        """The markers that an encoder expects before and after a text."""
        with self._lock:
            found = self.tokenizer("a", return_special_tokens_mask=True)
        ids, marks = found["input_ids"], found["special_tokens_mask"]
        return ids[: marks.index(0)], ids[len(marks) - marks[::-1].index(0) :]

    def whole(self, texts: Sequence[str]) -> np.ndarray:
        """The one piece of each text, or -1 if it has no piece of its own."""
        cuts = map(self.encode, texts)
        return np.array([ids[0] if len(ids) == 1 and self.knows(ids) else -1 for ids in cuts])

    def knows(self, ids: Sequence[int]) -> bool:
        return bool(ids) and self.tokenizer.unk_token_id not in ids
