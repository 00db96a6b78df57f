"""What each tab says of how it works, and its guided examples."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from app.window.tabs.base import Tab
from app.window.widgets.pages import Page
from core.lessons import lessons
from core.lessons.lessons import Lesson
from core.messages import Message, msg

if TYPE_CHECKING:
    from app.window.main_window import MainWindow


class Guide(NamedTuple):
    note: Message
    examples: list[tuple[Lesson, Page]]  # each with the page that shows it


def guides_of(window: MainWindow) -> dict[Tab, Guide]:
    def on(page: Page, some: Sequence[Lesson]) -> list[tuple[Lesson, Page]]:
        return [(lesson, page) for lesson in some]

    return {
        window.corpus: Guide(
            msg(
                "A corpus is your text, cut into documents, sentences and tokens: words, numbers "
                "and punctuation. Each different token is a type. Chinese has no spaces, so a "
                "dictionary finds its words.\n\nEvery model learns from the corpus in use. A part "
                "is held out, to test language models on text that they have not seen."
            ),
            on(window.corpus.frequencies, lessons.COUNTING),
        ),
        window.ngrams: Guide(
            msg(
                "An n-gram model counts which word follows the few before it, and turns the "
                "counts into probabilities. Most word sequences never occur, so smoothing sets "
                "some probability aside for them.\n\nPerplexity says among how many words the "
                "model hesitates, on average. Lower is better."
            ),
            on(window.ngrams.sentences, lessons.CHAIN_RULE)
            + on(window.ngrams.smoothing, lessons.SMOOTHING),
        ),
        window.editor: Guide(
            msg(
                "For a doubtful word the checker lists those that are spelt or spoken nearly "
                "alike. It ranks each by two probabilities: that it would be mistyped so, and that "
                "it would stand here.\n\nRed marks no word at all, and blue a word that does not "
                "fit. The corpus in use teaches it your terms, and a context model your style."
            ),
            on(window.editor.text_page, lessons.CORRECTING),
        ),
        window.documents: Guide(
            msg(
                "A document becomes a row of numbers, one for each term. TF-IDF makes a term "
                "heavy if it is frequent in this document and rare in the others.\n\nDocuments "
                "are similar if their rows point the same way. Search treats your query as one "
                "more document."
            ),
            on(window.documents.matrix, lessons.RARITY),
        ),
        window.embeddings: Guide(
            msg(
                "Words with like meanings keep like company. Training moves each word's vector "
                "until it predicts the words around it, so such words end up close together.\n\n"
                "The cosine measures that: 1 for the same direction, 0 for nothing in common. The "
                "map flattens the vectors to two dimensions, and so shows only a part of this."
            ),
            on(window.embeddings.similarity, lessons.SYNONYMS),
        ),
        window.neural: Guide(
            msg(
                "A network turns each word into a vector, sums up the text so far, and gives "
                "every word a probability of coming next. Each mistake adjusts its weights a "
                "little.\n\nSimilar words get similar vectors, so what it learns of one carries "
                "over to the others. Counting cannot do that."
            ),
            on(window.neural.next_words, lessons.UNSEEN),
        ),
        window.translate: Guide(
            msg(
                "An encoder reads the source. A decoder, which is a language model, then writes "
                "the translation a piece at a time. Attention lets it look back at the source "
                "words that matter for each piece.\n\nBeam search keeps the few likeliest "
                "beginnings. BLEU counts the word sequences shared with a person's translation."
            ),
            on(window.translate.sentence, lessons.TRANSLATING),
        ),
        window.compare: Guide(
            msg(
                "Perplexities compare only if the models share their tokens and their vocabulary. "
                "Bits per character always do: every model pays for the same characters, those "
                "of its unknown words too.\n\nEach model also suggests words and corrects "
                "spelling. An interval says how much of a difference may be chance."
            ),
            on(window.compare.figures, lessons.FAIRNESS),
        ),
    }
