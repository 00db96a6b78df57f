"""What the user chooses for the editor's checker."""

from dataclasses import dataclass

from core.messages import msg
from core.settings import Settings, setting


@dataclass(frozen=True)
class CheckerSettings(Settings):
    english: bool = setting(
        True, msg("Check English"), msg("American and British. Turn it off for another language.")
    )
    chinese: bool = setting(
        True, msg("Check Chinese"), msg("Characters that are wrong in context.")
    )
    terms: bool = setting(
        True,
        msg("Know the corpus's terms"),
        msg("Accept and suggest the words of the corpus in use, but not its typos."),
    )
    reranks: bool = setting(
        True,
        msg("Rerank with BERT"),
        msg(
            "A masked model of the project takes a second look at the text in view, in the "
            "background. Add one under Neural LM → Pretrained."
        ),
    )
    predicts: bool = setting(
        True, msg("Suggest as I type"), msg("At the end of a line, in grey. Tab accepts.")
    )
    autocorrects: bool = setting(
        False,
        msg("Autocorrect"),
        msg("Mend a non-word as you finish it, if the checker is sure. Backspace takes it back."),
    )
