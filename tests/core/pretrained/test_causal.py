import dataclasses
import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers

from core.lm.completion import complete, words_of
from core.lm.generation import Sampling, generate
from core.lm.mixture import windows_of
from core.lm.perplexity import perplexity
from core.lm.protocol import END, UNKNOWN, LanguageModel
from core.lm.ranking import score_typed
from core.pretrained.opening import open_pretrained
from core.pretrained.settings import Source
from core.progress import Cancelled, Progress
from core.text.tokenizer import corpus_of
from tests.helpers import BIRDS, assert_adds_up, story
from tests.tiny_models import save_causal


@pytest.fixture(scope="module", params=["gpt2", "llama"])
def model(request, causal_folder, tmp_path_factory):
    if request.param == "llama":
        causal_folder = save_causal(tmp_path_factory.mktemp("llama"), "llama")
    return open_pretrained(Source(str(causal_folder)))


@pytest.fixture
def state(model):
    return model.advance(model.start(), ["The", "owls"])


def test_a_word_is_its_pieces_and_their_end(model, state):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.source.name)
    network = transformers.AutoModelForCausalLM.from_pretrained(model.source.name)
    before, word = [0, *tokenizer.encode("The owls")], tokenizer.encode(" flyover")
    with torch.no_grad():
        chances = network(torch.tensor([before + word])).logits[0, len(before) - 1 :].softmax(1)
    ends = [not tokenizer.decode([piece])[0].isalnum() for piece in range(len(tokenizer))]
    expected = chances[range(len(word)), word].prod() * chances[-1, ends].sum()
    assert len(word) > 1 and isinstance(model, LanguageModel)
    assert math.exp(model.score(state, [["flyover"]])[0]) == pytest.approx(
        float(expected / chances[0, ends].sum()), rel=1e-3
    )


def test_the_start_of_a_word_is_not_paid_for_the_whole(model):
    pieces = model.network.pieces
    bird = next(bird for bird in BIRDS if len(pieces.encode(f" {bird}")) > 1)
    start = pieces.texts[pieces.encode(f" {bird}")[0]].strip()
    part, whole = model.score(model.advance(model.start(), ["The"]), [[start], [bird]])
    assert part < whole - 1


@pytest.mark.parametrize(
    "text",
    ['He said, "No (not $5), well-known owls."', "打开portal页面，好吗？", "Owls fly. Cod swim!"],
)
def test_tokens_get_their_spaces_back(model, text):
    ids = model.advance(model.start(), words_of(model, text)).ids
    assert model.network.pieces.tokenizer.decode(ids[1:]) == text


def test_text_is_never_a_marker(model):
    assert 0 not in model.network.pieces.encode("<|endoftext|>")


def test_all_paths_agree_on_random_text_that_outgrows_the_network(model):
    pick = random.Random(0).choice
    pool = [*BIRDS, "The", "fly", "zebra", "茶", ".", '"', ",", "3.5", "q" * 90, END]
    words = [pick(pool) for _ in range(60)]
    states = (model.advance(model.start(), words[:at]) for at in range(len(words)))
    each = [model.score(state, [[word]])[0] for state, word in zip(states, words, strict=True)]
    batch = model.score(model.start(), [words, [], words[:7]])
    assert batch == pytest.approx([sum(each), 0, sum(each[:7])], rel=1e-4)
    assert -math.inf < min(each) <= max(each) <= 0


def test_the_bulk_path_agrees_and_pays_for_what_it_cannot_spell(model):
    text = f"{story(9, 25)} A {'q' * 90} sang 歌."
    score, words = model.score_corpus(corpus_of(text), Progress()), words_of(model, text)
    total = score.log_probabilities.sum() + score.spelling_cost
    assert total == pytest.approx(model.score(model.start(), [words])[0], rel=1e-4)
    assert (len(score.unknown), score.unknown.sum()) == (len(words), 1)
    real = perplexity(model, corpus_of(story(9, 25)), Progress()).value
    assert real < 6 < perplexity(model, corpus_of("Trees tall over fly."), Progress()).value


