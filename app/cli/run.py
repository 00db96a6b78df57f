"""Reading a command line and running it. A failure prints one line, and exits non-zero."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from app import __version__
from app.cli import (
    comparison,
    documents,
    embeddings,
    explore,
    language_models,
    neural,
    ngrams,
    pretrained,
    spelling,
    text,
    translation,
)
from app.cli.flags import outputs_of, positive
from app.cli.output import ProgressLine, warn
from app.i18n import shown, tr, use_languages
from core.messages import describe
from core.progress import THREAD_LIMIT, Progress
from core.storage.atomic import check_writable

COMMANDS = [
    command
    for module in (
        *(text, explore, ngrams, neural, language_models),
        *(pretrained, spelling, documents, embeddings, translation, comparison),
    )
    for command in module.COMMANDS
]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def build_parser() -> argparse.ArgumentParser:
    about = tr(
        "Language models and text representation. Alone, or with a project, it opens the window."
    )
    parser = _Parser(prog="wordbench", description=about)
    parser.add_argument("--version", action="version", version=f"Wordbench {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for command in COMMANDS:
        help = shown(command.help)
        subparser = subparsers.add_parser(command.name, help=help, description=help)
        command.declare(subparser)
        subparser.add_argument("--json", action="store_true", help=tr("Print the result as JSON."))
        help = tr("How many threads to use. Default: one for each core.")
        subparser.add_argument("--threads", type=positive, metavar="N", help=help)
        subparser.set_defaults(run=command.run)
    return parser


def run(command_line: Sequence[str]) -> int:
    use_languages()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = build_parser().parse_args(command_line)
    if arguments.threads:
        os.environ[THREAD_LIMIT] = str(arguments.threads)
    progress = Progress(ProgressLine())
    try:
        for path in outputs_of(arguments):
            check_writable(path)
        arguments.run(arguments, progress)
        sys.stdout.flush()
    except KeyboardInterrupt:
        warn(tr("wordbench: Cancelled."))
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        warn(f"wordbench: {shown(describe(error))}")
        return 1
    return 0
