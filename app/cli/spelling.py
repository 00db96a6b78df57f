"""The commands `spell`, `pinyin` and `distance`."""

import argparse
import sys
from pathlib import Path

from app.cli import flags
from app.cli.flags import Arguments, Command, Parser
from app.cli.language_models import open_model
from app.cli.output import clear_progress, print_record, print_rows
from app.folders import cache_folder
from app.i18n import tr
from core import exchange
from core.explanation import Explanation
from core.messages import UserError, msg
from core.progress import Progress
from core.spelling.chinese import pinyin as reader
from core.spelling.chinese.general import load_chinese
from core.spelling.dictionaries import dictionary_of
from core.spelling.distance import align_texts
from core.spelling.english.general import load_english
from core.spelling.explain import explain
from core.spelling.findings import apply
from core.spelling.reranker import reranker_of
from core.spelling.speller import Speller, chinese_members
from core.text.chinese import HAN
from core.text.single_file import read_plain
from core.text.text_file import text_of
from core.text.word_lists import read_word_list


def _add_text(parser: Parser, help: str) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=help)
    help = tr("A language model to mix with the general ones.")
    parser.add_argument("--model", type=Path, metavar="MODEL", help=help)
    flags.add_encoding(parser)
    flags.add_explain(parser)


def declare_spell(parser: Parser) -> None:
    _add_text(parser, tr("The text to check: plain, Markdown, LaTeX, Word or PDF."))
    help = tr("Print the corrected text. The file itself is not changed.")
    parser.add_argument("--fix", action="store_true", help=help)
    help = tr("A word list, or a Hunspell .dic file. It may be given several times.")
    parser.add_argument(
        "--dictionary", type=Path, action="append", default=[], metavar="FILE", help=help
    )
    help = tr(
        "A masked pretrained model, hub:NAME or a folder, to take a second look. "
        "Give it twice for English and Chinese."
    )
    parser.add_argument(
        "--reranker", type=Path, action="append", default=[], metavar="MODEL", help=help
    )
    for name, help in (
        ("--english", tr("Check English. Default: on.")),
        ("--chinese", tr("Check Chinese. Default: on.")),
    ):
        parser.add_argument(name, action=argparse.BooleanOptionalAction, default=True, help=help)


def spell(arguments: Arguments, progress: Progress) -> None:
    text, quiet = text_of(arguments.file, arguments.encoding, progress), progress.part(0, 0)
    if not (arguments.english or arguments.chinese or arguments.dictionary):
        raise UserError(msg("There is no language left to check."))
    speller = Speller(
        model=open_model(arguments, quiet) if arguments.model else None,
        dictionaries=tuple(
            dictionary_of(read_word_list(path), quiet) for path in arguments.dictionary
        ),
        english=load_english(cache_folder(), progress),
        chinese=load_chinese(cache_folder(), progress)
        if arguments.chinese and HAN.search(text)
        else None,
        checks_english=arguments.english,
        reranker=reranker_of([exchange.import_model(path, quiet) for path in arguments.reranker]),
    )
    progress.update(0, msg("Checking"))
    findings = speller.proofread(text, progress, arguments.file.suffix.lower())
    if arguments.fix and arguments.json:
        print_record(arguments, {"text": apply(text, findings)})
    elif arguments.fix:
        clear_progress()
        sys.stdout.buffer.write(apply(text, findings).encode())  # line ends stay as they are
    else:
        rows = [
            {
                "start": one.start,
                "end": one.end,
                "word": one.word,
                "suggestions": list(map(one.text_of, one.suggestions)),
                "kind": one.kind.name.lower().replace("_", "-"),
            }
            for one in findings
        ]
        print_rows(
            arguments,
            rows,
            lambda i: explain(speller, findings[i], next(iter(findings[i].suggestions), None)),
        )


def declare_pinyin(parser: Parser) -> None:
    _add_text(parser, tr("Pinyin, with or without spaces and tones. All other text stays."))


def pinyin(arguments: Arguments, progress: Progress) -> None:
    lines = read_plain(arguments.file, arguments.encoding).splitlines()
    model = open_model(arguments, progress) if arguments.model else None
    chinese = load_chinese(cache_folder(), progress)
    members = chinese_members(chinese, model)
    progress.update(0, msg("Reading pinyin"))
    read = progress.map(lambda line: reader.read_line(chinese, members, line, progress), lines)

    def explain_first(row: int) -> Explanation | None:
        found = read[row][1][:1]
        return explain(None, found[0], found[0].suggestions[0]) if found else None

    print_rows(arguments, [{"text": text} for text, _ in read], explain_first)


def declare_distance(parser: Parser) -> None:
    parser.add_argument("source", metavar="FROM")
    parser.add_argument("target", metavar="TO")
    parser.add_argument("--words", action="store_true", help=tr("By word, not by character."))
    flags.add_explain(parser)


def distance(arguments: Arguments, progress: Progress) -> None:
    found = align_texts(arguments.source, arguments.target, arguments.words)
    print_record(arguments, {"distance": found.distance}, lambda: found.explain(found.as_table()))


COMMANDS = (
    Command("spell", msg("Find misspelt words, and suggest corrections."), declare_spell, spell),
    Command("pinyin", msg("Turn pinyin into Chinese characters."), declare_pinyin, pinyin),
    Command("distance", msg("Find the minimum edit distance."), declare_distance, distance),
)
