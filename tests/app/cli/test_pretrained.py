import json

import pytest

from app.cli.run import run
from tests.helpers import BIRDS, story


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(story(1, 60))

    def ask(line, *more):
        capsys.readouterr()
        code = run([*line.split(), *map(str, more), "--json"])
        out, err = capsys.readouterr()
        return err if code else json.loads(out)

    return ask


def test_a_downloaded_model_serves_every_command(ask, own_hub, causal_folder):
    own_hub.publish("owls/tiny", causal_folder)
    assert "wordbench download owls/tiny" in ask("suggest hub:owls/tiny The")
    assert (size := ask("download owls/tiny --size")["bytes"]) > 50_000 and not own_hub.fetched
    assert ask("download owls/tiny")["bytes"] == size
    assert ask("suggest hub:owls/tiny", "In Norway, I")[0]["word"] == "saw"
    ask("convert hub:owls/tiny -o reference.wbm")
    result = ask("perplexity reference.wbm story.txt")
    assert result == ask("perplexity", causal_folder, "story.txt") and result["perplexity"] < 6
    assert ask("generate reference.wbm --temperature 0 --start Some")[0]["text"].endswith(".")


def test_blanks_and_corrections(ask, biased_folder, causal_folder, tmp_path):
    rows = ask("fill --top 1", biased_folder, "The _ of _.")
    assert [(row["blank"], row["word"]) for row in rows] == [(1, "price"), (2, "price")]
    assert "not a masked model" in ask("fill", causal_folder, "The _")
    (tmp_path / "a.txt").write_text("It is a peice of cake.")
    assert ask("spell a.txt --reranker", biased_folder)[0]["suggestions"][0] == "price"


def test_senses_by_either_kind_of_model(ask, masked_folder, causal_folder):
    ask("twoway story.txt -o pair --epochs 1 --size 8")
    for model in ("pair", masked_folder):
        rows = ask("senses --word *ls --groups 2 --top 12", model, "story.txt")
        assert len(rows) == 12 and {row["group"] for row in rows} == {1, 2}
        assert {row["hit"] for row in rows} <= {*BIRDS, "eels", "hills"}
    assert "does not read both ways" in ask("senses --word owls", causal_folder, "story.txt")


@pytest.mark.parametrize("threads", [1, 3])
def test_queries_keep_to_the_threads_that_are_given(ask, causal_folder, monkeypatch, threads):
    asked = []
    monkeypatch.setattr("torch.set_num_threads", asked.append)
    ask("suggest --threads", threads, causal_folder, "In Norway, I")
    assert set(asked) == {threads}
