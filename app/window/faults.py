"""What happens when the program itself is at fault: a log, a message, and the work goes on."""

import contextlib
import logging
import logging.handlers
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.folders import data_folder
from core.messages import UserError, describe, msg

if TYPE_CHECKING:
    from app.window.main_window import MainWindow

_LONGEST_LOG = 1_000_000  # bytes


def log_path() -> Path:
    return data_folder() / "wordbench.log"


def watch_for_faults(window: MainWindow) -> logging.Handler:
    """Qt hands an exception in a slot to `sys.excepthook`, and carries on."""

    def tell(_: Any, error: BaseException, __: Any) -> None:
        message = describe(error)
        if not isinstance(error, UserError):
            logging.getLogger("app").error("A fault in the window", exc_info=error)
            message = msg("{reason} The details are in {path}.", reason=message, path=log_path())
        window.workspace.jobs.post(lambda: window.tab.error.say(message))

    with contextlib.suppress(OSError):  # the window works without a log too
        data_folder().mkdir(parents=True, exist_ok=True)
    log = logging.handlers.RotatingFileHandler(
        log_path(), maxBytes=_LONGEST_LOG, backupCount=1, encoding="utf-8", delay=True
    )
    log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("app").addHandler(log)
    sys.excepthook = tell
    return log
