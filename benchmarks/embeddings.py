"""Word vectors beside gensim in its `corpus_file` mode: training, quality, files and the map."""

import os
import statistics
import time
from pathlib import Path

from benchmarks.harness import THREADS, Run, Setting, fastest, in_new_process, table, wordbench
from benchmarks.harness import write_wiki16 as write_plain
from core import exchange

ENGLISH = {
    "WordSim-353": "wordsim353.tsv",
    "SimLex-999": "simlex999.txt",
    "MEN": "EN-MEN-TR-3k.txt",
    "Analogies": "questions-words.txt",
}
CHINESE = {"wordsim-240": "240.txt", "wordsim-297": "297.txt", "Analogies": "analogy.txt"}
RECIPES = {  # a method, an output, and the learning rate of both programs
    "Skip-gram": ("skipgram", "negative", 0.025),
    "CBOW": ("cbow", "negative", 0.05),
    "Skip-gram, hierarchical": ("skipgram", "hierarchical", 0.025),
    "CBOW, hierarchical": ("cbow", "hierarchical", 0.05),
}
DIMENSIONS, EPOCHS, CHINESE_EPOCHS = (50, 100, 300), 3, 5
POINTS = 50_000


def gensim_train(text: str, target: str, recipe: str, dim: str, epochs: str) -> None:
    from gensim.models import Word2Vec

    method, objective, rate = RECIPES[recipe]
    model = Word2Vec(
        corpus_file=text,
        sg=method == "skipgram",
        hs=objective == "hierarchical",
        negative=5 * (objective == "negative"),
        alpha=rate,
        vector_size=int(dim),
        epochs=int(epochs),
        workers=THREADS,
    )
    model.wv.save_word2vec_format(target, binary=True)


def gensim_scores(path: str, folder: str) -> None:
    """Spearman's correlation on the word pairs, then accuracy on the analogies."""
    from gensim.models import KeyedVectors

    vectors, pairs = KeyedVectors.load_word2vec_format(path, binary=True), Path(f"{path}.tsv")
    *names, analogies = (CHINESE if folder.endswith("zh") else ENGLISH).values()
    for name in names:
        lines = Path(folder, name).read_text("utf-8").splitlines()
        pairs.write_text("\n".join(map("\t".join, map(str.split, lines))), "utf-8")
        print(vectors.evaluate_word_pairs(pairs)[1].statistic)
    print(vectors.evaluate_word_analogies(Path(folder, analogies), 30_000)[0])


def quality(setting: Setting, path: Path, language: str) -> list[float]:
    scores = in_new_process(gensim_scores, path, setting.data / "wordsim" / language)
    return list(map(float, scores.output.split()))


def embed(setting: Setting, text: Path, target: Path, *options: object) -> Run:
    return wordbench("embed", text, "--pretokenized", "--min-count", 5, *options, "-o", target)


def contest(setting: Setting, recipe: str, dim: int, language: str = "en") -> tuple[list, Run]:
    """A row of the table, and gensim's run."""
    text, epochs = setting.wiki16, EPOCHS
    if language == "zh":
        text, epochs = setting.work / "zhwiki.txt", CHINESE_EPOCHS
        source = setting.data / "chinese" / "zhwiki" / "zhwiki-simplified.txt.gz"
        if not text.exists():
            in_new_process(write_plain, text, source)
    method, objective, rate = RECIPES[recipe]
    mine, theirs = setting.work / "ours.bin", setting.work / "gensim.bin"
    options = "--method", method, "--objective", objective, "--learning-rate", rate, "--dim", dim
    embed(setting, setting.ptb("valid"), mine, *options, "--epochs", 1)  # fills the kernel cache
    ours = embed(setting, text, mine, *options, "--epochs", epochs)
    peer = in_new_process(gensim_train, text, theirs, recipe, dim, epochs)
    pairs = zip(quality(setting, mine, language), quality(setting, theirs, language), strict=True)
    scores = [f"{a:.3f} / {b:.3f}" for a, b in pairs]
    return [recipe, dim, ours, peer, f"{peer.seconds / ours.seconds:.1f}x", *scores], peer


