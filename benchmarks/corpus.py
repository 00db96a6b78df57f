"""Loading, reopening and searching a corpus, beside scikit-learn, the bare segmenter and NLTK.

Each side runs in a process of its own, warms up on a small text, and then times the work alone.
"""

import gzip
import json
import os
import shutil
import time
from pathlib import Path

from benchmarks.harness import Run, Setting, in_new_process, table

REPEATS = 3


def report(work) -> object:
    began = time.perf_counter()
    result = work()
    print(json.dumps(time.perf_counter() - began))
    return result


def loader(documents: str = "file"):
    from core.progress import Progress
    from core.text.load import load_corpus
    from core.text.settings import CorpusSettings

    return lambda source: load_corpus([source], CorpusSettings(documents), Progress())


def our_load(source: str, small: str, documents: str = "file") -> None:
    load = loader(documents)
    load(small)
    report(lambda: load(source))


def count_vectorizer(folder: str, small: str) -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    CountVectorizer(input="filename").fit_transform([small])
    report(lambda: CountVectorizer(input="filename").fit_transform(sorted(Path(folder).iterdir())))


def count_vectorizer_on_parts(folder: str, small: str) -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    CountVectorizer(input="filename").fit_transform([small])
    parts = (path.read_text("utf-8") for path in sorted(Path(folder).iterdir()))
    report(lambda: CountVectorizer().fit_transform(a for part in parts for a in part.split("\n\n")))


def segmenter(source: str) -> None:
    import rjieba

    rjieba.cut("今天天气真不错")
    with Path(source).open(encoding="utf-8") as lines:
        report(lambda: sum(len(rjieba.cut(line)) for line in lines))


def save(source: str, folder: str) -> None:
    from core.progress import Progress
    from core.project.folder import save_project
    from core.project.project import Project

    save_project(Project().add_corpus(loader()(source)), Path(folder), Progress())


def reopen(folder: str) -> None:
    from core.progress import Progress
    from core.project.folder import open_project

    report(lambda: open_project(Path(folder), Progress()))


def our_concordance(source: str, small: str) -> None:
    from core.progress import Progress
    from core.text.concordance import find

    def query(corpus):
        hits = find(corpus, "the", Progress())
        return [hits.line(i) for i in range(min(len(hits), 25))]

    query(loader()(small))
    corpus = loader()(source)
    report(lambda: query(corpus))


def nltk_concordance(source: str) -> None:
    from nltk.text import ConcordanceIndex

    corpus = loader()(source)
    tokens = [corpus.types[i] for i in corpus.ids.tolist()]
    report(lambda: ConcordanceIndex(tokens, key=str.lower).find_concordance("the")[:25])


def scroll(word: str, rows: str) -> None:
    """The slowest of 200 jumps through a concordance with so many rows, each drawn."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from benchmarks.watch import Watch
    from core.text.tokenizer import corpus_of

    window = (watch := Watch()).window
    workspace, page = window.workspace, window.corpus.concordance
    corpus = corpus_of("On the whole the weather was fine. " * (int(rows) // 2))
    workspace.update(workspace.project.add_corpus(corpus))
    window.corpus.sections.setCurrentWidget(page)
    checker = window.editor.checker
    watch.time("", lambda: page.query.setText(word), lambda: not (page.hits and checker.speller))
    frames, bar = [], page.table.verticalScrollBar()
    for step in range(200):
        began = time.perf_counter()
        bar.setValue(bar.maximum() * step // 199)
        page.table.viewport().repaint()
        frames.append(time.perf_counter() - began)
    print(sorted(frames)[-2])
    workspace.jobs.close()


def best(function, *arguments: object, repeats: int = REPEATS) -> Run:
    runs = [in_new_process(function, *arguments) for _ in range(repeats)]
    return min((run._replace(seconds=run.json) for run in runs), key=lambda run: run.seconds)


def main(setting: Setting) -> None:
    work, articles = setting.work, setting.articles
    small, chinese, tenth = work / "small.txt", work / "zhwiki.txt", work / "tenth"
    small.write_text("今天天气真不错，我们去公园。\nThe text is short.", "utf-8")
    packed = setting.data / "chinese" / "zhwiki" / "zhwiki-simplified.txt.gz"
    chinese.write_bytes(gzip.decompress(packed.read_bytes()))
    parts = work / "parts"
    parts.mkdir()
    for path in setting.wiki_parts:
        (parts / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    tenth.mkdir()
    for path in sorted(articles.iterdir())[::10]:
        shutil.copy(path, tenth)
    in_new_process(save, articles, work / "project")

    loading, part = best(our_load, articles, small), best(our_load, tenth, small)
    pairs = {
        "Load wiki16's raw articles from its four files; `CountVectorizer`": (
            best(our_load, parts, small, "blank-line"),
            best(count_vectorizer_on_parts, parts, small),
        ),
        "The same, from a file for each article": (
            loading,
            best(count_vectorizer, articles, small),
        ),
        "Load Chinese Wikipedia; `rjieba.cut` alone": (
            best(our_load, chinese, small),
            best(segmenter, chinese),
        ),
        "Reopen the project; load its text": (best(reopen, work / "project"), loading),
        "Concordance of *the*; NLTK's index and query": (
            best(our_concordance, articles, small),
            best(nltk_concordance, articles, repeats=1),
        ),
        "Load a tenth of the articles; load all": (part, loading),
    }
    rows = [
        [
            name,
            *(f"{r.seconds:.2f} s, {r.megabytes:,.0f} MB" for r in (ours, peer)),
            f"{peer.seconds / ours.seconds:.2f}x",
        ]
        for name, (ours, peer) in pairs.items()
    ]
    table(["Job; what it is compared with", "Wordbench", "The other", "Ratio"], *rows)
    frames = [f"{1000 * best(scroll, 'the', n, repeats=1).seconds:.0f} ms" for n in (1000, 10**6)]
    table(
        ["Scrolling a table, 99th-percentile frame", "1,000 rows", "1,000,000 rows"], ["", *frames]
    )
