import os

import pytest

from core.pretrained import extra
from core.progress import Progress
from core.spelling.chinese.general import load_chinese
from core.spelling.english.general import load_english
from core.spelling.speller import Speller
from core.text.tokenizer import corpus_of
from tests import tiny_models
from tests.helpers import CORPUS_C, story

os.environ["QT_QPA_PLATFORM"] = "offscreen"
extra.require()  # as the app does, before the Hugging Face packages are imported


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def own_folders(cache, tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own folders."""
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("WORDBENCH_THREADS", "")
    monkeypatch.setenv("WORDBENCH_CACHE", str(cache))
    monkeypatch.setenv("WORDBENCH_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def speller(cache):
    return Speller(load_english(cache, Progress()), load_chinese(cache, Progress()))


@pytest.fixture(scope="session")
def corpus_c():
    return corpus_of(CORPUS_C)


@pytest.fixture(scope="session")
def stories():
    return corpus_of(*(story(seed) for seed in range(30)))


@pytest.fixture
def story_folder(tmp_path):
    folder = tmp_path / "故事 and tales"
    folder.mkdir()
    for number in range(1, 13):
        text = story(number) + ("\n\nA narwhal <b>sings</b>." if number == 10 else "")
        (folder / f"{number}.txt").write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="session")
def causal_folder(tmp_path_factory):
    return tiny_models.save_causal(tmp_path_factory.mktemp("models") / "tiny-gpt")


@pytest.fixture(scope="session")
def masked_folder(tmp_path_factory):
    return tiny_models.save_masked(tmp_path_factory.mktemp("models") / "tiny-bert")


@pytest.fixture(scope="session")
def biased_folder(tmp_path_factory):
    """A masked model that expects the same everywhere."""
    likes = {"price": 30, "there": 20, "她": 25}
    return tiny_models.save_masked(tmp_path_factory.mktemp("models") / "biased", likes)


@pytest.fixture
def own_hub(tmp_path, monkeypatch):
    """With an empty cache of models, and without the user's token."""
    from huggingface_hub import constants, hf_api

    hub = tiny_models.Hub()
    for name, value in {
        "ENDPOINT": hub.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_OFFLINE": False,
    }.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr(hf_api.api, "endpoint", hub.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield hub
    hub.close()
