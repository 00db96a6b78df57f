"""Whether the optional packages are there, and how to get them."""

import importlib.util
import os
import sys

from core.messages import Message, UserError, msg

# The packages read these as they are imported.
_SWITCHES = {
    "USE_HUB_KERNELS": "NO",  # or some layers would be downloaded, as code
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_XET": "1",  # such a transfer cannot be cancelled
}
_TIMEOUTS = "HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"
_LONGEST_WAIT = 86_400  # seconds; with one of years, as is set for some mirrors, connecting fails


def is_installed() -> bool:
    return importlib.util.find_spec("transformers") is not None


def how_to_install() -> Message:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return msg(
        "Pretrained models need the optional package “transformers”. Install it, and start "
        "Wordbench again: "
        '{python} -m pip install "transformers>=5.27,<6"',
        python=python,
    )


def require() -> None:
    """Call it before importing any of them."""
    os.environ.update(_SWITCHES)
    for name in _TIMEOUTS:
        if (wait := os.environ.get(name, "")).isdecimal():
            os.environ[name] = str(min(int(wait), _LONGEST_WAIT))
    if not is_installed():
        raise UserError(how_to_install())
