import math
import random

from core.ngram.settings import NgramSettings
from core.ngram.train import train
from core.progress import Progress
from core.text.settings import CorpusSettings, TokenSettings
from core.text.tokenizer import corpus_of

AS_WRITTEN = CorpusSettings(tokens=TokenSettings(pretokenized=True))


def ngrams(corpus, validation=None, **settings):
    return train(corpus, NgramSettings(**settings), Progress(), validation)


def probability(model, context, word):
    return math.exp(model.score(model.advance(model.start(), context.split()), [[word]])[0])


def random_sentences(seed, sentences, words):
    chance = random.Random(seed)
    weights = [1 / rank for rank in range(1, words + 1)]
    return [
        [f"w{n}" for n in chance.choices(range(words), weights, k=chance.randint(1, 9))]
        for _ in range(sentences)
    ]


def corpus_from(sentences):
    return corpus_of("\n".join(map(" ".join, sentences)), settings=AS_WRITTEN)
