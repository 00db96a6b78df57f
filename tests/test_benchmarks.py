import importlib
import pkgutil

import benchmarks
from app.cli.run import COMMANDS, build_parser
from benchmarks.commands import command_lines


def test_each_imports_what_exists():
    names = {one.name for one in pkgutil.iter_modules(benchmarks.__path__)} - {"__main__"}
    assert all(importlib.import_module(f"benchmarks.{name}") for name in names)


def test_every_command_that_needs_no_download_is_timed(tmp_path):
    lines = command_lines("text", "a=b", False, tmp_path, 1)
    assert all(map(build_parser().parse_args, lines))
    assert {one.name for one in COMMANDS} - {line[0] for line in lines} == {"download", "fill"}
