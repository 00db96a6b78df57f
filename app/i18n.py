"""Turning messages into the user's language.

A translation is a gettext catalogue at `resources/translations/LANGUAGE/LC_MESSAGES/wordbench.mo`.
Its strings are the first arguments of `tr`, `msg` and `plural`.
"""

import gettext
from collections.abc import Sequence

from core.messages import Message, msg
from resources import FOLDER

catalogue = gettext.NullTranslations()


def use_languages(preferred: Sequence[str] | None = None) -> None:
    """Take the first language that has a catalogue; with none named, ask the environment."""
    global catalogue
    catalogue = gettext.translation("wordbench", FOLDER / "translations", preferred, fallback=True)


def shown(text: Message | str) -> str:
    """A message in the user's language. A plain string is the user's own text, and stays so."""
    return text.render(catalogue) if isinstance(text, Message) else text


def tr(template: str, /, **values: object) -> str:
    return shown(msg(template, **values))
