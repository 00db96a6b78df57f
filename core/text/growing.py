"""An array that is filled piece by piece."""

import numpy as np


class Growing:
    """Other threads run while it moves, as they do not for a bytearray. Spare room is untouched."""

    def __init__(self, dtype: type) -> None:
        self._room: np.ndarray = np.empty(0, dtype)
        self.size = 0

    @property
    def values(self) -> np.ndarray:
        return self._room[: self.size]

    def add(self, part: np.ndarray, done: float = 0.5) -> None:
        """`done` is the share of the work so far, by which the whole is foreseen."""
        end = self.size + len(part)
        if end > len(self._room):
            room = np.empty(end + int(1.25 * end * (1 - done) / done), self._room.dtype)
            room[: self.size] = self.values
            self._room = room
        self._room[self.size : end] = part
        self.size = end
