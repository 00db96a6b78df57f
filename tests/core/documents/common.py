import random

from core.documents.settings import DocumentSettings
from core.documents.weights import weigh
from core.progress import Progress
from core.text.tokenizer import corpus_of

_TEXT = "the of a and owl owls hunt hunting hunts mice vole voles cat cats salt lime mint ice"
_WORDS = _TEXT.split()


def weights_of(*texts, **settings):
    return weigh(corpus_of(*texts), DocumentSettings().updated(settings), Progress())


def terms_of(weights):
    return [form for forms in weights.terms.forms() for form in forms]


def random_texts(seed, count=12):
    """Long and short ones, one without a word, and one with hundreds of rare words."""
    chance = random.Random(seed)
    shares = [1 / rank for rank in range(1, len(_WORDS) + 1)]
    texts = [
        " ".join(chance.choices(_WORDS, shares, k=chance.randint(1, 30))) for _ in range(count)
    ]
    rare = [f"w{chance.randrange(600)}" for _ in range(500)]
    return [*texts[:3], "?!", *texts[3:], " ".join(rare), " ".join(rare[::-7])]
