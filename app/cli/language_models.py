"""The commands that use any language model: `perplexity`, `score`, `suggest` and others."""

from pathlib import Path
from typing import Any

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows, warn
from app.i18n import tr
from core import exchange
from core.lm import completion, generation, ranking
from core.lm.held_out import overlap_notes
from core.lm.perplexity import NO_PERPLEXITY
from core.lm.perplexity import perplexity as measure
from core.messages import UserError, msg
from core.progress import Progress
from core.text.overlap import seen_share
from core.text.settings import CorpusSettings, TokenSettings


def _add_model(parser: Parser) -> None:
    help = tr("A language model's file, an ARPA file, or a pretrained model: hub:NAME or a folder.")
    parser.add_argument("model", type=Path, metavar="MODEL", help=help)


def open_model(arguments: Arguments, progress: Progress, as_kenlm: bool = False) -> Any:
    """`as_kenlm`: unless told otherwise, another program's ARPA file splits text at white space."""
    tokens = TokenSettings(pretokenized=as_kenlm).updated(vars(arguments))
    return exchange.load_language_model(arguments.model, progress, tokens)


def declare_perplexity(parser: Parser) -> None:
    _add_model(parser)
    flags.add_inputs(parser, show_defaults=False)
    flags.add_explain(parser)


def perplexity(arguments: Arguments, progress: Progress) -> None:
    model = open_model(arguments, progress.part(0, 0.2), as_kenlm=True)
    if not model.normalised:
        raise UserError(NO_PERPLEXITY)
    settings = CorpusSettings(tokens=model.reading.tokens)
    corpus = flags.load_inputs(arguments, progress.part(0.2, 0.5), settings)
    result = measure(model, corpus, progress.part(0.5, 1))
    for note in result.notes + overlap_notes(seen_share(model.record.sketch, corpus)):
        warn(note)
    record: dict[str, Any] = {
        "perplexity": result.value,
        "tokens": result.tokens,
        "oov": result.unknown,
        "oov_rate": result.unknown_rate,
        "bits_per_character": result.bits_per_character,
    }
    if result.impossible:
        record["impossible"] = result.impossible
    print_record(arguments, record, result.explain)


def score(arguments: Arguments, progress: Progress) -> None:
    model = open_model(arguments, progress.part(0, 0.2), as_kenlm=True)
    corpus = flags.load_inputs(arguments, progress.part(0.2, 0.5), ranking.line_settings(model))
    lines = ranking.score_lines(model, corpus, progress.part(0.5, 1))
    scored = lines.tokens.nonzero()[0].tolist()
    rows = [
        {
            "log_probability": float(lines.log_probabilities[line]),
            **({"perplexity": float(lines.perplexities[line])} if model.normalised else {}),
            "tokens": int(lines.tokens[line]),
            "oov": int(lines.unknown[line]),
            "text": " ".join(corpus.document_text(line).split()),
        }
        for line in scored
    ]
    print_rows(arguments, rows, lambda i: lines.passage(scored[i]).explain_log_probability())


def declare_suggest(parser: Parser) -> None:
    _add_model(parser)
    parser.add_argument("text", metavar="TEXT", help=tr("The text so far."))
    help = tr("Finish the last word if it looks unfinished, as the window does.")
    parser.add_argument("--complete", action="store_true", help=help)
    flags.add_top(parser)
    flags.add_explain(parser)


def suggest(arguments: Arguments, progress: Progress) -> None:
    model = open_model(arguments, progress)
    ask = completion.complete if arguments.complete else completion.next_words
    found = ask(model, arguments.text, arguments.top)
    if not model.normalised:
        warn(msg("These are scores, which do not sum to one."))
    rows = [suggestion._asdict() for suggestion in found.suggestions]
    print_rows(arguments, rows, lambda i: found.explain(found.suggestions[i].word))


def declare_generate(parser: Parser) -> None:
    _add_model(parser)
    parser.add_argument("--start", default="", metavar="TEXT", help=tr("How each sentence begins."))
    flags.add_settings(parser, generation.Sampling())
    flags.add_explain(parser)


def generate(arguments: Arguments, progress: Progress) -> None:
    sampling = flags.given(generation.Sampling(), arguments)
    model = open_model(arguments, progress.part(0, 0.2))
    written = generation.generate(model, arguments.start, sampling, progress.part(0.2, 1))
    rows = [{"text": one.text, "log_probability": one.log_probability} for one in written]
    print_rows(arguments, rows, lambda i: written[i].explain_log_probability(), "{text}".format_map)


def declare_convert(parser: Parser) -> None:
    _add_model(parser)
    help = tr("The file to write: ARPA if its name ends in .arpa, or .arpa.gz, .bz2 or .xz.")
    flags.add_output(parser, "FILE", help)
    flags.add_settings(parser, TokenSettings(pretokenized=True), only=["pretokenized"])


def convert(arguments: Arguments, progress: Progress) -> None:
    flags.check_outputs(arguments, arguments.model)
    model = open_model(arguments, progress.part(0, 0.7), as_kenlm=True)
    for note in exchange.export_model(model, arguments.output, progress.part(0.7, 1)):
        warn(note)
    print_record(arguments, {"model": str(arguments.output)})


COMMANDS = (
    Command("perplexity", msg("Measure a language model on text."), declare_perplexity, perplexity),
    Command("score", msg("Score each line of a text."), declare_perplexity, score),
    Command("suggest", msg("List the likeliest next words."), declare_suggest, suggest),
    Command("generate", msg("Let a language model write."), declare_generate, generate),
    Command("convert", msg("Turn ARPA into a model file, or back."), declare_convert, convert),
)
