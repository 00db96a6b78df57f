"""Every feature, through the window and the command line, on texts of three sizes."""

import gzip
import importlib
import json
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks.commands import command_lines, words_for, write_small_files
from benchmarks.harness import Setting, in_new_process, table, wordbench

MINUTES = 0.1  # for each network
IMPORTS = {"torch": "core.neural.train", "jieba": "rjieba"}
LARGE = 20_000_000  # words
_TOO_LONG = "methods", "sweep"  # each trains many models, so the largest text is spared them


def show_empty_window() -> None:
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    canvas = FigureCanvasQTAgg()
    canvas.show()
    application.processEvents()
    os._exit(0)


def show_our_window() -> None:
    from PySide6.QtWidgets import QApplication

    from app.window.start import open_window

    QApplication.exec = lambda application: application.processEvents() or os._exit(0)
    open_window()


def time_window(text: str, chinese: str) -> None:
    from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

    from app.folders import data_folder
    from app.window.tabs.editor import preview
    from app.window.widgets import dialogs
    from benchmarks.watch import Watch

    watch, words = Watch(), words_for(bool(chinese))
    window = watch.window
    checker, phrase = window.editor.checker, "{a} {b}".format(**words)
    watch.time("Start: spelling checker", lambda: None, lambda: not checker.chinese)
    for name, module in IMPORTS.items():
        work = partial(import_module, module)
        watch.time(f"Importing {name}, once", partial(window.neural.making.start, work, bool))
    watch.time("Translate: pairs", window.translate.panel.open_sample)

    essay = Path(f"essay{chinese}.txt").read_text("utf-8")

    def visit(page) -> None:
        page.come_forward()
        if isinstance(field := page.focusProxy(), QPlainTextEdit):
            field.insertPlainText(words["line"] + " ")
        elif isinstance(field, QLineEdit):
            field.selectAll()
            field.insert(phrase if page is window.embeddings.similarity else words["a"])

    def begin(tab) -> None:
        window.tabs.setCurrentWidget(tab)
        if tab is window.corpus:
            tab.loader.load([text])
        elif hasattr(tab, "main_button"):
            tab.main_button.click()

    def judge() -> None:
        window.embeddings.scores.come_forward()
        window.embeddings.judges.add()

    def sweep() -> None:
        window.embeddings.form.fields["epochs"].setValue(1)
        window.embeddings.sweep.come_forward()
        window.embeddings.sweep.start()

    def export(act, name: str) -> None:
        dialogs.ask_save_path = lambda *_: folder / name
        act()

    folder = Path(tempfile.mkdtemp(dir=".")).resolve()
    write_small_files(bool(chinese), folder)
    dialogs.ask_open_paths = lambda *_: [folder / "judged.txt"]
    preview.ask = lambda _, rows, unsure: list(range(len(rows)))
    for tab in (window.neural, window.translate):
        tab.form.fields["minutes"].setValue(MINUTES)
    for tab in window.guides:
        watch.time(str(tab.title), partial(begin, tab))
        for at, page in enumerate(tab.sections.all):
            if tab.sections.isTabEnabled(at) and tab.sections.isTabVisible(at):
                watch.time(f"{tab.title}: {page.title}", partial(visit, page), lambda: checker.busy)
    for tab in (window.ngrams, window.embeddings, window.neural, window.compare):
        watch.time_cancel("Cancel, until its thread ends", partial(begin, tab))
    for name, tab, act in (
        ("N-grams: all methods", window.ngrams, window.ngrams.compare),
        ("Neural LM: mixing", window.neural, lambda: window.neural.mix(window.ngrams.chosen, True)),
        ("Documents: Best match", window.documents, window.documents.search.rankings["best"].click),
        ("Editor: 5,000 words", window.editor, lambda: window.editor.field.setPlainText(essay)),
        ("Editor: Fix all", window.editor, window.editor.corrections.fix_all),
        ("Embeddings: scoring", window.embeddings, judge),
        ("Embeddings: a sweep", window.embeddings, sweep),
        ("Exporting ARPA", window.ngrams, partial(export, window.ngrams.export, "model.arpa")),
        (
            "Exporting vectors",
            window.embeddings,
            partial(export, window.embeddings.export, "v.bin"),
        ),
        ("Add to the report", window.compare, window.report.add),
        ("An example", window.neural, lambda: window.dock.guide.example_wanted.emit(0)),
        ("Zoom", window.neural, lambda: window.looks.zoom(1)),
        ("Dark theme", window.ngrams, lambda: window.looks.set_theme("dark")),
    ):
        watch.time("Turning to a tab", partial(window.tabs.setCurrentWidget, tab))
        watch.time(name, act, lambda: checker.busy or window.looks.restyling.busy)
    watch.time("Save project", partial(export, window.projects.save, "p.wordbench"))
    watch.time("Open project", lambda: window.projects.open(folder / "p.wordbench"))
    window.workspace.jobs.close()
    (data_folder() / "window.json").unlink()  # or the next run would start zoomed, in this project
    shutil.rmtree(folder)
    print(json.dumps(watch.results), flush=True)
    os._exit(0)


