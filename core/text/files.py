"""Turning a file's bytes into text."""

from typing import NamedTuple

from core.messages import UserError, msg

ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5hkscs", "cp1252")
"""Those to offer a user. Any other that Python knows can be named too."""

# With more one-byte code pages to choose from, short Western text is taken for one of them.
_DETECTED = (*ENCODINGS, "ascii", "utf-8-sig", "utf-32")


NOT_TEXT = msg("It is not a text file, or its format is not supported.")
ENCRYPTED = msg("It is encrypted. Save a copy without a password.")
EMPTY = msg("It is empty.")


class Text(NamedTuple):
    text: str
    encoding: str


class Unreadable(UserError):
    """A file that holds no text that we can read. The message is the reason, without its name."""


def detect(data: bytes) -> str | None:
    """The encoding, or None for binary data."""
    import chardet

    return chardet.detect(
        data, max_bytes=max(len(data), 1), include_encodings=_DETECTED, compat_names=False
    )["encoding"]


def decode(data: bytes, encoding: str | None = None) -> Text:
    """The text, with its line ends as they are. A named encoding is forced, even on bad bytes."""
    errors = "replace" if encoding else "strict"
    encoding = encoding or detect(data)
    if encoding is None:
        raise Unreadable(NOT_TEXT)
    try:
        return Text(data.decode(encoding, errors).removeprefix("\ufeff"), encoding)
    except (UnicodeError, LookupError) as error:
        raise not_valid(encoding, error) from None


def not_valid(encoding: str, error: Exception) -> UserError:
    if isinstance(error, LookupError):
        return UserError(msg("There is no encoding called “{name}”.", name=encoding))
    return Unreadable(msg("It is not valid {encoding}. Choose its encoding.", encoding=encoding))
