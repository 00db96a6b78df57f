"""Finding tokens in UTF-8 bytes, and giving equal tokens one id.

A word is a run of letters and digits. It continues over an apostrophe or a dot between letters
(don't, U.S.), a separator between digits (1,200.50), and the rest of an address. A run of Chinese
characters is one token here: `chinese` cuts it into words. Any other sign stands alone.
"""

import functools
import unicodedata
from typing import Any

import numpy as np

from core.kernel import kernel

SPACE, LETTER, DIGIT, MARK, HAN, SIGN = range(6)
# What stands before a token.
TOUCHING, SPACED, LINE_BREAK, BLANK_LINE, NEW_DOCUMENT = range(5)
HAN_RANGES = ((0x3007, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF),
              (0x20000, 0x3FFFF))  # fmt: skip

_DOT, _COLON, _SLASH, _AT, _UNDERSCORE, _JOINER = map(ord, ".:/@_\u200d")
_MIXER = 0x9E3779B97F4A7C15
_LINE_ENDS = (0x0A, 0x85, 0x2028, 0x2029)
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
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each token starts and ends, in bytes, and what stands before it."""
    starts, ends = np.empty(len(text), np.uint32), np.empty(len(text), np.uint32)
    gaps = np.empty(len(text), np.uint8)
    found = at = gap = 0
    while at < len(text):
        start = at
        first: Any = np.int64(text[np.uint64(at)])
        at += 1
        if first >= 0x80:
            first, at = _decode(text, start)
        kind = classes[np.uint64(first)]
        if kind == SPACE:
            gap = max(gap, SPACED)
            if first in _LINE_ENDS or (first == 13 and (at == len(text) or text[at] != 10)):
                gap = min(gap + 1, BLANK_LINE)
            continue
        if kind == LETTER:  # most of most texts: plain letters, up to a space
            while at < len(text) and 97 <= text[np.uint64(at)] | 32 <= 122:
                at += 1
        previous = first
        while at < len(text) and text[np.uint64(at)] > 32:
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
        starts[found], ends[found], gaps[found] = start, at, gap
        found, gap = found + 1, TOUCHING
    return starts[:found].copy(), ends[:found].copy(), gaps[:found].copy()


@kernel
def intern(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An id for each span, in order of first use, and the index of each id's first span.

    A span of up to seven bytes is its own key. A longer one is hashed, and then compared.
    """
    u = np.uint64
    ids = np.empty(len(starts), np.int32)
    firsts = np.empty(len(starts), np.int64)
    keys = np.empty(len(starts), np.uint64)
    slots = np.full(64, -1, np.int32)  # open addressing, never more than a quarter full
    found = 0
    for i in range(len(starts)):
        start, end = u(starts[i]), u(ends[i])
        size, key = end - start, u(0)
        if size < 8 and start + u(8) <= u(len(text)):
            for k in range(8):  # compiled to one load
                key |= u(text[start + u(k)]) << u(8 * k)
            key &= (u(1) << (u(8) * size)) - u(1)
        elif size < 8:
            for k in range(np.int64(size)):
                key |= u(text[start + u(k)]) << (u(8) * u(k))
        else:
            for at in range(start, end):
                key = (key ^ u(text[at])) * u(_MIXER)
            key |= u(1) << u(63)
        mask = u(len(slots) - 1)
        slot = (key * u(_MIXER)) >> u(32) & mask
        known = slots[slot]
        while known >= 0:
            if keys[u(known)] == key:
                if size < 8:
                    break
                other = u(starts[firsts[u(known)]])
                same = u(ends[firsts[u(known)]]) - other == size
                for k in range(np.int64(size) if same else 0):
                    same &= text[start + u(k)] == text[other + u(k)]
                if same:
                    break
            slot = (slot + u(1)) & mask
            known = slots[slot]
        if known >= 0:
            ids[i] = known
            continue
        ids[i] = slots[slot] = found
        firsts[found], keys[found] = i, key
        found += 1
        if 4 * found > len(slots):
            slots = np.full(4 * len(slots), -1, np.int32)
            mask = u(len(slots) - 1)
            for old in range(found):
                slot = (keys[old] * u(_MIXER)) >> u(32) & mask
                while slots[slot] >= 0:
                    slot = (slot + u(1)) & mask
                slots[slot] = old
    return ids, firsts[:found].copy()


@kernel
def kinds_at(text: np.ndarray, classes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The class of the character at each place."""
    kinds = np.empty(len(starts), np.uint8)
    for i in range(len(starts)):
        start: Any = np.int64(starts[i])
        lead = text[start]
        kinds[i] = classes[lead] if lead < 0x80 else classes[_decode(text, start)[0]]
    return kinds


@kernel
def cut_spans(
    starts: np.ndarray,
    ends: np.ndarray,
    gaps: np.ndarray,
    chosen: np.ndarray,
    lines: np.ndarray,
    guide: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut the chosen spans. Each stands again in `guide`, at its line, with spaces at its cuts."""
    most = len(starts)
    for i in chosen:
        most += (ends[i] - starts[i]) // 3  # a Chinese character has at least three bytes
    new_starts, new_ends = np.empty(most, np.uint32), np.empty(most, np.uint32)
    new_gaps, found, next_chosen = np.empty(most, np.uint8), 0, 0
    for i in range(len(starts)):
        new_starts[found], new_gaps[found] = starts[i], gaps[i]
        if next_chosen < len(chosen) and chosen[next_chosen] == i:
            at, place = np.int64(starts[i]), lines[next_chosen]
            while at < ends[i]:
                if guide[place] != 32:
                    at += 1
                elif at > new_starts[found]:
                    new_ends[found], new_starts[found + 1], new_gaps[found + 1] = at, at, TOUCHING
                    found += 1
                place += 1
            next_chosen += 1
        new_ends[found] = ends[i]
        found += 1
    return new_starts[:found].copy(), new_ends[:found].copy(), new_gaps[:found].copy()


@kernel
def renumber(ids: np.ndarray, table: np.ndarray) -> None:
    for i in range(len(ids)):
        ids[i] = table[ids[i]]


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
def next_gap(text: np.ndarray, classes: np.ndarray, at: int) -> int:
    """The first place from `at` where a token ends and white space begins."""
    while at < len(text) and text[at] & 0xC0 == 0x80:
        at += 1
    inked = False
    while at < len(text):
        code, after = _decode(text, at)
        if inked and classes[code] == SPACE:
            break
        inked, at = classes[code] != SPACE, after
    return at
