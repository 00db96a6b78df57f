"""The commands `ngram`, `neural`, `perplexity` and `suggest`."""

import math
import time
from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows, warn
from app.i18n import tr
from core import registry
from core.lm import completion
from core.lm.held_out import overlap_notes
from core.lm.perplexity import perplexity as measure
from core.messages import UserError, msg
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.text.load import load_corpus
from core.text.overlap import seen_share
from core.text.settings import CorpusSettings, SplitSettings
from core.text.split import HeldOut, split


def declare_ngram(parser: Parser) -> None:
    flags.add_inputs(parser)
    flags.add_output(parser, "MODEL", tr("The model file to write."))
    flags.add_settings(parser, NgramSettings())


def ngram(arguments: Arguments, progress: Progress) -> None:
    settings = flags.given(NgramSettings(), arguments)
    if ".arpa" in arguments.output.name.lower():
        raise UserError(msg("This version cannot write ARPA files. Give another name."))
    corpus = flags.load_inputs(arguments, progress.part(0, 0.3))
    model = registry.train(corpus, settings, progress.part(0.3, 1))
    registry.save_model(model, arguments.output)
    for note in model.notes:
        warn(note)
    print_record(arguments, {"model": str(arguments.output), "ngrams": model.ngram_counts})


def declare_neural(parser: Parser) -> None:
    flags.add_inputs(parser)
    flags.add_output(parser, "MODEL", tr("The model file to write."))
    help = tr("Text on which to choose the best weights. Default: a part of INPUT is held out.")
    parser.add_argument("--valid", metavar="FILE", help=help)
    flags.add_settings(parser, NeuralSettings())


def neural(arguments: Arguments, progress: Progress) -> None:
    started = time.monotonic()
    settings = flags.given(NeuralSettings(), arguments)
    corpus = flags.load_inputs(arguments, progress.part(0, 0))
    if arguments.valid:
        validation = load_corpus([arguments.valid], corpus.settings, progress.part(0, 0))
    else:
        corpus, validation, _ = split(corpus, HeldOut(SplitSettings(test=0)), progress)
        warn(msg("Tokens held out for validation: {count:,}.", count=validation.token_count))
    model = registry.train(corpus, settings, progress, validation=validation, started=started)
    registry.save_model(model, arguments.output)
    record = {"model": str(arguments.output), "epochs": model.curve.training[-1].epoch}
    if model.curve.validation:
        record["validation_perplexity"] = math.exp(model.curve.best.loss)
    print_record(arguments, record)


def declare_perplexity(parser: Parser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help=tr("A language model's file."))
    flags.add_inputs(parser, show_defaults=False)
    flags.add_explain(parser)


def perplexity(arguments: Arguments, progress: Progress) -> None:
    model = registry.load_language_model(arguments.model)
    settings = CorpusSettings(tokens=model.reading.tokens)
    corpus = flags.load_inputs(arguments, progress.part(0, 0.3), settings)
    result = measure(model, corpus, progress.part(0.3, 1))
    for note in overlap_notes(seen_share(model.record.sketch, corpus)):
        warn(note)
    record = {
        "perplexity": result.value,
        "tokens": result.tokens,
        "oov": result.unknown,
        "bits_per_character": result.bits_per_character,
    }
    print_record(arguments, record, result.explain)


def declare_suggest(parser: Parser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help=tr("A language model's file."))
    parser.add_argument("text", metavar="TEXT", help=tr("The text so far."))
    help = tr("Finish the last word if it looks unfinished, as the window does.")
    parser.add_argument("--complete", action="store_true", help=help)
    flags.add_top(parser)
    flags.add_explain(parser)


def suggest(arguments: Arguments, progress: Progress) -> None:
    model = registry.load_language_model(arguments.model)
    ask = completion.complete if arguments.complete else completion.next_words
    found = ask(model, arguments.text, arguments.top)
    rows = [suggestion._asdict() for suggestion in found.suggestions]
    print_rows(arguments, rows, lambda i: found.explain(found.suggestions[i].word))


COMMANDS = (
    Command("ngram", msg("Train an n-gram model."), declare_ngram, ngram),
    Command("neural", msg("Train a neural language model."), declare_neural, neural),
    Command("perplexity", msg("Measure a language model on text."), declare_perplexity, perplexity),
    Command("suggest", msg("List the likeliest next words."), declare_suggest, suggest),
)
