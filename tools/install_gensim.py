"""Install gensim, the peer of the tests and benchmarks. It has no wheels after Python 3.13.

The C files in its source package no longer compile, so Cython makes them again.
"""

import importlib.util
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

CONSTRAINTS = Path(__file__).resolve().parent.parent / "constraints.txt"


def pip(command: str, *arguments: str | Path) -> None:
    subprocess.run(
        [sys.executable, "-m", "pip", command, "-c", CONSTRAINTS, *arguments], check=True
    )


def main(work: Path) -> None:
    pip("download", "--no-deps", "--no-binary", "gensim", "-d", work, "gensim")
    (archive,) = work.iterdir()
    with tarfile.open(archive) as packed:
        packed.extractall(work, filter="data")
    source = work / archive.name.removesuffix(".tar.gz")
    # The package lacks the source of this one, an index of edit distances that we never call.
    (source / "gensim/similarities/fastss.pyx").write_text("FastSS = editdist = None\n")
    for module in source.rglob("*.pyx"):
        for suffix in (".c", ".cpp"):
            module.with_suffix(suffix).unlink(missing_ok=True)
    pip("install", source)


if __name__ == "__main__" and not importlib.util.find_spec("gensim"):
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
