import math

import pytest
import torch
import transformers

from core.messages import UserError
from core.pretrained.blanks import fill
from core.pretrained.opening import open_pretrained
from core.pretrained.settings import Source
from core.progress import Progress
from core.text.concordance import Line
from tests.helpers import assert_adds_up


@pytest.fixture(scope="module")
def model(masked_folder):
    return open_pretrained(Source(str(masked_folder)))


@pytest.fixture(scope="module")
def peer(masked_folder):
    return transformers.pipeline("fill-mask", str(masked_folder), device="cpu")


@pytest.mark.parametrize("text", ["The cat _ on the mat.", "_ sat, and we ___.", "今天天_很好。"])
def test_blanks_are_filled_as_by_the_library(model, peer, text):
    blanks = fill(model, text, 5, Progress())
    theirs = peer(text.replace("___", "_").replace("_", "[MASK]"), top_k=60)
    for blank, found in zip(blanks, theirs if len(blanks) > 1 else [theirs], strict=True):
        whole = [one for one in found if one["token_str"][0] not in "#["][:5]
        assert [one.word for one in blank.suggestions] == [one["token_str"] for one in whole]
        for (word, probability), one in zip(blank.suggestions, whole, strict=True):
            assert probability == pytest.approx(one["score"], rel=1e-3)
            assert_adds_up(blank.explain(word), probability)


def test_a_text_needs_a_blank(model):
    with pytest.raises(UserError, match="Write _"):
        fill(model, "snake_case is no blank", 5, Progress())


def test_a_word_of_two_pieces_follows_the_chain_rule(model, peer):
    first = peer("we saw [MASK] [MASK] fly", targets="gull")[0][0]["score"]
    second = peer("we saw gull [MASK] fly", targets="##s")[0]["score"]
    (gap,) = model.gaps([("We saw ", " fly")], Progress())
    scores = model.score([(gap, "gulls"), (gap, "owls")], Progress())
    assert scores == pytest.approx([math.log(first * second), gap.score("owls")], rel=1e-4)
    assert gap.score("gulls") is None


def test_a_vector_is_the_mean_of_its_pieces_whatever_the_batch(model, peer):
    lines = [Line("We saw ", "gulls", " fly."), Line("the cat " * 200, "sat", " on it" * 200)]
    inputs = peer.tokenizer("We saw gulls fly.", return_tensors="pt")
    with torch.no_grad():
        layers = peer.model(**inputs, output_hidden_states=True).hidden_states[1:]
    expected = torch.stack(layers)[:, 0, 3:5].mean((0, 1)).numpy()
    assert model.contextual_vectors(lines, Progress())[0] == pytest.approx(expected, abs=1e-4)


def test_a_mask_in_the_users_text_is_only_text(model):
    (gap,) = model.gaps([("[MASK] and ", " [SEP]")], Progress())
    assert model.mask not in gap.sides.left and gap.sides.right.count(gap.sides.right[-1]) == 1
