"""What kind of token a string is, and its one spelling however it was typed."""

import unicodedata

from core.text.chinese import HAN

LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = {
    **str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "\xad": None}),
    **LIGATURES,
}
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def is_word(token: str) -> bool:
    """Whether a token is a word or a number, rather than punctuation or a symbol."""
    return token[:1].isalnum()


def is_spaced(token: str) -> bool:
    """Whether a token is a word that needs a space before the next word."""
    return is_word(token) and not HAN.match(token)


def plain(token: str, fold_width: bool = True) -> str:
    """One spelling for composed and decomposed accents, ligatures and curly quotes."""
    if token.isascii():
        return token
    token = unicodedata.normalize("NFC", token).translate(_PLAIN)
    return token.translate(_NARROW) if fold_width and is_word(token) else token
