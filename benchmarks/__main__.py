import argparse
import importlib
import multiprocessing
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.harness import THREADS, Setting

NAMES = [
    "corpus",
    "ngrams",
    "embeddings",
    "documents",
    "spelling",
    "chinese",
    "editor",
    "neural",
    "pretrained",
    "translation",
    "features",
]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="See docs/benchmarks.md.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"Of {', '.join(NAMES)}; default all.")
parser.add_argument("--data", type=Path, required=True, help="The folder of public data sets.")
parser.add_argument("--kenlm", type=Path, help="The folder of KenLM's programs, if not on PATH.")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"no benchmark is called {', '.join(unknown)}")

print(f"{platform.platform()}, {os.cpu_count()} cores, {THREADS} threads\n", flush=True)
with tempfile.TemporaryDirectory() as work:
    os.environ["WORDBENCH_CACHE"] = os.environ["WORDBENCH_DATA"] = work
    for name in arguments.names or NAMES:
        print(f"## {name}\n", flush=True)
        # Each has a process of its own, since a child's peak memory starts from its parent's.
        setting = Setting(arguments.data.resolve(), Path(work), arguments.kenlm)
        main = importlib.import_module(f"benchmarks.{name}").main
        process = multiprocessing.get_context("fork").Process(target=main, args=[setting])
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(process.exitcode)