def test_suggestions_are_the_likeliest_whole_words(model):
    state = model.advance(model.start(), ["In", "Norway", ",", "I", "saw"])
    words, probabilities = zip(*model.next_words(state, top=4), strict=True)
    assert set(words) == set(BIRDS) and list(probabilities) == sorted(probabilities, reverse=True)
    assert np.exp(model.score(state, [[w] for w in words])) == pytest.approx(probabilities, 1e-3)
    assert complete(model, "The owls fly over tall tow").suggestions[0].word == "towers"
    assert model.next_words(state, "茶") == []


@pytest.mark.parametrize("context", [[], ["The", "owls"], ["tall", "trees", "."], ["ice", END]])
def test_its_pieces_are_a_distribution_that_agrees_with_its_scores(model, context):
    state = model.advance(model.start(), context)
    pieces, chances = model.next_pieces(state)
    chosen = [at for at in np.argsort(-chances)[:6] if pieces[at] != UNKNOWN]
    assert chances.sum() == pytest.approx(1, abs=1e-4)
    assert np.exp(model.score(state, [[pieces[at]] for at in chosen])) == pytest.approx(
        chances[chosen], rel=1e-3
    )


def test_it_writes_a_sentence_and_stops(model):
    (one,) = generate(model, "The owls fly", Sampling(temperature=0, sentences=1), Progress())
    assert one.text.startswith("The owls fly over tall ") and one.text.endswith(".")
    assert one.pieces[-1].word == END
    for at, chance in enumerate(one.chances):
        assert_adds_up(one.explain_piece(at), chance)


def test_lines_are_ranked_and_explained(model):
    lines = score_typed(model, "Tall fly the 茶 owls\nThe owls fly. some cod swim.", Progress())
    assert lines.ranked == [1, 0]
    for passage in map(lines.passage, (0, 1)):
        for at, piece in enumerate(passage.pieces):
            assert_adds_up(passage.explain_piece(at), math.exp(piece.log_probability))


def test_windows_score_as_their_words_do(model):
    before, after = [(END, "The", "owls"), ("Some",), ("Some",)], [("fly", "."), ("cod",), ()]
    found = model.score_windows(*windows_of(before, after))
    alone = [
        model.score(model.advance(model.start(), context), [run])[0]
        for context, run in zip(before, after, strict=True)
    ]
    assert np.nansum(found, 1) == pytest.approx(alone, rel=1e-4)
    assert np.isnan(found).tolist() == [[False, False], [False, True], [True, True]]


def test_typing_reads_only_what_is_new(model, monkeypatch):
    state, read = model.advance(model.start(), words_of(model, story(2, 3))), []
    model.next_pieces(state)
    predict = model.network.predict
    monkeypatch.setattr(model.network, "predict", lambda r, *a: read.append(r) or predict(r, *a))
    model.next_pieces(model.advance(state, ["The"]))
    assert read == [[model.network.pieces.encode(" The")]]


def test_threads_can_share_it(model, state):
    def ask(word):
        return model.score(model.advance(state, [word]), [["over", "tall"], ["ice"]])[0]

    words = ["fly", "swim", "build"] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, words)) == pytest.approx(list(map(ask, words)), rel=1e-4)


def test_scoring_can_be_cancelled(model, stories):
    progress = Progress(lambda fraction, _: progress.cancel() if fraction else None)
    with pytest.raises(Cancelled):
        model.score_corpus(stories, progress)


def test_it_can_drive_the_spelling_checker(model, speller):
    def posterior(one):
        (finding,) = one.proofread("In Norway, I saw guls build nests.", Progress())
        return next(c.posterior for c in finding.candidates if c.words == ("gulls",))

    assert posterior(dataclasses.replace(speller, model=model)) > 0.9 > posterior(speller)
