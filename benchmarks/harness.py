"""Running whole processes under a clock, and the texts that several benchmarks share."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

THREADS = 2


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    @property
    def json(self):
        return json.loads(self.output)

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def run(*command: object, stdin: Path | None = None) -> Run:
    """Wall time and peak memory of a process, from its start to its exit."""
    with tempfile.TemporaryFile() as errors, Path(stdin or os.devnull).open("rb") as source:
        os.sync()  # so that no process waits for the writes of the one before
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdin=source, stdout=subprocess.PIPE, stderr=errors
        )
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    return Run(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output)


def wordbench(*arguments: object) -> Run:
    return run(sys.executable, "-m", "app", *arguments, "--json", "--threads", THREADS)


def in_new_process(function, *arguments: object) -> Run:
    """Call a function of this package, with strings for arguments."""
    code = f"import sys, {function.__module__} as m; m.{function.__name__}(*sys.argv[1:])"
    return run(sys.executable, "-c", code, *arguments)


def fastest(work, runs: int = 3) -> float:
    return min(timeit.repeat(work, number=1, repeat=runs))


def table(*rows: list[object]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def write_wiki16(target: str, *parts: str) -> None:
    from core.progress import Progress
    from core.text.load import load_corpus
    from core.text.reading import Reading
    from core.text.settings import WORDS_ONLY, CorpusSettings

    corpus = load_corpus(parts, CorpusSettings(), Progress())
    stream = Reading(corpus.settings.tokens, WORDS_ONLY).read(corpus, Progress())
    words = stream.vocabulary.words
    with Path(target).open("w", encoding="utf-8") as file:
        for first, end in pairwise(stream.sentence_offsets.tolist()):
            print(*(words[i] for i in stream.ids[first:end].tolist()), file=file)


@dataclass(frozen=True)
class Setting:
    data: Path
    work: Path
    kenlm: Path | None

    @property
    def wiki_parts(self) -> list[Path]:
        return [self.data / "enwiki" / f"enwiki-0{n}.txt.gz" for n in range(4)]

    @property
    def wiki16(self) -> Path:
        """Lower case, no punctuation, a sentence a line."""
        path = self.work / "wiki16.txt"
        if not path.exists():
            in_new_process(write_wiki16, path, *self.wiki_parts)
        return path

    @property
    def wiki4(self) -> Path:
        """The next part, in the same form, which no model here is trained on."""
        path = self.work / "wiki4.txt"
        if not path.exists():
            in_new_process(write_wiki16, path, self.data / "enwiki" / "enwiki-04.txt.gz")
        return path

    @property
    def articles(self) -> Path:
        """A folder with each of wiki16's raw articles in a file."""
        folder = self.work / "articles"
        if not folder.exists():
            folder.mkdir()
            parts = (gzip.decompress(part.read_bytes()) for part in self.wiki_parts)
            texts = (text for part in parts for text in part.split(b"\n\n") if text.strip())
            for number, text in enumerate(texts):
                (folder / f"{number:04}.txt").write_bytes(text)
        return folder

    def ptb(self, part: str) -> Path:
        """With <unk> renamed, since KenLM reserves that name."""
        (source,) = (self.data / "ptb").glob(f"ptb.{part}.txt*")
        data = source.read_bytes()
        data = gzip.decompress(data) if source.suffix == ".gz" else data
        path = self.work / f"ptb.{part}.txt"
        path.write_bytes(data.replace(b"<unk>", b"_unk_"))
        return path
