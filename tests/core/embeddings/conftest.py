import functools

import pytest

from core.embeddings.settings import EmbeddingSettings
from core.embeddings.train import train
from core.progress import Progress


@pytest.fixture(scope="session")
def trained(stories):
    @functools.cache
    def trained(**changes):
        settings = EmbeddingSettings(dim=20, epochs=10, subsample=0).updated(changes)
        return train(stories, settings, Progress(threads=1))

    return trained


@pytest.fixture(scope="session")
def model(trained):
    return trained()
