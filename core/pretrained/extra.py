"""Whether the optional packages are there, and how to get them."""

import importlib.util
import shlex
import sys

from core.messages import Message, UserError, msg


def is_installed() -> bool:
    return importlib.util.find_spec("transformers") is not None


def how_to_install() -> Message:
    python = f'"{sys.executable}"' if " " in sys.executable else shlex.quote(sys.executable)
    return msg(
        "Pretrained models need the optional package “transformers”. Install it with the command "
        "below, and start Wordbench again.\n{python} -m pip install transformers",
        python=python,
    )


def require() -> None:
    if not is_installed():
        raise UserError(how_to_install())