def import_module(name: str, _: object) -> None:
    importlib.import_module(name)


def texts_of(setting: Setting) -> dict[str, tuple[str, str, bool]]:
    """Each text's input, a group of its documents, and whether it is Chinese."""
    from benchmarks.misspellings import read_sighan
    from core.text.samples import SAMPLES

    def folder(name: str, parts: list[str]) -> str:
        for at, part in enumerate(parts):
            (path := setting.work / name / "ab"[at % 2] / f"{at}.txt").parent.mkdir(
                parents=True, exist_ok=True
            )
            path.write_text(part, "utf-8")
        return str(setting.work / name)

    def unpacked(*paths: Path) -> list[str]:
        texts = (gzip.decompress(path.read_bytes()).decode() for path in paths)
        return [article for text in texts for article in text.split("\n\n") if article.strip()]

    essays = {  # of about 5,000 words, and new to every model
        "essay.txt": setting.ptb("valid").read_text()[:28_000],
        "essay-zh.txt": "\n".join(typed for typed, _ in read_sighan(setting.data, "test15"))[:9000],
    }
    for name, essay in essays.items():
        (setting.work / name).write_text(essay, "utf-8")
    found = {}
    for name, chinese, short, articles, per_word in (
        ("English", False, 3000, unpacked(*sorted(setting.data.glob("enwiki/*.txt.gz"))), 6.2),
        (
            "Chinese",
            True,
            900,
            unpacked(setting.data / "chinese/zhwiki/zhwiki-simplified.txt.gz"),
            1.8,
        ),
    ):
        sample = f"sample:{name.lower()}"
        longest = sorted(SAMPLES[sample].read().texts, key=len)[-10:]
        if chinese:  # its articles are a tenth as long
            articles = ["\n\n".join(articles[at : at + 10]) for at in range(0, len(articles), 10)]
        copies = max(round(LARGE * per_word / sum(map(len, articles))), 1)
        found |= {
            f"{name}, 5,000": (
                folder(f"small {name}", [t[:short] for t in longest]),
                "folder=a",
                chinese,
            ),
            f"{name} sample": (sample, "kind=好评" if chinese else "party=Whig", chinese),
            f"{name}, 20M": (folder(f"large {name}", articles * copies), "folder=a", chinese),
        }
    return found


def time_start() -> None:
    def start(show) -> float:
        return in_new_process(show).seconds

    with mock.patch.dict(os.environ, PYTHONPYCACHEPREFIX=str(Path("bytecode").resolve())):
        start(show_empty_window)  # pip compiles the libraries as it installs them
        first = start(show_our_window)
        later, empty = (
            min(map(start, [show] * 5)) for show in (show_our_window, show_empty_window)
        )
    table(
        ["First start", "Later", "An empty window with a matplotlib canvas", "Ratio", "Target"],
        [f"{first:.2f} s", f"{later:.2f} s", f"{empty:.2f} s", f"{later / empty:.1f}x", "3x"],
    )


def main(setting: Setting) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["PYTHONPATH"] = str(Path.cwd())
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.chdir(setting.work)
    time_start()
    texts = texts_of(setting)
    in_new_process(time_window, texts["English, 5,000"][0], "")  # it builds what a first start does
    window = [in_new_process(time_window, text, "-zh" * zh).json for text, _, zh in texts.values()]

    def cell(found: tuple[float, float] | None) -> str:
        return f"{found[0]:.1f} s, {1000 * found[1]:.0f} ms" if found else ""

    names = dict.fromkeys(name for one in window for name in one)
    table(
        ["Window: time, longest stall", *texts],
        *([name, *(cell(one.get(name)) for one in window)] for name in names),
    )
    rows: dict[str, list[str]] = {}
    for name, one in texts.items():
        for line in command_lines(*one, setting.work, MINUTES, f"essay{'-zh' * one[2]}.txt"):
            spared = line[0] in _TOO_LONG and name.endswith("20M")
            rows.setdefault(line[0], []).append(
                "" if spared else f"{wordbench(*line).seconds:.1f} s"
            )
    table(["Command", *texts], *([name, *times] for name, times in rows.items()))
