import json
import subprocess
import sys

import pytest

from core.messages import UserError
from core.ngram.settings import NgramSettings
from core.registry import KINDS
from core.text.settings import TokenSettings, View


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"order": 7}, "Order must be from 1 to 6, not 7"),
        ({"order": 2.5}, "Order must be"),
        ({"min_count": None}, "Minimum count must be"),
        ({"smoothing": "magic"}, "Choose from: mle, add-one"),
        ({"numbers": "all"}, "Numbers cannot be"),
    ],
)
def test_a_wrong_value_names_the_setting(values, words):
    with pytest.raises(UserError, match=words):
        NgramSettings().updated(values)


@pytest.mark.parametrize(
    "settings",
    [NgramSettings(order=5, view=View(fold_case=False)), TokenSettings(user_words=("冷萃茶",))],
)
def test_a_record_reads_back_through_json(settings):
    assert type(settings)().updated(json.loads(json.dumps(settings.record()))) == settings


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_every_setting_has_one_name_help_and_limits(kind):
    entries = list(kind.settings().entries())
    assert len({entry.name for entry in entries}) == len(entries)
    for entry in entries:
        assert str(entry.option.help).endswith(".")
        assert entry.type is bool or entry.option.range or entry.option.choices


def test_the_registry_and_the_command_line_import_nothing_heavy():
    code = "import sys, core.registry, app.cli.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "core.registry" in loaded
    assert not {"torch", "numba", "scipy", "PySide6", "matplotlib"} & set(loaded)
