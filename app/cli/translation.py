"""The commands `translator` and `translate`."""

from pathlib import Path
from typing import Any

from app.cli import flags, training
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows, warn
from app.i18n import tr
from core import registry
from core.messages import UserError, msg
from core.progress import Progress
from core.text.pairs import read_aligned, read_columns
from core.translation.files import lines_of
from core.translation.pairs import Direction, Pairs, split
from core.translation.quality import Quality
from core.translation.results import WIDTH
from core.translation.settings import TranslatorSettings


def declare_translator(parser: Parser) -> None:
    help = tr(
        "A table with a sentence and its translation on each row; two files that are aligned "
        "line by line, the source first; or sample:pairs."
    )
    parser.add_argument("pairs", nargs="+", type=Path, metavar="PAIRS", help=help)
    training.add_output(parser)
    for flag, help in (
        ("--source", tr("The column to translate from, by name or number. Default: the first.")),
        ("--target", tr("The column to translate into. Default: the next.")),
    ):
        parser.add_argument(flag, metavar="COLUMN", help=help)
    help = tr("Pairs on which to choose the best weights. Default: some are held out.")
    parser.add_argument("--valid", nargs="+", type=Path, default=[], metavar="PAIRS", help=help)
    flags.add_encoding(parser)
    training.add_resume(parser)
    flags.add_settings(parser, TranslatorSettings())


def _read(paths: list[Path], arguments: Arguments, progress: Progress) -> Direction:
    if len(paths) > 2:
        raise UserError(msg("Give one table, or two files that are aligned line by line."))
    if len(paths) == 2:
        columns = read_aligned(paths[0], paths[1], arguments.encoding)
    else:
        columns = read_columns(paths[0], progress, arguments.encoding)
    return Direction.of(columns, arguments.source, arguments.target)


def translator(arguments: Arguments, progress: Progress) -> None:
    settings, extras = training.begin(arguments, TranslatorSettings())
    flags.check_outputs(arguments, *arguments.pairs, *arguments.valid)
    direction = _read(arguments.pairs, arguments, progress)
    pairs, notes = direction.pairs, list(direction.notes)
    if arguments.valid:
        validation = _read(arguments.valid, arguments, progress).pairs
    else:
        pairs, validation, _ = split(pairs, test=False)
        notes.append(msg("Pairs held out for validation: {count:,}.", count=len(validation)))
    for note in notes * training.leads():
        warn(note)
    model = training.train(arguments, pairs, settings, progress, validation=validation, **extras)
    if (count := model.record.facts["too long"]) and training.leads():
        warn(msg("Pairs left out as too long: {count:,}.", count=count))


def declare_translate(parser: Parser) -> None:
    help = tr("A file that `translator` wrote.")
    parser.add_argument("model", type=Path, metavar="MODEL", help=help)
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("A sentence on each line."))
    help = tr("How many paths the search keeps. Default: {width}.", width=WIDTH)
    parser.add_argument(
        "--beam", type=int, choices=range(1, 51), default=WIDTH, metavar="N", help=help
    )
    help = tr("The right translations, line by line. BLEU and chrF are printed in place of ours.")
    parser.add_argument("--reference", type=Path, metavar="FILE", help=help)
    flags.add_encoding(parser)
    flags.add_explain(parser)


def translate(arguments: Arguments, progress: Progress) -> None:
    model: Any = registry.load_model(arguments.model)
    if not isinstance(model.record.settings, TranslatorSettings):
        raise UserError(msg("{path} is not a translator.", path=arguments.model))
    if arguments.reference:
        aligned = read_aligned(arguments.file, arguments.reference, arguments.encoding)
        _judge(arguments, model, Direction(aligned, *aligned.cells).pairs, progress)
        return
    lines = lines_of(arguments.file, arguments.encoding, progress.part(0, 0))
    outputs = model.translate_lines(lines, progress, arguments.beam)
    rows = [
        {"text": output, "unknown": model.unknown_words(line)}
        for line, output in zip(lines, outputs, strict=True)
    ]
    print_rows(
        arguments,
        rows,
        lambda i: model.translate(lines[i], arguments.beam).explain(0) if outputs[i] else None,
        lambda row: row["text"],
    )


def _judge(arguments: Arguments, model: Any, pairs: Pairs, progress: Progress) -> None:
    if seen := int(model.has_seen(pairs.sources).sum()):
        warn(msg("Sentences that the model was trained on: {count:,}.", count=seen))
    quality = Quality.of(pairs, model.translate_lines(pairs.sources, progress, arguments.beam))
    record = {"bleu": quality.bleu, "chrf": quality.chrf, "sentences": len(pairs)}
    print_record(arguments, record, quality.explain_bleu)


COMMANDS = (
    Command(
        "translator", msg("Train a translator on sentence pairs."), declare_translator, translator
    ),
    Command("translate", msg("Translate a file, line by line."), declare_translate, translate),
)
