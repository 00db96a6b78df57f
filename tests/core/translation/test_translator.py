import functools
import itertools
import math

import numpy as np
import pytest
import torch

from core import registry
from core.messages import UserError
from core.progress import Progress
from core.storage.arrays import load_arrays, save_arrays
from core.translation.beam import search
from core.translation.networks.base import padded
from core.translation.own_version import own_version, target_model
from core.translation.pairs import Pairs, split
from core.translation.quality import Quality, judge
from core.translation.settings import ARCHITECTURES, TranslatorSettings
from core.translation.units import END
from tests.helpers import assert_adds_up, sentence_pairs

PARTS = split(Pairs("animals", *map(list, zip(*sentence_pairs(0, 600), strict=True))))
SMALL = TranslatorSettings(size=32, layers=1, epochs=12, dropout=0, pieces=60, learning_rate=0.01)
LONG = "white horse and black bird and blue dog"


def train(progress=None, **changes):
    extras = {key: changes.pop(key) for key in ("previous", "checkpoint", "keep") if key in changes}
    progress = progress or Progress(threads=1)
    return registry.train(
        PARTS.training, SMALL.updated(changes), progress, validation=PARTS.validation, **extras
    )


@functools.cache
def trained(arch):
    return train(arch=arch)


@pytest.fixture(params=ARCHITECTURES)
def model(request):
    return trained(request.param)


def test_it_learns_and_is_saved_whole(model, tmp_path):
    registry.save_model(model, tmp_path / "m")
    found = registry.load_model(tmp_path / "m").translate("Red FOX")
    assert found.candidates == model.translate("red fox").candidates
    assert (found.candidates[0].text[0], found.unknown) == ("红", [])
    assert model.curve.best.loss < model.curve.validation[0].loss / 2
    record, arrays = load_arrays(tmp_path / "m")
    save_arrays(tmp_path / "m", record, arrays | {"source units": arrays["source units"][:-90]})
    with pytest.raises(UserError, match="damaged"):
        registry.load_model(tmp_path / "m")


def test_a_batch_changes_nothing_and_padding_gets_no_attention(model):
    short, long = map(model.source.encode, ("red fox", LONG))
    alone, together = (search(model.network, s, 4, Progress())[0] for s in ([short], [short, long]))
    assert [path.ids for path in alone] == [path.ids for path in together]
    assert [p.log_probability for p in alone] == pytest.approx(
        [p.log_probability for p in together], abs=1e-4
    )
    attention = model.network.follow(padded([short, long]), torch.tensor([[2, 3], [2, 3]]))[1]
    if attention is not None:
        assert not attention[0, :, len(short) :].any()
        assert attention.sum(2).numpy() == pytest.approx(1)


def test_the_search_scores_as_one_pass_does_and_explains_each_step(model):
    found = model.translate(LONG)
    for at, one in enumerate(found.candidates):
        followed = model.follow(LONG, one.ids, one.pieces)
        assert followed.log_probabilities.sum() == pytest.approx(one.log_probability, abs=1e-4)
        assert_adds_up(explanation := found.explain(at), one.score)
        assert len(explanation.tables) == len(one.ids)
    assert_adds_up(followed.explain_piece(1), math.exp(followed.log_probabilities[1]))
    if followed.attention is not None:
        assert_adds_up(followed.explain_attention(0, 1), followed.attention[0, 1], near=1e-5)


def test_a_wide_beam_finds_the_best_of_all_short_outputs():
    model = trained("attention")
    ids = range(END + 1, len(model.target))
    outputs = [(*run, END) for size in (1, 2) for run in itertools.product(ids, repeat=size)]
    logs = {run: model.follow("blue cat", run, run).log_probabilities.sum() for run in outputs}
    paths = search(model.network, [model.source.encode("blue cat")], 30, Progress())[0]
    assert max(paths, key=lambda path: path.log_probability).ids == max(logs, key=logs.get)


def test_an_unknown_word_is_marked(model):
    found = model.translate("red Zébra")
    assert found.unknown == ["Zébra"] and found.candidates[0].text


@pytest.mark.parametrize("arch", ["attention", "transformer"])
def test_lines_keep_their_places_and_long_ones_are_cut(arch):
    model = trained(arch)
    lines = model.translate_lines(["red fox", " ", "blue cat", "Red fox. " * 60], Progress())
    assert lines[:3] == ["红狐", "", "蓝猫"] and len(lines[3]) >= 60
    with pytest.raises(UserError, match="over 160 pieces"):
        model.translate("red fox " * 100)


def test_attention_copes_with_length_where_one_vector_does_not():
    plain, attending = judge([trained("plain"), trained("attention")], PARTS.test, Progress())
    assert attending.bleu > plain.bleu + 10
    with pytest.raises(UserError, match="no held-out pairs"):
        judge([trained("plain")], PARTS.training, Progress())


def test_bleu_and_chrf_by_hand():
    quality = Quality.of(Pairs("", ["x"], ["a b c d e f"]), ["a b c d x"])
    by_hand = 100 * math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    assert_adds_up(quality.explain_bleu(), by_hand)
    p, r = np.mean([4 / 5, 3 / 4, 2 / 3, 1 / 2, 0]), np.mean([4 / 6, 3 / 5, 2 / 4, 1 / 3, 0])
    assert_adds_up(quality.explain_chrf(), 100 * 5 * p * r / (4 * p + r))
    assert Quality.of(Pairs("", ["x"], ["今天天气好"]), ["今天天气好"]).bleu == pytest.approx(100)


def test_bands_share_the_pairs_out():
    bands = Quality.of(PARTS.training, PARTS.training.targets).bands
    assert [(band.shortest, band.longest) for band in bands] == [(2, 2), (5, 5), (8, 8)]
    assert sum(len(band.quality.pairs) for band in bands) == len(PARTS.training)


def test_the_source_makes_a_right_version_likelier_than_the_language_alone_does():
    model, language = trained("attention"), target_model(PARTS.training, Progress())
    right, wrong = (own_version(model, language, "red fox", text) for text in ("红狐", "蓝猫"))
    assert "".join(word.text for word in right.words) == "红狐</s>"
    (given, alone), (mistaken, _) = right.log_probabilities.sum(0), wrong.log_probabilities.sum(0)
    assert mistaken < alone < given
    foreign = own_version(model, language, "red fox", "自然语言处理")
    assert foreign.log_probabilities[:, 0].sum() < -30
    for side in (0, 1):
        assert_adds_up(right.explain_total(side), (given, alone)[side])
        assert_adds_up(right.explain(0, side), math.exp(right.log_probabilities[0, side]))


def test_a_resumed_run_ends_as_an_unbroken_one():
    kept, progress = [], Progress(lambda done, _: done > 0.4 and progress.stop(), threads=1)
    stopped = train(progress, epochs=2, dropout=0.1, keep=kept.append)
    resumed = train(epochs=2, dropout=0.1, previous=stopped, checkpoint=kept[0])
    assert resumed.curve.validation[-1] == train(epochs=2, dropout=0.1).curve.validation[-1]
    with pytest.raises(UserError, match="first pairs"):
        registry.train(PARTS.test, SMALL, Progress(), validation=PARTS.test, previous=stopped)
