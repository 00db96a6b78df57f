"""Finding sentence ends among tokens, from punctuation and from the layout of lines."""

from itertools import repeat

import numpy as np

from core.kernel import kernel
from core.text.scan import HAN, LINE_BREAK, SPACED, TOUCHING, character_classes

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


def roles_of(types: list[str]) -> np.ndarray:
    """Each type's role before a possible sentence end."""
    return np.fromiter(map(_ROLES.get, types, repeat(OTHER)), np.uint8, len(types))


def openings_of(types: list[str]) -> np.ndarray:
    """Each type's role after one."""
    firsts = np.array(types, "U1")
    chinese = character_classes()[firsts.view(np.uint32)] == HAN
    return np.select([chinese, np.strings.isupper(firsts)], [CHINESE, CAPITAL]).astype(np.uint8)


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

    A block's margin is the width that nine in ten of its lines keep within. A line is full if the
    next word would have taken it near the margin; or past half of it, if that word is in lower
    case. A block is wrapped if it is no wider than a page, has sentence ends, and half of its
    lines are full.
    """
    widths = np.empty(len(lines) - 1, np.int64)
    full = np.zeros(len(widths), np.bool_)
    tally = np.zeros(_WIDEST_WRAP + 2, np.int64)
    first = 0
    for line in range(len(widths)):
        last = lines[line + 1] - 1
        widths[line] = _columns(text, int(starts[lines[line]]), starts[last] + sizes[ids[last]])
        tally[min(widths[line], _WIDEST_WRAP + 1)] += 1
        if line + 1 < len(widths) and gaps[last + 1] == LINE_BREAK:
            continue
        margin, wider = _WIDEST_WRAP + 1, tally[-1]
        while wider <= (line - first) // 10:
            margin -= 1
            wider += tally[margin]
        if line > first and _NARROWEST_WRAP <= margin <= _WIDEST_WRAP:
            stops = filled = 0
            for i in range(lines[first], last + 1):
                stops += roles[ids[i]] >= DOT
            for i in range(first, line):
                opening = text[starts[lines[i + 1]]]
                reach = widths[i] + 1 + (2 if opening >= 0xE3 else sizes[ids[lines[i + 1]]])
                full[i] = reach >= (0.5 if 97 <= opening <= 122 else 0.8) * margin
                filled += full[i]
            if 2 * filled >= line - first and 12 * stops >= line - first:
                for i in range(first, line):
                    if full[i]:
                        gaps[lines[i + 1]] = SPACED
        first = line + 1
        tally[:] = 0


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