def counting(setting: Setting, method: str, peer: Run) -> list:
    """With its own defaults, beside the time of gensim's skip-gram."""
    target = setting.work / "ours.bin"
    embed(setting, setting.ptb("valid"), target, "--method", method)
    ours = embed(setting, setting.wiki16, target, "--method", method)
    scores = [f"{score:.3f}" for score in quality(setting, target, "en")]
    return [method, ours, f"{ours.seconds / peer.seconds:.0%}", *scores]


def loading(source: str) -> None:
    from gensim.models import KeyedVectors

    from core.embeddings.files.read import read_vectors
    from core.embeddings.files.write import FORMATS, write_vectors
    from core.progress import Progress

    vectors, rows = read_vectors(Path(source), Progress()), []
    for suffix in (".bin", ".txt", ".glove.txt"):
        path = Path(source).with_name(f"loaded{suffix}")
        write_vectors(vectors, path, Progress())
        options = {"binary": suffix == ".bin", "no_header": suffix == ".glove.txt"}
        ours = fastest(lambda path=path: read_vectors(path, Progress(threads=THREADS)))
        peer = fastest(lambda p=path, o=options: KeyedVectors.load_word2vec_format(p, **o))
        rows.append([FORMATS[suffix], f"{ours:.3f} s", f"{peer:.2f} s", f"{peer / ours:.1f}x"])
    table([f"Loading {len(vectors):,} vectors", "Wordbench", "gensim", "Ratio"], *rows)


def panning(source: str) -> None:
    """The median time from a move of the mouse to the finished paint."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    import numpy as np
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from app.window.tabs.embeddings.page import dots_of
    from app.window.widgets.scatter.widget import Scatter
    from core.embeddings.chart import Wish, chart
    from core.progress import Progress

    application, model = QApplication([]), exchange.load_embeddings(Path(source), Progress())
    layout, groups = chart(model, Wish(np.arange(POINTS), colour="cluster"), Progress())
    ours, canvas = Scatter("map"), FigureCanvasQTAgg(Figure())
    axes = canvas.figure.add_subplot()
    axes.scatter(*layout.points.T, c=groups.numbers, s=6, cmap="tab10")
    for widget in (ours, canvas):
        widget.resize(1000, 700)
        widget.show()
    ours.show_dots(dots_of(model.vectors.name, layout, groups))

    def frame(move) -> float:
        def once(step: int) -> float:
            began = time.perf_counter()
            move(step)
            application.processEvents()
            return 1000 * (time.perf_counter() - began)

        return statistics.median(map(once, range(30)))

    def shift(step: int) -> None:
        axes.set_xlim(np.add(axes.get_xlim(), 0.002))
        canvas.draw()

    peer, frames = frame(shift), {}
    frames["Hover"] = frame(lambda step: QTest.mouseMove(ours, QPoint(400 + 5 * step, 350)))
    QTest.mousePress(ours, Qt.MouseButton.LeftButton, pos=QPoint(390, 350))
    frames["Pan"] = frame(lambda step: QTest.mouseMove(ours, QPoint(400 + 2 * step, 350)))
    QTest.mouseRelease(ours, Qt.MouseButton.LeftButton)
    frames["Zoom"] = frame(lambda step: QTest.keyClick(ours, "+-"[step % 2]))
    rows = ([k, f"{v:.1f} ms", f"{peer:.0f} ms", f"{peer / v:.0f}x"] for k, v in frames.items())
    table([f"A frame of {POINTS:,} points", "Wordbench", "matplotlib's scatter", "Ratio"], *rows)


def main(setting: Setting) -> None:
    header = ["Method", "Dimensions", "Wordbench", "gensim", "Ratio"]
    runs = {(name, dim): contest(setting, name, dim) for name in RECIPES for dim in DIMENSIONS}
    table([*header, *ENGLISH], *(row for row, _ in runs.values()))
    chinese = (contest(setting, name, 100, "zh")[0] for name in ("Skip-gram", "CBOW"))
    table([*header, *CHINESE], *chinese)
    rows = [counting(setting, method, runs["Skip-gram", 100][1]) for method in ("glove", "svd")]
    table(["Method", "Wordbench", "Of gensim's skip-gram time", *ENGLISH], *rows)
    for part in (loading, panning):
        print(in_new_process(part, setting.work / "ours.bin").output, end="")
