import weakref
from dataclasses import dataclass

import numpy as np
import pytest

from core.messages import msg
from core.progress import Progress
from core.spelling.cache import cached


@dataclass
class Made:
    numbers: list


@pytest.fixture
def builds():
    return []


@pytest.fixture
def load(tmp_path, builds):
    def load(recipe=b"1"):
        def build(_):
            builds.append(recipe)
            return {"part": {"numbers": np.arange(3)}}

        def assemble(parts):
            return Made(parts["part"]["numbers"].tolist())

        return cached(tmp_path, "made", [recipe], build, assemble, msg("Writing"), Progress())

    return load


def test_all_users_share_one_copy_which_goes_with_the_last(load, builds):
    first = load()
    assert load() is first
    alive = weakref.ref(first)
    del first
    assert alive() is None
    assert load() == Made([0, 1, 2]) and builds == [b"1"]


def test_a_new_recipe_replaces_the_file_and_a_cut_file_is_built_again(load, builds, tmp_path):
    assert load() is not load(b"2")
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-5])
    assert load(b"2") == Made([0, 1, 2]) and builds == [b"1", b"2", b"2"]
