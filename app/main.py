"""The `wordbench` command: alone it opens the window, and with a subcommand it runs that."""

import sys


def main() -> int:
    if len(sys.argv) > 1:
        from app.cli.run import run

        return run(sys.argv[1:])
    from app.window.start import open_window

    return open_window()
