import platform

import pytest

from core import memory, registry
from core.embeddings.settings import EmbeddingSettings
from core.memory import Ledger
from core.messages import UserError
from core.ngram.settings import NgramSettings
from core.progress import Progress


@pytest.fixture
def machine(monkeypatch):
    state = {"available": 1000, "used": 0}
    monkeypatch.setattr(memory, "available_memory", lambda: state["available"])
    monkeypatch.setattr(memory, "used_memory", lambda: state["used"])
    return state


def test_what_running_jobs_have_yet_to_take_is_not_free(machine):
    ledger = Ledger()
    first, second = (Progress(ledger=ledger).memory for _ in range(2))
    assert first.claim(700) is None
    assert second.claim(400) == 300
    machine.update(available=500, used=500)
    assert second.claim(400) == 300
    first.release()
    assert second.claim(400) is None


def test_the_refusal_names_a_setting_that_does_fit(machine, stories):
    size = stories.token_count, len(stories.types), len(stories.text)
    machine["available"] = NgramSettings(order=3).memory(*size) + 1
    with pytest.raises(UserError, match="It would fit with “Order” at 3"):
        registry.train(stories, NgramSettings(order=5), Progress())
    assert registry.train(stories, NgramSettings(order=3), Progress()).trie.order == 3
    with pytest.raises(UserError, match="use less text"):
        registry.train(stories, EmbeddingSettings(), Progress())


def test_the_real_machine_is_asked():
    assert Progress().memory.claim(1) is None
    assert 0 < Progress().memory.claim(10**15) < 10**15


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators keep no such pools")
def test_memory_freed_between_live_blocks_is_given_back():
    blocks = [b"x" * 50_000 for _ in range(4000)]  # 200 MB
    kept = blocks[::40]
    del blocks
    before = memory.used_memory()
    memory.give_back()
    assert before - memory.used_memory() > 150e6
    assert kept == [b"x" * 50_000] * 100
