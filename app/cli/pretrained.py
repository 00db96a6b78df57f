"""The commands `download`, `fill`, `twoway` and `senses`."""

from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.output import print_record, print_rows, warn
from app.i18n import tr
from core import exchange, registry
from core.contextual.groups import MOST_GROUPS
from core.contextual.occurrences import MOST
from core.contextual.senses import ContextReader, map_senses
from core.contextual.settings import TwoWaySettings
from core.messages import UserError, msg
from core.pretrained import hub
from core.pretrained.blanks import as_masked
from core.pretrained.blanks import fill as fill_blanks
from core.pretrained.opening import PREFIX
from core.pretrained.settings import Source
from core.progress import Progress
from core.text.settings import SplitSettings
from core.text.split import HeldOut, split


def declare_download(parser: Parser) -> None:
    help = tr("A model on the Hugging Face hub, such as openai-community/gpt2.")
    parser.add_argument("name", metavar="NAME", help=help)
    help = tr("A branch, tag or commit. Default: main.")
    parser.add_argument("--revision", default="", metavar="NAME", help=help)
    parser.add_argument("--size", action="store_true", help=tr("Only say how large it is."))


def download(arguments: Arguments, progress: Progress) -> None:
    offer = hub.offer(Source(arguments.name.removeprefix(PREFIX), arguments.revision))
    name = "@".join(filter(None, (offer.source.name, arguments.revision)))
    record = {"model": PREFIX + name, "bytes": offer.size}
    if not arguments.size:
        warn(msg("Downloading {size}", size=hub.megabytes(offer.size)))
        hub.download(offer, progress)
        record["folder"] = str(hub.locate(offer.source))
    print_record(arguments, record)


def declare_fill(parser: Parser) -> None:
    help = tr("A masked pretrained model: hub:NAME, or a folder.")
    parser.add_argument("model", type=Path, metavar="MODEL", help=help)
    parser.add_argument("text", metavar="TEXT", help=tr("A text with _ for each blank."))
    flags.add_top(parser)
    flags.add_explain(parser)


def fill(arguments: Arguments, progress: Progress) -> None:
    model = as_masked(exchange.import_model(arguments.model, progress.part(0, 0)), arguments.model)
    blanks = fill_blanks(model, arguments.text, arguments.top, progress)
    found = [(at, one) for at, blank in enumerate(blanks) for one in blank.suggestions]
    rows = [{"blank": at + 1, **one._asdict()} for at, one in found]
    print_rows(arguments, rows, lambda i: blanks[found[i][0]].explain(found[i][1].word))


def declare_twoway(parser: Parser) -> None:
    flags.add_inputs(parser)
    flags.add_output(parser, "MODEL", tr("The model file to write."))
    settings = TwoWaySettings()
    of_lstms = [one.name for one in settings.entries() if settings.applies(one)]
    flags.add_settings(parser, settings, only=set(of_lstms) - {"arch"})


def twoway(arguments: Arguments, progress: Progress) -> None:
    settings = flags.given(TwoWaySettings(), arguments)
    corpus = flags.load_inputs(arguments, progress.part(0, 0))
    training, validation, _ = split(corpus, HeldOut(SplitSettings(test=0)), progress.part(0, 0))
    model = registry.train(training, settings, progress, validation=validation)
    registry.save_model(model, arguments.output)
    print_record(arguments, {"model": str(arguments.output), "held_out": validation.token_count})


def declare_senses(parser: Parser) -> None:
    help = tr("A pretrained encoder, as hub:NAME or a folder; or a model from “twoway”.")
    parser.add_argument("model", type=Path, metavar="MODEL", help=help)
    flags.add_inputs(parser)
    help = tr("The word, or a phrase, or a pattern with *.")
    parser.add_argument("--word", required=True, metavar="WORD", help=help)
    help = tr("How many groups to make. Default: as many as lie best apart.")
    parser.add_argument("--groups", type=int, choices=range(1, MOST_GROUPS + 1), help=help)
    flags.add_top(parser, MOST)
    flags.add_explain(parser)


def senses(arguments: Arguments, progress: Progress) -> None:
    model = exchange.import_model(arguments.model, progress.part(0, 0))
    if not isinstance(model, ContextReader):
        raise UserError(
            msg(
                "{path} does not read both ways. Use a pretrained encoder, or a model from "
                "“wordbench twoway”.",
                path=arguments.model,
            )
        )
    corpus = flags.load_inputs(arguments, progress.part(0, 0.1))
    found = map_senses(
        model, corpus, arguments.word, progress.part(0.1, 1), arguments.groups, arguments.top
    )
    rows = [
        {"group": group + 1, "x": x, "y": y, "document": document, **line._asdict()}
        for group, (x, y), document, line in zip(
            found.groups.tolist(),
            found.points.tolist(),
            found.found.documents,
            found.found.lines,
            strict=True,
        )
    ]
    print_rows(arguments, rows, found.explain_occurrence)


COMMANDS = (
    Command("download", msg("Download a pretrained model."), declare_download, download),
    Command("fill", msg("Fill in blanks with a masked model."), declare_fill, fill),
    Command("twoway", msg("Train a forward and a backward network."), declare_twoway, twoway),
    Command("senses", msg("Map each occurrence of a word by its context."), declare_senses, senses),
)
