import dataclasses
import errno
import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from core import registry
from core.lm.completion import next_words
from core.messages import UserError
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.project.folder import open_project, save_project
from core.project.project import ModelEntry, Project
from core.text.concordance import find
from core.text.tokenizer import corpus_of

VERSION_1 = Path(__file__).parent / "version-1.wordbench"


def contents(project):
    """All that a user could lose."""
    return (
        [
            (
                e.id,
                e.name,
                e.corpus.fingerprint,
                e.corpus.text.tobytes(),
                e.corpus.settings,
                e.corpus.sources.metadata,
                e.corpus.origins,
                e.held_out.settings,
                e.held_out.test and e.held_out.test.fingerprint,
            )
            for e in project.corpora
        ],
        [
            (
                e.id,
                e.name,
                e.corpus_id,
                e.measured,
                e.model.record,
                {name: array.tobytes() for name, array in e.model.arrays().items()},
            )
            for e in project.models
        ],
        project.editor_text,
        project.dictionary,
        project.current,
    )


def changed(project):
    """With something of each kind added and removed."""
    corpus = corpus_of("A new text.")
    model = ModelEntry("New", registry.train(corpus, NgramSettings(), Progress()))
    project = project.remove(project.corpora[0].id).remove(project.models[0].id)
    return dataclasses.replace(project.add_corpus(corpus).add_model(model), editor_text="new")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "课 程.wordbench")


def test_a_project_of_format_version_1_opens_whole():
    """Never change this fixture: every later version must open it."""
    project = open_project(VERSION_1, Progress())
    birds, tea = project.corpora
    assert (birds.name, tea.name, project.entry) == ("Birds", "茶", birds)
    assert birds.corpus.document_text(2) == "cats chase mice"
    assert birds.corpus.sources.metadata == {"animal": ["owl", "owl", "cat"]}
    assert [str(origin.problem) for origin in birds.corpus.skipped] == ["It is empty."]
    assert birds.held_out.test.types == ["owls", "hunt", "frogs"]
    assert len(find(tea.corpus, "冷萃茶", Progress())) == 1
    assert tea.corpus.settings.tokens.user_words == ("冷萃茶",)
    assert (project.editor_text, project.dictionary) == ("A smal note\n熊猫", ("smal",))

    bigrams, lstm, vectors = project.models
    assert [entry.name for entry in project.models] == ["Bigrams", "LSTM", "Vectors"]
    assert next_words(bigrams.model, "owls").suggestions[0] == ("hunt", pytest.approx(0.3))
    assert bigrams.measured[0].perplexity.value == pytest.approx((3 / 11 * 0.3 * 0.1 / 8) ** -0.25)
    assert bigrams.corpus_id == birds.corpus.id
    assert math.exp(lstm.model.score(lstm.model.start(), [["owls"]])[0]) == pytest.approx(
        0.16494, 1e-3
    )
    assert vectors.model.vectors.matrix.shape == (6, 4)


def test_save_as_and_save_again_keep_everything_and_no_more(folder, tmp_path):
    project = open_project(folder, Progress())
    save_project(project, tmp_path / "copy", Progress())
    assert contents(open_project(tmp_path / "copy", Progress())) == contents(project)
    (folder / "models" / "my notes.txt").write_text("mine")
    later = changed(project)
    save_project(later, folder, Progress())
    assert contents(open_project(folder, Progress())) == contents(later)
    assert [len(list((folder / part).iterdir())) for part in ("corpora", "models")] == [2, 4]


@pytest.mark.parametrize("step", range(6))
def test_a_process_killed_during_a_save_leaves_a_whole_project(folder, step):
    code = """if True:
        import os, sys, pathlib
        from tests.core.project.test_project import Progress, changed, open_project, save_project

        folder, steps = pathlib.Path(sys.argv[1]), iter(range(int(sys.argv[2])))

        def or_die(call):
            return lambda *arguments: os._exit(9) if next(steps, None) is None else call(*arguments)

        project = changed(open_project(folder, Progress()))
        os.fsync, os.replace = or_die(os.fsync), or_die(os.replace)
        save_project(project, folder, Progress())
    """
    index = json.loads((folder / "project.json").read_bytes())
    del index["models"][1]  # so that the process need not import torch
    (folder / "project.json").write_text(json.dumps(index))
    before = open_project(folder, Progress())
    assert subprocess.run([sys.executable, "-c", code, folder, str(step)]).returncode == 9
    assert contents(open_project(folder, Progress())) == contents(before)
    save_project(before, folder, Progress())
    assert not list(folder.rglob(".*"))


@pytest.mark.parametrize("step", range(3))
def test_a_full_disk_leaves_the_previous_project_whole(folder, monkeypatch, step):
    before, writes = open_project(folder, Progress()), iter(range(step))

    def fsync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        save_project(changed(before), folder, Progress())
    assert contents(open_project(folder, Progress())) == contents(before)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the size of files")
def test_a_write_that_the_system_cuts_short_does_too(folder):
    import resource

    before, limits = open_project(folder, Progress()), resource.getrlimit(resource.RLIMIT_FSIZE)
    larger = before.add_corpus(corpus_of("words " * 500_000))
    resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, limits[1]))
    try:
        with pytest.raises(UserError, match="could not be written"):
            save_project(larger, folder, Progress())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(open_project(folder, Progress())) == contents(before)
    assert not list(folder.rglob(".*"))


def test_another_programs_folder_is_left_alone(tmp_path):
    (tmp_path / "project.json").write_text('{"name": "theirs"}')
    with pytest.raises(UserError, match="already holds something else"):
        save_project(Project(), tmp_path, Progress())
    with pytest.raises(UserError, match="not a Wordbench project"):
        open_project(tmp_path, Progress())
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"name": "theirs"}']


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format": 1', '"format": 2', "newer"),
        ('"file": "', '"file": "../', "damaged"),
        ("}", "", "damaged"),
    ],
)
def test_a_bad_index_is_refused(folder, old, new, words):
    index = folder / "project.json"
    index.write_text(index.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UserError, match=words):
        open_project(folder, Progress())


def test_a_project_is_not_saved_inside_another(folder):
    with pytest.raises(UserError, match="inside the project"):
        save_project(Project(), folder / "models" / "inner.wordbench", Progress())


def test_names_stay_distinct():
    project = (
        Project().add_corpus(corpus_of("a").renamed("x")).add_corpus(corpus_of("b").renamed("x"))
    )
    first, second = project.corpora
    assert (second.name, project.entry) == ("x 2", second)
    assert project.rename(first.id, "x 2").corpora[0].name == "x 2 2"
    assert project.remove(second.id).entry == first
