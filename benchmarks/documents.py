"""TF-IDF beside scikit-learn, and search beside bm25s."""

import json
import os
import random
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import Setting, fastest, in_new_process, table, wordbench
from benchmarks.retrieval import collections

QUERIES, DEPTH = 1000, 1000


def scikit_learn(source: str, target: str) -> None:
    import scipy.sparse
    from sklearn.feature_extraction.text import TfidfVectorizer

    articles = sorted(Path(source).iterdir())
    scipy.sparse.save_npz(
        target, TfidfVectorizer(input="filename").fit_transform(articles), compressed=False
    )


def files_to_matrix(setting: Setting) -> None:
    source, target = setting.articles, setting.work / "matrix.npz"
    wordbench("tfidf", setting.ptb("valid"), "-o", target)  # fills the kernel cache
    runs = [
        (wordbench("tfidf", source, "-o", target), in_new_process(scikit_learn, source, target))
        for _ in range(3)
    ]
    ours, peer = map(min, zip(*runs, strict=True))
    table(
        ["Articles", "Wordbench", "scikit-learn", "Ratio"],
        [f"{ours.json['documents']:,}", ours, peer, f"{peer.seconds / ours.seconds:.1f}x"],
    )


def change_of_formula(setting: Setting) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer

    from core.documents.settings import DocumentSettings
    from core.documents.weights import weigh
    from core.progress import Progress
    from core.text.tokenizer import corpus_of

    texts = [path.read_text("utf-8") for path in sorted(setting.articles.iterdir())]
    counts = weigh(corpus_of(*texts), DocumentSettings(), Progress()).counts
    ours = fastest(lambda: weigh(counts.corpus, DocumentSettings(tf="log"), Progress(), counts))
    peer = fastest(lambda: TfidfVectorizer(sublinear_tf=True).fit_transform(texts), runs=1)
    table(
        ["Change of formula", "Wordbench", "scikit-learn", "Ratio"],
        ["Raw to logarithmic TF", f"{ours:.2f} s", f"{peer:.1f} s", f"{peer / ours:.0f}x"],
    )


def queries_per_second(setting: Setting) -> None:
    import bm25s

    from core.documents.query import read_queries
    from core.documents.rankers import ranker_for
    from core.documents.settings import SearchSettings
    from core.progress import Progress
    from core.text.tokenizer import corpus_of

    def tokens(texts: list[str]):
        return bm25s.tokenize(texts, stopwords=None, show_progress=False)

    articles = [path.read_text("utf-8").split("\n") for path in sorted(setting.articles.iterdir())]
    paragraphs = [line for lines in articles for line in lines[1:] if line.strip()]
    ours = ranker_for(corpus_of(*paragraphs), SearchSettings(weighting="bm25"), Progress())
    peer = bm25s.BM25()
    peer.index(tokens(paragraphs), show_progress=False)

    def row(name: str, queries: list[str]) -> list[str]:
        terms = ours.weights.terms
        mine = fastest(lambda: [ours.rank(query, 10) for query in read_queries(terms, queries)])
        theirs = fastest(lambda: peer.retrieve(tokens(queries), k=10, show_progress=False))
        return [
            name,
            *(f"{QUERIES / s:,.0f} a second" for s in (mine, theirs)),
            f"{theirs / mine:.1f}x",
        ]

    chance = random.Random(1)
    table(
        [f"Queries over {len(paragraphs):,} paragraphs", "Wordbench", "bm25s", "Ratio"],
        row("Articles' titles", [lines[0] for lines in chance.sample(articles, QUERIES)]),
        row(
            "Paragraphs' first ten words",
            [" ".join(text.split()[:10]) for text in chance.sample(paragraphs, QUERIES)],
        ),
    )


def quality(setting: Setting) -> None:
    import bm25s
    import Stemmer

    def tokens(texts: list[str]):
        stemmer = Stemmer.Stemmer("english")
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    rows = []
    for one in collections(setting.data):
        documents, queries = setting.work / "documents.txt", setting.work / "queries.txt"
        documents.write_text("\n".join(one.documents))
        queries.write_text("\n".join(one.queries))
        line = "search", documents, "--documents", "line", "--queries", queries, "--top", DEPTH
        ours = defaultdict(list)
        for hit in wordbench(*line, "--weighting", "best").json:
            ours[hit["query"]].append(hit["document"])
        peer = bm25s.BM25()
        peer.index(tokens(one.documents), show_progress=False)
        found = peer.retrieve(tokens(one.queries), k=DEPTH, show_progress=False).documents
        theirs = dict(enumerate((found + 1).tolist(), 1))
        for name, parity in (("even-numbered", 0), ("all", None)):
            mine, other = one.precision(ours, parity), one.precision(theirs, parity)
            rows.append(
                [f"{one.name}, {name}", f"{mine:.3f}", f"{other:.3f}", f"{mine / other - 1:+.1%}"]
            )
    table(["Mean average precision", "Best match", "bm25s", "Gain"], *rows)


def time_pages(*inputs: str) -> None:
    from benchmarks.watch import Watch
    from core.progress import Progress
    from core.text.load import load_corpus
    from core.text.settings import CorpusSettings

    window = (watch := Watch()).window
    jobs, tab, results = window.workspace.jobs, window.documents, {}
    corpus = load_corpus(inputs, CorpusSettings(documents="line"), Progress())
    window.corpus.loader.make(lambda _: corpus)
    watch.time("", lambda: None, lambda: not window.editor.checker.speller)
    actions = {
        "Open the tab": lambda: window.tabs.setCurrentWidget(tab),
        "Change a formula": lambda: tab.form.fields["tf"].setCurrentIndex(2),
        "Open Search": lambda: tab.sections.setCurrentWidget(tab.search),
        "Search": lambda: tab.search.query.setText("the war with Spain"),
        "Prepare Best match": tab.search.rankings["best"].click,
        "Search by Best match": lambda: tab.search.query.setText("railroad regulation"),
        "Matrix": lambda: tab.sections.setCurrentWidget(tab.matrix),
        "Map": lambda: tab.sections.setCurrentWidget(tab.map),
        "Keywords": lambda: tab.sections.setCurrentWidget(tab.keywords),
    }
    for name, act in actions.items():
        watch.time(name, act, lambda: not tab.weights)
        seconds, stall = watch.results[name]
        results[name] = f"{seconds:.2f} s, {1000 * stall:.0f} ms"
    assert not tab.error.text() and tab.search.hits.entries and tab.map.plot.dots
    jobs.close()
    print(json.dumps({"Documents": f"{corpus.document_count:,}", **results}))


def pages(setting: Setting) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    texts = ["sample:english"], setting.wiki_parts
    small, large = (in_new_process(time_pages, *inputs) for inputs in texts)
    table(
        ["Wait, longest stall", "English sample", "wiki16"],
        *([name, small.json[name], large.json[name]] for name in small.json),
        ["Peak memory", *(f"{run.megabytes:,.0f} MB" for run in (small, large))],
    )


def main(setting: Setting) -> None:
    for part in (files_to_matrix, quality, pages, change_of_formula, queries_per_second):
        part(setting)
