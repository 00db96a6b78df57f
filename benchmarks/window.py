"""The real window: its start, each tab's main job, the longest stall, and how fast Cancel acts."""

import json
import os
import time

from benchmarks.harness import Setting, in_new_process, table

CANCEL_AT = (0.1, 0.3, 0.5, 0.7)  # shares of the job's time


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


def spin(until, stalls: list[float]) -> float:
    """Run the event loop until a condition holds. Returns the time that took."""
    from PySide6.QtWidgets import QApplication

    began = last = time.perf_counter()
    while not until():
        time.sleep(0.002)
        QApplication.processEvents()
        stalls.append(time.perf_counter() - last)
        last = time.perf_counter()
    return last - began


def after(seconds: float):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def time_jobs(*inputs: str) -> None:
    from PySide6.QtWidgets import QApplication

    from app.window.start import make_window

    application = QApplication([])
    window = make_window(application)
    window.neural.form.fields["minutes"].setValue(0.25)
    jobs, results = window.workspace.jobs, {}
    spin(lambda: window.editor.checker.chinese and jobs.idle, [])

    for tab in (window.corpus, window.ngrams, window.documents, window.embeddings, window.neural):
        window.tabs.setCurrentWidget(tab)
        task = tab.loader.task if tab is window.corpus else tab.making
        start = (
            (lambda: window.corpus.loader.load(list(inputs))) if tab is window.corpus else tab.start
        )
        stalls, cancels = [], [0.0]
        for run in range(2):  # the first pays for imports, and its stalls are reported apart
            stalls.append([])
            start()
            seconds = spin(lambda task=task: not task.busy, stalls[run])
            spin(after(1), stalls[run])
            for job in jobs.visible_jobs:
                job.task.cancel()
            spin(lambda: jobs.idle, [])
        for share in CANCEL_AT:
            start()
            spin(after(share * seconds), [])
            if task.busy:
                task.cancel()
                cancels.append(spin(lambda: jobs.idle, []))
            spin(lambda: jobs.idle, [])
        for entry in window.workspace.project.models:
            window.workspace.update(window.workspace.project.remove(entry.id))
        assert not tab.error.text(), tab.error.text()
        results[str(tab.title)] = seconds, *map(max, stalls), max(cancels)
    jobs.close()
    print(json.dumps(results))


def main(setting: Setting) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    ours, empty = (
        min(in_new_process(show).seconds for _ in range(3))
        for show in (show_our_window, show_empty_window)
    )
    table(
        ["Start to a drawn window", "An empty one with a matplotlib canvas", "Ratio"],
        [f"{ours:.2f} s", f"{empty:.2f} s", f"{ours / empty:.1f}x"],
    )
    small = setting.work / "small.txt"
    small.write_text(" ".join(setting.ptb("valid").read_text().split(" ")[:5400]))
    texts = {
        "5,000 words": [small],
        "English sample": ["sample:english"],
        "Chinese sample": ["sample:chinese"],
        "wiki16, raw": setting.wiki_parts,
    }
    rows = [
        [text, tab, f"{seconds:.1f} s", *(f"{1000 * wait:.0f} ms" for wait in waits)]
        for text, inputs in texts.items()
        for tab, (seconds, *waits) in in_new_process(time_jobs, *inputs).json.items()
    ]
    table(["Text", "Tab", "Job", "Stall, first use", "Stall, later", "Cancel to idle"], *rows)
