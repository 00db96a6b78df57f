"""Cut and corrupted models and projects get a clear error, quickly and in little memory."""

import pytest

from core import exchange, registry
from core.embeddings.settings import EmbeddingSettings
from core.messages import UserError
from core.neural.settings import NeuralSettings
from core.ngram.settings import NgramSettings
from core.progress import Progress
from core.project.folder import open_project, save_project
from core.translation.pairs import Pairs
from core.translation.settings import TranslatorSettings
from tests.core.project.test_project import VERSION_1
from tests.helpers import capped, damaged_copies, sentence_pairs


@pytest.mark.parametrize(
    "settings",
    [
        NgramSettings(smoothing="interpolation"),
        EmbeddingSettings(dim=4, epochs=1),
        NeuralSettings(size=4, epochs=1),
        TranslatorSettings(size=4, epochs=1),
    ],
    ids=lambda settings: registry.kind_of(settings).name,
)
def test_a_damaged_model_is_refused_or_is_still_the_same(settings, corpus_c, tmp_path):
    pairs = Pairs("", *map(list, zip(*sentence_pairs(0, 20), strict=True)))
    source = pairs if isinstance(settings, TranslatorSettings) else corpus_c
    extras = {"validation": pairs} if source is pairs else {}
    registry.save_model(
        registry.train(source, settings, Progress(), **extras), path := tmp_path / "m"
    )

    def contents():
        model = exchange.import_model(path, Progress())
        return model.record, {name: array.tobytes() for name, array in model.arrays().items()}

    whole, refused = contents(), 0
    for data in damaged_copies(path.read_bytes(), 150):
        path.write_bytes(data)
        with capped():
            try:
                assert contents() == whole
            except UserError as error:
                refused += str(path) in str(error)
    assert refused > 135


def test_a_damaged_project_is_refused_or_works(tmp_path):
    save_project(open_project(VERSION_1, Progress()), folder := tmp_path / "p", Progress())
    for path in sorted(filter(lambda one: one.is_file(), folder.rglob("*"))):
        whole, is_index = path.read_bytes(), path.suffix == ".json"
        for data in damaged_copies(whole, 600 if is_index else 20):
            path.write_bytes(data)
            with capped():
                try:
                    project = open_project(folder, Progress())
                except UserError:
                    continue
            for entry in project.models:
                assert all(one.perplexity.value > 0 and one.seen >= 0 for one in entry.measured)
        path.unlink()
        with pytest.raises(UserError, match=r"missing|no Wordbench project"):
            open_project(folder, Progress())
        path.write_bytes(whole)
