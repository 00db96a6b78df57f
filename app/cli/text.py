"""The commands `corpus` and `tokenize`."""

from app.cli.flags import Arguments, Command, add_inputs, load_inputs
from app.cli.output import print_lines, print_record
from core.messages import msg
from core.progress import Progress
from core.text.editing import duplicates


def corpus(arguments: Arguments, progress: Progress) -> None:
    loaded = load_inputs(arguments, progress)
    skipped = [{"path": origin.place, "reason": origin.problem} for origin in loaded.skipped]
    record = {
        "documents": loaded.document_count,
        "sentences": loaded.sentence_count,
        "tokens": loaded.token_count,
        "types": loaded.type_count,
        "skipped": skipped if arguments.json else len(skipped),
        "duplicates": int(duplicates(loaded).sum()),
    }
    print_record(arguments, record)


def tokenize(arguments: Arguments, progress: Progress) -> None:
    sentences = load_inputs(arguments, progress).sentences()
    if arguments.json:
        print_record(arguments, {"sentences": list(sentences)})
    else:
        print_lines(map(" ".join, sentences))


COMMANDS = (
    Command("corpus", msg("Count documents, sentences, tokens and types."), add_inputs, corpus),
    Command("tokenize", msg("Print one sentence a line, as tokens."), add_inputs, tokenize),
)
