"""Finding sentence ends among tokens, from punctuation and from the layout of lines."""

import numpy as np

from core.kernel import kernel

# What stands before a token.
TOUCHING, SPACED, LINE_BREAK, BLANK_LINE, NEW_DOCUMENT = range(5)
# What a type means for the sentence around it.
OTHER, CAPITAL, CHINESE, TITLE, ABBREVIATION, CLOSER, DOT, ELLIPSIS, BANG, CHINESE_STOP = range(10)

_SIGNS = {
    ".": DOT,
    **dict.fromkeys(["..", "...", "....", "…"], ELLIPSIS),
    **dict.fromkeys("!?؟।", BANG),
    **dict.fromkeys("。！？｡", CHINESE_STOP),
    **dict.fromkeys("\"'”’»)]）」』》】", CLOSER),
}
_TITLES = """Mr Mrs Ms Dr Prof St Mt Gen Col Lt Lieut Capt Maj Sgt Adm Gov Sen Rep Rev Hon Messrs
    Mme Mlle Pres v vs cf viz"""
_ABBREVIATIONS = """etc Inc Ltd Co Corp Bros Jr Sr No Nos no vol Vol p pp ch Ch sec Sec Art fig Fig
    ed eds al approx ca c est dept Dept Ave Stat Esq Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov
    Dec"""
_ROLES = {
    **dict.fromkeys([*_TITLES.split(), *"ABCDEFGHJKLMNOPQRSTUVWXYZ"], TITLE),
    **dict.fromkeys(_ABBREVIATIONS.split(), ABBREVIATION),
    **_SIGNS,
}
_NARROWEST_WRAP, _WIDEST_WRAP = 36, 132  # columns


def roles_of(types: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each type's role before a possible sentence end, and after one."""
    before = [_ROLES.get(text, OTHER) for text in types]
    after = [
        CHINESE if "\u3400" <= text < "\ua000" else CAPITAL if text[0].isupper() else OTHER
        for text in types
    ]
    return np.array(before, np.uint8), np.array(after, np.uint8)


@kernel
def find_gaps(
    text: np.ndarray, starts: np.ndarray, ids: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """What stands before each token. `sizes` holds each type's length in bytes."""
    gaps = np.empty(len(ids), np.uint8)
    end = 0
    for i in range(len(ids)):
        breaks = 0
        for at in range(end, starts[i]):
            breaks += text[at] == 10 or (text[at] == 13 and text[at + 1] != 10)
        gaps[i] = SPACED + min(breaks, 2) if starts[i] > end else TOUCHING
        end = starts[i] + sizes[ids[i]]
    return gaps


@kernel
def _columns(text: np.ndarray, start: int, end: int) -> int:
    """The width on screen, where a Chinese character takes two columns."""
    width = 0
    for at in range(start, min(end, start + 4 * _WIDEST_WRAP)):
        width += int(text[at] & 0xC0 != 0x80) + int(text[at] >= 0xE3)
    return width


@kernel
def join_wrapped_lines(
    text: np.ndarray,
    starts: np.ndarray,
    ids: np.ndarray,
    sizes: np.ndarray,
    roles: np.ndarray,
    gaps: np.ndarray,
    lines: np.ndarray,
) -> None:
    """Turn the line breaks of hard-wrapped paragraphs into spaces. `lines` are token offsets.

    A line is full if the next word would have taken it near the widest line of its block. A block
    is wrapped if it has a sentence end, is no wider than a page, and half of its lines are full.
    """
    widths = np.empty(len(lines) - 1, np.int64)
    full = np.zeros(len(widths), np.bool_)
    first = widest = 0
    for line in range(len(widths)):
        last = lines[line + 1] - 1
        widths[line] = _columns(text, int(starts[lines[line]]), starts[last] + sizes[ids[last]])
        widest = max(widest, widths[line])
        if line + 1 < len(widths) and gaps[last + 1] == LINE_BREAK:
            continue
        if _NARROWEST_WRAP <= widest <= _WIDEST_WRAP:
            punctuated, filled = False, 0
            for i in range(lines[first], last + 1):
                punctuated |= roles[ids[i]] >= DOT
            for i in range(first, line):
                full[i] = widths[i] + 1 + sizes[ids[lines[i + 1]]] >= 0.8 * widest
                filled += full[i]
            if punctuated and 2 * filled >= line - first:
                for i in range(first, line):
                    if full[i]:
                        gaps[lines[i + 1]] = SPACED
        first, widest = line + 1, 0


@kernel
def sentence_starts(
    ids: np.ndarray, before: np.ndarray, after: np.ndarray, gaps: np.ndarray
) -> np.ndarray:
    """Whether each token begins a sentence."""
    begins = np.zeros(len(ids), np.bool_)
    pending = OTHER  # the stop that may have ended the sentence
    for i in range(len(ids)):
        role, opening = before[ids[i]], after[ids[i]]
        if gaps[i] >= LINE_BREAK:
            begins[i] = True
        elif pending != OTHER:
            if gaps[i] == TOUCHING and role >= CLOSER:
                if pending != CHINESE_STOP and role == CLOSER:
                    pending = ELLIPSIS  # “Go!” he said: only a capital ends it now
                continue
            if pending == CHINESE_STOP or (opening == CHINESE and pending == BANG):
                begins[i] = True
            elif gaps[i] == SPACED:
                begins[i] = pending != ELLIPSIS or opening != OTHER or role == CLOSER
        pending = role if role >= DOT else OTHER
        if role == DOT and gaps[i] == TOUCHING:
            if before[ids[i - 1]] == TITLE:
                pending = OTHER
            elif before[ids[i - 1]] == ABBREVIATION:
                pending = ELLIPSIS
    return begins
