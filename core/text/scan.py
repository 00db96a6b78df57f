"""Finding tokens in UTF-8 bytes, and giving equal tokens one id.

A word is a run of letters and digits. It continues over an apostrophe or a dot between letters
(don't, U.S.), a separator between digits (1,200.50), and the rest of an address. A run of Chinese
characters is one token here: `chinese` cuts it into words. Any other sign stands alone.
"""

import functools
import unicodedata

import numpy as np

from core.kernel import kernel

SPACE, LETTER, DIGIT, MARK, HAN, SIGN = range(6)
HAN_RANGES = ((0x3007, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF),
              (0x20000, 0x3FFFF))  # fmt: skip

_DOT, _COLON, _SLASH, _AT, _UNDERSCORE, _JOINER = map(ord, ".:/@_\u200d")
_APOSTROPHES = tuple(map(ord, "'’"))
_IN_NUMBERS = tuple(map(ord, ".,:．"))
_REPEATING = tuple(map(ord, ".-—…"))
_ENDS_ADDRESS = tuple(map(ord, '"<>'))
_TRAILS_ADDRESS = tuple(map(ord, ".,;:!?)]'"))


@functools.cache
def character_classes() -> np.ndarray:
    """The class of every code point."""
    by_category = {"L": LETTER, "N": DIGIT, "M": MARK, "Z": SPACE}
    assigned = [by_category.get(unicodedata.category(chr(c))[0], SIGN) for c in range(0x20000)]
    classes = np.full(0x110000, SIGN, np.uint8)
    classes[: len(assigned)] = assigned
    for first, last in HAN_RANGES:
        classes[first : last + 1] = HAN
    classes[:0x20] = classes[0x7F:0xA0] = SPACE  # control characters
    classes[[0x200B, 0x200E, 0x200F, 0xFEFF]] = SPACE  # invisible separators
    classes[[0xAD, 0x200C, 0x200D, 0x2060]] = MARK  # soft hyphen and joiners
    classes[0x1F3FB:0x1F400] = classes[0xE0000:0xE01F0] = MARK  # skin tones, tags, variants
    return classes


@kernel
def _decode(text: np.ndarray, at: int) -> tuple[int, int]:
    """The code point at a byte, and where the next begins. Past the end there is a space."""
    if at >= len(text):
        return 32, at + 1
    lead = int(text[at])
    if lead < 0x80:
        return lead, at + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> size)
    for i in range(at + 1, at + size):
        code = code << 6 | (text[i] & 0x3F)
    return code, at + size


@kernel
def _address_end(text: np.ndarray, at: int) -> int:
    while at < len(text) and 32 < text[at] < 127 and text[at] not in _ENDS_ADDRESS:
        at += 1
    while text[at - 1] in _TRAILS_ADDRESS:
        at -= 1
    return at


@kernel
def _joins(before: int, code: int, after: int) -> bool:
    """Whether a sign between characters of these classes belongs inside a word."""
    if before == LETTER and after == LETTER and (code == _DOT or code in _APOSTROPHES):
        return True
    if before == DIGIT and after == DIGIT and code in _IN_NUMBERS:
        return True
    return (after == LETTER or after == DIGIT) and (code == _AT or code == _UNDERSCORE)  # noqa: SIM109


@kernel
def find_tokens(
    text: np.ndarray, classes: np.ndarray, white_space_only: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Where each token starts and ends, in bytes."""
    starts, ends = np.empty(len(text), np.uint32), np.empty(len(text), np.uint32)
    found = at = 0
    while at < len(text):
        start = at
        first, at = _decode(text, at)
        kind = classes[first]
        if kind == SPACE:
            continue
        previous = first
        while True:
            code, after = _decode(text, at)
            following = classes[code]
            if following == SPACE:
                break
            if white_space_only or (following == MARK and kind != HAN):
                pass
            elif kind == HAN:
                if following != HAN:
                    break
            elif kind == LETTER or kind == DIGIT:  # noqa: SIM109
                if following == LETTER or following == DIGIT:  # noqa: SIM109
                    kind = following
                else:
                    second, past_second = _decode(text, after)
                    if code == _COLON and second == _SLASH == _decode(text, past_second)[0]:
                        at = _address_end(text, at)
                        break
                    if not _joins(kind, code, classes[second]):
                        if code == _DOT and kind == LETTER and at - 2 > start:
                            at += text[at - 2] == _DOT  # the last dot of U.S.
                        break
            elif following != SIGN or not (
                previous == _JOINER or (code == first and code in _REPEATING)
            ):
                break
            previous, at = code, after
        starts[found], ends[found] = start, at
        found += 1
    return starts[:found].copy(), ends[:found].copy()


@kernel
def intern(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An id for each span, in order of first use, and the index of each id's first span."""
    ids = np.empty(len(starts), np.int32)
    firsts = np.empty(len(starts), np.int64)
    hashes = np.empty(len(starts), np.uint32)
    slots = np.full(64, -1, np.int32)  # open addressing, never more than a quarter full
    found = 0
    for i in range(len(starts)):
        start, size = int(starts[i]), int(ends[i] - starts[i])
        mixed = np.uint64(size)
        for at in range(start, start + size):
            mixed = (mixed ^ np.uint64(text[at])) * np.uint64(0x9E3779B97F4A7C15)
        hashed = np.uint32(mixed >> np.uint64(32))
        slot = hashed & (len(slots) - 1)
        while slots[slot] >= 0:
            if hashes[slots[slot]] == hashed:
                other = firsts[slots[slot]]
                same = ends[other] - starts[other] == size
                for at in range(size if same else 0):
                    same &= text[start + at] == text[starts[other] + at]
                if same:
                    break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] >= 0:
            ids[i] = slots[slot]
            continue
        ids[i] = slots[slot] = found
        firsts[found], hashes[found] = i, hashed
        found += 1
        if 4 * found > len(slots):
            slots = np.full(4 * len(slots), -1, np.int32)
            for known in range(found):
                slot = hashes[known] & (len(slots) - 1)
                while slots[slot] >= 0:
                    slot = (slot + 1) & (len(slots) - 1)
                slots[slot] = known
    return ids, firsts[:found].copy()


@kernel
def join_spans(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The bytes of each span, and a line feed after it."""
    size = 0
    for i in range(len(starts)):
        size += int(ends[i] - starts[i]) + 1
    joined = np.full(size, 10, np.uint8)
    at = 0
    for i in range(len(starts)):
        for source in range(starts[i], ends[i]):
            joined[at] = text[source]
            at += 1
        at += 1
    return joined


@kernel
def next_space(text: np.ndarray, at: int) -> int:
    """The first place from `at` where the text can be cut without cutting a token."""
    while at < len(text) and text[at] > 32:
        at += 1
    return at
