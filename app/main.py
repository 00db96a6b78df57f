"""The `wordbench` command: it runs a subcommand, or else opens the window."""

import gc
import sys
from pathlib import Path

_COLLECT_EVERY = 200_000  # objects; commands make millions of lists, and few cycles


def main() -> int:
    from app.cli.run import COMMANDS, run

    arguments, project = sys.argv[1:], None
    if len(arguments) == 1 and all(command.name != arguments[0] for command in COMMANDS):
        project = Path(arguments[0]) if Path(arguments[0]).exists() else None
    if arguments and not project:
        gc.set_threshold(_COLLECT_EVERY)
        return run(arguments)
    from app.window.start import open_window

    return open_window(project)
