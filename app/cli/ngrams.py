"""The commands `ngram`, `smooth` and `methods`."""

import argparse
import re
from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.language_models import open_model
from app.cli.output import print_record, print_rows, warn
from app.i18n import tr
from core import exchange
from core.budget import claim_memory
from core.messages import UserError, msg
from core.ngram.arpa.names import is_arpa_name
from core.ngram.arpa.write import check_settings
from core.ngram.contest import hold_contest
from core.ngram.model import NgramModel
from core.ngram.settings import NgramSettings
from core.ngram.train import resmooth, train, tune_on_part
from core.progress import Progress
from core.text.settings import CorpusSettings, View
from core.text.split import HeldOut


def weights(text: str) -> tuple[float, ...]:
    return tuple(map(float, re.split(r"[\s,]+", text.strip())))


def _add_smoothing(parser: Parser, valid_help: str) -> None:
    help = tr("The file to write: ARPA if its name ends in .arpa, or .arpa.gz, .bz2 or .xz.")
    flags.add_output(parser, "MODEL", help)
    parser.add_argument("--valid", metavar="FILE", help=valid_help)
    help = tr(
        "The weights of linear interpolation, from the unigrams' up, such as 0.1,0.3,0.6. "
        "One more before them is that of 1 / V. Default: they are tuned."
    )
    parser.add_argument(
        "--weights", type=weights, default=argparse.SUPPRESS, metavar="X,…", help=help
    )


def _settings(arguments: Arguments, start: NgramSettings) -> NgramSettings:
    if "weights" in arguments and "smoothing" not in arguments:
        arguments.smoothing = "interpolation"
    settings = flags.given(start, arguments)
    if is_arpa_name(arguments.output):
        check_settings(settings)
    return settings


def _write(arguments: Arguments, model: NgramModel, progress: Progress) -> None:
    for note in model.notes + exchange.export_model(model, arguments.output, progress):
        warn(note)
    record: dict[str, object] = {"model": str(arguments.output), "ngrams": model.ngram_counts}
    if tuning := model.tuning:
        record |= (
            {"k": tuning.values[0]} if len(tuning.values) == 1 else {"weights": list(tuning.values)}
        )
    print_record(arguments, record)


def declare_ngram(parser: Parser) -> None:
    flags.add_inputs(parser)
    _add_smoothing(parser, tr("Text to tune k or the weights on. Default: a part of INPUT."))
    flags.add_settings(parser, NgramSettings())


def ngram(arguments: Arguments, progress: Progress) -> None:
    settings = _settings(arguments, NgramSettings())
    corpus = flags.load_inputs(arguments, progress.part(0, 0.2))
    validation = flags.load_other(arguments.valid, corpus.settings, arguments, progress)
    tuning = None
    claim_memory(corpus, settings.resolved(corpus), progress)
    if not validation:
        tuning = tune_on_part(corpus, settings, progress.part(0.2, 0.2))
    if tuning and tuning.tokens:
        note = msg(
            "It was tuned on {count:,} held-out tokens of INPUT, and then trained on all of it.",
            count=tuning.tokens,
        )
        warn(note)
    corpus = corpus.bare()
    model = train(corpus, settings, progress.part(0.2, 0.8), validation, tuning=tuning)
    del corpus
    _write(arguments, model, progress.part(0.8, 1))


def declare_smooth(parser: Parser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="COUNTED", help=tr("A file that `ngram` wrote.")
    )
    _add_smoothing(parser, tr("Text to tune k or the weights on."))
    flags.add_settings(parser, NgramSettings(), False, ["order", "smoothing", "k", "discount"])


def smooth(arguments: Arguments, progress: Progress) -> None:
    flags.check_outputs(arguments, arguments.model, arguments.valid)
    model = open_model(arguments, progress.part(0, 0.1))
    if not isinstance(model, NgramModel):
        raise UserError(msg("{path} holds no counts to smooth.", path=arguments.model))
    settings = _settings(arguments, model.record.settings.automatic())
    like = CorpusSettings(tokens=model.reading.tokens)
    validation = flags.load_other(arguments.valid, like, arguments, progress)
    model = resmooth(model, settings, progress.part(0.1, 0.7), validation)
    _write(arguments, model, progress.part(0.7, 1))


def declare_methods(parser: Parser) -> None:
    flags.add_inputs(parser)
    help = tr("Text to tune k or the weights on. Default: a part of INPUT.")
    parser.add_argument("--valid", metavar="FILE", help=help)
    parser.add_argument(
        "--test", metavar="FILE", help=tr("Text to score. Default: a part of INPUT.")
    )
    counting = ["unit", "min_count", "max_words", *View().record()]
    flags.add_settings(parser, NgramSettings(), only=counting)
    flags.add_explain(parser)


def methods(arguments: Arguments, progress: Progress) -> None:
    settings = flags.given(NgramSettings(), arguments)
    corpus = flags.load_inputs(arguments, progress.part(0, 0.05))
    own = (
        flags.load_other(n, corpus.settings, arguments, progress)
        for n in (arguments.valid, arguments.test)
    )
    contest = hold_contest(
        corpus, HeldOut(HeldOut().settings, *own), settings, progress.part(0.05, 1)
    )
    keys = list(contest.results)
    rows = [
        {
            "smoothing": name,
            "order": order,
            "perplexity": one.value,
            "tokens": one.tokens,
            "oov": one.unknown,
        }
        for (name, order), one in contest.results.items()
    ]
    print_rows(arguments, rows, lambda i: contest.explain(*keys[i]))


COMMANDS = (
    Command("ngram", msg("Train an n-gram model."), declare_ngram, ngram),
    Command(
        "smooth", msg("Smooth an n-gram model's counts in another way."), declare_smooth, smooth
    ),
    Command("methods", msg("Compare all smoothing methods and orders."), declare_methods, methods),
)
