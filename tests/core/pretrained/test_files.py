import json
import os
import shutil

import pytest
import safetensors.torch

from core import exchange
from core.messages import UserError
from core.pretrained import extra, hub
from core.pretrained.opening import open_pretrained
from core.pretrained.settings import Source
from core.progress import Cancelled, Progress
from core.project.folder import open_project, save_project
from core.project.project import ModelEntry, Project
from tests.tiny_models import COMMIT

TINY = Source("owls/tiny")


@pytest.fixture
def folder(masked_folder, tmp_path):
    return shutil.copytree(masked_folder, tmp_path / "模型 copy")


def configure(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_download_has_a_size_and_progress_and_brings_no_code(own_hub, causal_folder):
    files = own_hub.publish(TINY.name, causal_folder)
    wanted = {name: len(data) for name, data in files.items() if "generation" not in name}
    files |= {"pytorch_model.bin": b"pickle", "modeling.py": b"code"}
    with pytest.raises(UserError, match="wordbench download owls/tiny"):
        open_pretrained(TINY)
    assert own_hub.asked == []

    offer, shares = hub.offer(TINY), []
    assert (offer.sizes, own_hub.fetched) == (wanted, [])
    hub.download(offer, Progress(lambda share, _: shares.append(share)))
    assert sorted(own_hub.fetched) == sorted(wanted)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    assert hub.offer(TINY).size == 0

    own_hub.asked.clear()
    model = open_pretrained(TINY)
    assert (
        model.next_words(model.advance(model.start(), ["In", "Norway", ",", "I"]))[0].word == "saw"
    )
    assert (model.source, own_hub.asked) == (Source(TINY.name, COMMIT), [])


def test_a_cancelled_download_leaves_no_model_and_can_go_on(own_hub, masked_folder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 4096)
    own_hub.publish(TINY.name, masked_folder)
    progress = Progress(lambda *_: "model.safetensors" in own_hub.fetched and progress.cancel())
    with pytest.raises(Cancelled):
        hub.download(hub.offer(TINY), progress)
    assert not hub.is_here(TINY)
    rest = hub.offer(TINY)
    assert list(rest.sizes) == ["model.safetensors"]
    hub.download(rest, Progress())
    assert hub.is_here(TINY)


def test_what_cannot_be_opened_is_refused_before_its_weights(own_hub, folder):
    configure(folder, model_type="homemade", auto_map={"AutoModel": "code.Model"})
    files = own_hub.publish(TINY.name, folder)
    with pytest.raises(UserError, match="never runs a model's code"):
        hub.download(hub.offer(TINY), Progress())
    assert own_hub.fetched == ["config.json"]
    files["pytorch_model.bin"] = files.pop("model.safetensors")
    with pytest.raises(UserError, match="no other weights"):
        hub.offer(TINY)


def test_a_wrong_name_or_no_network_is_said_plainly(own_hub):
    with pytest.raises(UserError, match="no public model called “owls/tiny”"):
        hub.offer(TINY)
    for name in ("", "../..", "a b"):
        with pytest.raises(UserError, match="not a model's name"):
            hub.offer(Source(name))
    own_hub.close()
    with pytest.raises(UserError, match=r"cannot be reached.*copy the folder"):
        hub.offer(TINY)


def test_code_in_a_folder_never_runs(folder):
    (folder / "code.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    configure(folder, auto_map={"AutoModelForMaskedLM": "code.Model", "AutoConfig": "code.Config"})
    assert open_pretrained(Source(str(folder))).languages == ["english", "chinese"]
    assert not (folder / "ran").exists()


def _as_pickle(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def _as_pickled_shard(folder):
    _as_pickle(folder)
    index = {"weight_map": {"x": "pytorch_model.bin"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))


def _without_head(folder):
    weights = safetensors.torch.load((path := folder / "model.safetensors").read_bytes())
    safetensors.torch.save_file({k: v for k, v in weights.items() if "cls." not in k}, path)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (_as_pickle, "no other weights"),
        (_as_pickled_shard, "no other weights"),
        (lambda f: configure(f, transformers_weights="adapter_model.bin"), "no other weights"),
        (_without_head, "lacks some of its weights"),
        (lambda f: (f / "model.safetensors").write_bytes(b"cut"), "cannot be opened"),
        (lambda f: (f / "tokenizer.json").write_text("{}"), "cannot be opened"),
        (lambda f: (f / "config.json").write_text("[1"), "is damaged"),
        (lambda f: (f / "config.json").unlink(), "not a model's folder"),
        (lambda f: (f / "tokenizer.json").unlink(), "no tokeniser"),
        (lambda f: configure(f, is_encoder_decoder=True), "neither"),
        (lambda f: configure(f, quantization_config={"bits": 4}), "quantised"),
        (shutil.rmtree, "is not there"),
    ],
)
def test_a_bad_folder_gets_its_reason(folder, spoil, reason):
    spoil(folder)
    with pytest.raises(UserError, match=reason):
        open_pretrained(Source(str(folder)))


def test_a_project_keeps_a_reference_and_opens_without_it(causal_folder, tmp_path, monkeypatch):
    model = open_pretrained(Source(str(shutil.copytree(causal_folder, tmp_path / "gpt"))))
    save_project(Project(models=(ModelEntry("GPT", model),)), tmp_path / "p", Progress())
    assert sum(path.stat().st_size for path in (tmp_path / "p" / "models").iterdir()) < 2000

    def reopened():
        return open_project(tmp_path / "p", Progress()).models[0].model

    assert reopened().score(model.start(), [["The"]]) == pytest.approx(
        model.score(model.start(), [["The"]])
    )
    (tmp_path / "gpt").rename(tmp_path / "moved")
    gone = reopened()
    with pytest.raises(UserError, match="is not there"):
        gone.start()
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    with pytest.raises(UserError, match="pip install"):
        gone.start()
    assert reopened().parameters == model.parameters


def test_an_encoder_is_no_language_model(masked_folder):
    with pytest.raises(UserError, match="reads both ways"):
        exchange.load_language_model(masked_folder, Progress())


def test_a_mirror_s_endless_timeout_is_cut_to_one_that_a_socket_takes(monkeypatch):
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "300")
    extra.require()
    assert os.environ["HF_HUB_ETAG_TIMEOUT"] == "86400"
    assert os.environ["HF_HUB_DOWNLOAD_TIMEOUT"] == "300"
