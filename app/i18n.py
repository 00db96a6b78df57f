"""Turning messages into the user's language.

A translation is a gettext catalogue at `resources/translations/LANGUAGE/LC_MESSAGES/wordbench.mo`.
Its strings are the first arguments of `tr`, `msg` and `plural`; `tools/translations.py` finds them.
"""

import gettext
import os
from collections.abc import Sequence

from core.messages import Message, msg
from resources import FOLDER

_VARIABLES = "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"

catalogue = gettext.NullTranslations()


def use_languages(preferred: Sequence[str] | None = None) -> str:
    """Take the first language that we speak, and name it. With none given, ask the environment."""
    global catalogue
    if preferred is None:
        preferred = next(filter(None, map(os.environ.get, _VARIABLES)), "").split(":")
    codes = (name[:2].lower() for name in preferred)
    folder = FOLDER / "translations"
    code = next(
        (one for one in codes if one == "en" or gettext.find("wordbench", folder, [one])), "en"
    )
    catalogue = gettext.translation("wordbench", folder, [code], fallback=True)
    return code


def shown(text: Message | str) -> str:
    """A message in the user's language. A plain string is the user's own text, and stays so."""
    return text.render(catalogue) if isinstance(text, Message) else text


def tr(template: str, /, **values: object) -> str:
    return shown(msg(template, **values))
