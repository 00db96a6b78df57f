"""Each lesson trains what it needs, and works out every figure that it quotes."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from core import registry
from core.embeddings.questions import cosines
from core.embeddings.settings import EmbeddingSettings
from core.explanation import number
from core.lessons import texts
from core.lm.held_out import measure
from core.lm.ranking import score_typed
from core.messages import Message, msg
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.ngram.shift import shift
from core.progress import Progress
from core.text.corpus import Corpus
from core.text.settings import CorpusSettings, TokenSettings
from core.text.split import HeldOut, split
from core.text.tokenizer import batch_of, build_corpus, tokenize
from core.translation.pairs import Pairs
from core.translation.settings import TranslatorSettings

Text = tuple[Message, list[str]]
Render = Callable[[Message], str]


class Outcome(NamedTuple):
    point: Message
    typed: str = ""  # what to try on the lesson's page
    corpus: Corpus | None = None
    models: tuple[tuple[Message, Any], ...] = ()  # the last is the one to show


class Lesson(NamedTuple):
    title: Message
    run: Callable[[Render, Progress], Outcome]


def _corpus(text: Text, render: Render, progress: Progress) -> Corpus:
    """A sentence is a document."""
    settings = CorpusSettings(tokens=TokenSettings(line_breaks="end"))
    batches = [batch_of(line, line) for line in text[1]]
    return build_corpus(render(text[0]), batches, settings, progress.part(0, 0))


def _probability(model: Any, sentence: str, progress: Progress) -> str:
    return number(math.exp(score_typed(model, sentence, progress).log_probabilities[0]), 3)


def _counting(text: Text, render: Render, progress: Progress) -> Outcome:
    corpus = _corpus(text, render, progress)
    point = msg(
        "“{sentence}” is cut into {words}. The whole text has {tokens} tokens but only "
        "{types} types, since words recur. The commonest is “{word}”.",
        sentence=text[1][0],
        words=" | ".join(one.text for one in tokenize(text[1][0], corpus.token_settings)[0]),
        tokens=corpus.token_count,
        types=corpus.type_count,
        word=corpus.types[int(corpus.type_counts.argmax())],
    )
    return Outcome(point, corpus=corpus)


def _chain_rule(text: Text, good: str, bad: str, render: Render, progress: Progress) -> Outcome:
    corpus = _corpus(text, render, progress)
    model = registry.train(corpus, NgramSettings(order=2, smoothing="mle", textbook=True), progress)
    point = msg(
        "A sentence's probability is a product, with a factor for each word after the one before. "
        "“{good}” gets {high}. “{bad}” gets {low}: one pair that was never seen is enough. Click a "
        "coloured word to see its counts.",
        good=good,
        bad=bad,
        high=_probability(model, good, progress),
        low=_probability(model, bad, progress),
    )
    return Outcome(point, f"{good}\n{bad}", corpus, ((msg("Bigrams by hand"), model),))


def _smoothing(text: Text, context: str, render: Render, progress: Progress) -> Outcome:
    corpus = _corpus(text, render, progress)
    settings = NgramSettings(order=2, smoothing="add-one", textbook=True)
    model = registry.train(corpus, settings, progress)
    point = msg(
        "Counts alone give nothing to a word that never followed “{context}”. Add-one takes "
        "{share:.0%} of the probability from the words that did, and shares it among the rest. "
        "Choose another method in the list to see how much that one moves.",
        context=context,
        share=shift(model, context).to_unseen,
    )
    return Outcome(point, context, corpus, ((msg("Smoothed bigrams"), model),))


def _correcting(typed: str, _: Render, __: Progress) -> Outcome:
    point = msg(
        "The example is at the end of your text; Undo takes it out. Click each underlined word: "
        "the checker weighs how likely the slip is against how well the word fits its neighbours."
    )
    return Outcome(point, typed)


def _rarity(text: Text, common: str, rare: str, render: Render, progress: Progress) -> Outcome:
    corpus = _corpus(text, render, progress)
    lines = [{t.text for t in tokenize(line, corpus.token_settings)[0]} for line in text[1]]
    point = msg(
        "Each row is a document, and each column a word. Of the {count} documents, “{common}” is "
        "in {many} and “{rare}” in {few}. IDF gives the rarer word more weight for each use. Click "
        "a cell for its working, and try each representation on the left.",
        count=len(lines),
        common=common,
        rare=rare,
        many=sum(common in line for line in lines),
        few=sum(rare in line for line in lines),
    )
    return Outcome(point, corpus=corpus)


def _synonyms(text: Text, typed: str, render: Render, progress: Progress) -> Outcome:
    corpus = _corpus(text, render, progress)
    settings = EmbeddingSettings(dim=16, window=3, epochs=200, subsample=0.0, threads=1)
    model = registry.train(corpus, settings, progress)
    rows = model.find_each(typed)
    learned, (word, synonym, other) = cosines(model.vectors, rows), typed.split()
    one_hot = np.eye(len(model.vectors))[rows]
    point = msg(
        "As one-hot vectors, “{word}” and “{synonym}” have a cosine of {none:g}, like any two "
        "words. Learned from their contexts, they have {near:.2f}, where “{word}” and “{other}” "
        "have {far:.2f}.",
        word=word,
        synonym=synonym,
        other=other,
        none=one_hot[0] @ one_hot[1],
        near=learned[0, 1],
        far=learned[0, 2],
    )
    return Outcome(point, typed, corpus, ((msg("Skip-gram"), model),))


def _unseen(
    text: Text, start: str, word: str, order: int, render: Render, progress: Progress
) -> Outcome:
    corpus = _corpus(text, render, progress)
    counted = registry.train(corpus, NgramSettings("word", order=order, smoothing="mle"), progress)
    settings = NeuralSettings(
        "word",
        size=16,
        epochs=40,
        batch=4,
        span=12,
        learning_rate=0.03,
        dropout=0.1,
        weight_decay=0.1,
        device="cpu",
    )
    network = registry.train(corpus, settings, progress)
    point = msg(
        "“{sentence}” is not in the text, so the unsmoothed {order}-gram model gives it {none}. "
        "The network gives it {some}: it has learned that the words which begin these sentences "
        "are used alike.",
        sentence=start + word,
        order=order,
        none=_probability(counted, start + word, progress),
        some=_probability(network, start + word, progress),
    )
    models = (msg("Unsmoothed n-grams"), counted), (msg("LSTM"), network)
    return Outcome(point, start, corpus, models)


def _translating(side: int, typed: str, render: Render, progress: Progress) -> Outcome:
    kept = [pair for pair in texts.STUDIES if pair[side] != typed]
    name = render(msg("Lesson: {name}", name=msg("studies")))
    pairs = Pairs(name, [pair[side] for pair in kept], [pair[1 - side] for pair in kept])
    settings = TranslatorSettings(size=48, epochs=16, learning_rate=0.01, device="cpu")
    model = registry.train(pairs, settings, progress, validation=Pairs(name, [], []))
    point = msg(
        "The network learned from {count} made-up pairs, which lack this sentence, and wrote "
        "“{text}”. The map shows where it looked for each word. The two languages name the place "
        "at different points.",
        count=len(pairs),
        text=model.translate(typed).candidates[0].text,
    )
    label = (msg("Chinese to English"), msg("English to Chinese"))[side]
    return Outcome(point, typed, models=((label, model),))


def _fairness(text: Text, render: Render, progress: Progress) -> Outcome:
    corpus = _corpus(text, render, progress)
    training = split(corpus, HeldOut(), progress.part(0, 0)).training
    tiny, whole = (
        registry.train(training, NgramSettings("word", max_words=most), progress)
        for most in (2, None)
    )
    first, second = (measure(one, corpus, HeldOut(), progress).perplexity for one in (tiny, whole))
    point = msg(
        "A model that knows only two words has the better perplexity, {tiny:.2f} against "
        "{whole:.2f}, since it calls {unknown:.0%} of the tokens “unknown” and is right. In bits "
        "per character it must spell them out, and it loses.",
        tiny=first.value,
        whole=second.value,
        unknown=first.unknown_rate,
    )
    return Outcome(point, "", corpus, ((msg("Two words"), tiny), (msg("All words"), whole)))


COUNTING = (
    Lesson(msg("Tokens and types"), partial(_counting, texts.NATURE)),
    Lesson(msg("Cutting Chinese into words"), partial(_counting, texts.WEATHER_ZH)),
)
CHAIN_RULE = (
    Lesson(
        msg("The chain rule on “the weather is fine”"),
        partial(_chain_rule, texts.WEATHER, "the weather is fine", "fine is the weather"),
    ),
    Lesson(
        msg("The chain rule on 今天天气真不错"),
        partial(_chain_rule, texts.WEATHER_ZH, "今天天气真不错", "真不错天气今天"),
    ),
)
SMOOTHING = (
    Lesson(msg("What smoothing moves after “is”"), partial(_smoothing, texts.WEATHER, "is")),
    Lesson(msg("What smoothing moves after 天气"), partial(_smoothing, texts.WEATHER_ZH, "天气")),
)
CORRECTING = (
    Lesson(
        msg("One slip, two corrections"),
        partial(_correcting, "She ate a peice of cake, and read about war and peice."),
    ),
    Lesson(
        msg("Real words in the wrong place"),
        partial(_correcting, "It is a apple from the the garden over their."),
    ),
    Lesson(
        msg("Chinese characters that sound alike"),
        partial(_correcting, "今天天汽很好，我们都很高心。"),
    ),
)
RARITY = (
    Lesson(msg("Why “whale” outweighs “the”"), partial(_rarity, texts.NATURE, "the", "whale")),
    Lesson(msg("Why 凉快 outweighs 天气"), partial(_rarity, texts.WEATHER_ZH, "天气", "凉快")),
)
SYNONYMS = (
    Lesson(
        msg("“Sofa” and “couch”, one-hot and learned"),
        partial(_synonyms, texts.SHOP, "sofa couch peach"),
    ),
    Lesson(
        msg("麦克风 and 话筒, one-hot and learned"),
        partial(_synonyms, texts.STAGE_ZH, "麦克风 话筒 苹果"),
    ),
)
UNSEEN = (
    Lesson(
        msg("Unseen: “the students opened their laptops”"),
        partial(_unseen, texts.SCHOOL, "the students opened their ", "laptops", 4),
    ),
    Lesson(
        msg("Unseen: 学生打开了自己的电脑"),
        partial(_unseen, texts.SCHOOL_ZH, "学生打开了自己的", "电脑", 6),
    ),
)
TRANSLATING = (
    Lesson(
        msg("Attention, from Chinese to English"),
        partial(_translating, 0, "我喜欢在家学习自然语言处理"),
    ),
    Lesson(
        msg("Attention, from English to Chinese"),
        partial(_translating, 1, "We keep studying history at school"),
    ),
)
FAIRNESS = (
    Lesson(msg("A tiny vocabulary does not win"), partial(_fairness, texts.SCHOOL)),
    Lesson(msg("The same, in Chinese"), partial(_fairness, texts.SCHOOL_ZH)),
)
