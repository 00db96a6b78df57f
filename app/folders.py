"""Where Wordbench keeps files of its own."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be built again. `WORDBENCH_CACHE` names another place."""
    return Path(
        os.environ.get("WORDBENCH_CACHE") or platformdirs.user_cache_path("wordbench", False)
    )


def data_folder() -> Path:
    """For the editor's text and the window's preferences. `WORDBENCH_DATA` names another place."""
    return Path(os.environ.get("WORDBENCH_DATA") or platformdirs.user_data_path("wordbench", False))
