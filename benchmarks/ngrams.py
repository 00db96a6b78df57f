"""N-gram models beside KenLM and NLTK: equal scores on Penn Treebank, and speed on wiki16."""

import heapq
import re
import shutil
import sys
import time
from pathlib import Path

from benchmarks.harness import Run, Setting, run, table, wordbench
from core import exchange

CHINESE = [
    ("今天天气真不错", "真不错天气今天"),
    ("全民AI是趋势", "全民趋势是AI"),
    ("今天是星期四", "今天星期八"),
    ("今天是星期四", "今天四星期"),
]


def program(setting: Setting, name: str) -> str:
    return shutil.which(name, path=setting.kenlm) or sys.exit(f"KenLM's {name} was not found.")


def lmplz(setting: Setting, text: Path, order: int) -> Run:
    options = "-o", order, "-S", "4G", "-T", setting.work, "--text", text
    return run(program(setting, "lmplz"), *options, "--arpa", fresh(setting, "kenlm.arpa"))


def query(setting: Setting, model: Path, text: Path) -> tuple[Run, float]:
    report = run(program(setting, "query"), "-v", "summary", model, stdin=text)
    return report, float(re.search(r"including OOVs:\s+(\S+)", report.output)[1])


def fresh(setting: Setting, name: str) -> Path:
    """So that neither side's time includes deleting a large file."""
    (setting.work / name).unlink(missing_ok=True)
    return setting.work / name


def ours(setting: Setting, text: Path, order: int, name: str = "ours", *more: object) -> Run:
    options = "--pretokenized", "--order", order, *more
    return wordbench("ngram", text, *options, "-o", fresh(setting, name))


def versus(mine: Run, *theirs: Run) -> list[object]:
    ratio = sum(one.seconds for one in theirs) / mine.seconds
    return [mine, " and ".join(map(str, theirs)), f"{ratio:.1f}x"]


def equal_scores(setting: Setting) -> None:
    work, (train, valid, test) = setting.work, map(setting.ptb, ("train", "valid", "test"))

    def row(name: str, theirs: float) -> list[object]:
        value = wordbench("perplexity", work / "ours", test).json["perplexity"]
        return [name, f"{value:.4f}", f"{theirs:.4f}", f"{abs(value / theirs - 1):.5%}"]

    rows = []
    for order in (2, 3, 5):
        lmplz(setting, train, order)
        ours(setting, train, order)
        theirs = query(setting, work / "kenlm.arpa", test)[1]
        rows.append(row(f"kneser-ney, order {order}; KenLM's own model", theirs))
    for name in (
        "add-one",
        "add-k",
        "interpolation",
        "witten-bell",
        "absolute",
        "katz",
        "kneser-ney",
    ):
        ours(setting, train, 3, "ours", "--smoothing", name, "--valid", valid)
        wordbench("convert", work / "ours", "-o", work / "ours.arpa")
        rows.append(
            row(f"{name}, order 3; our export", query(setting, work / "ours.arpa", test)[1])
        )
    table(["Penn Treebank test; what KenLM scores", "Wordbench", "KenLM", "Difference"], *rows)


def speed(setting: Setting) -> None:
    work, text, rows = setting.work, setting.wiki16, []
    for order in (3, 5):
        counted = lmplz(setting, text, order)
        built = run(
            program(setting, "build_binary"), work / "kenlm.arpa", fresh(setting, "kenlm.bin")
        )
        saved, written = ours(setting, text, order), ours(setting, text, order, "ours.arpa")
        read = wordbench("convert", work / "kenlm.arpa", "-o", fresh(setting, "read"))
        rows += [
            [
                f"Text to a saved {order}-gram; `lmplz` and `build_binary`",
                *versus(saved, counted, built),
            ],
            [f"Text to a {order}-gram ARPA file; `lmplz`", *versus(written, counted)],
            ["That ARPA file to a saved model; `build_binary`", *versus(read, built)],
        ]
        for name, scored in (("wiki16", text), ("4M held-out words", setting.wiki4)):
            (theirs, value), mine = (
                query(setting, work / "kenlm.bin", scored),
                wordbench("perplexity", work / "ours", scored),
            )
            assert abs(mine.json["perplexity"] / value - 1) < 1e-4
            rows.append([f"Its perplexity on {name}; `query`", *versus(mine, theirs)])
    table(["Job; KenLM's program", "Wordbench", "KenLM", "Ratio"], *rows)


def next_words(setting: Setting) -> None:
    """NLTK's fastest smoothed trigram model, and the same method of ours."""
    from nltk import lm
    from nltk.lm.preprocessing import padded_everygram_pipeline

    from core.lm import completion
    from core.progress import Progress

    def milliseconds(ask, contexts) -> float:
        ask(contexts[0])
        began = time.perf_counter()
        for context in contexts:
            ask(context)
        return 1000 * (time.perf_counter() - began) / len(contexts)

    def asker():
        model = exchange.load_language_model(setting.work / "ours", Progress())
        return lambda words: model.next_words(model.advance(model.start(), words))

    lines = setting.wiki4.read_text("utf-8").splitlines()[:2000:10]
    large = exchange.load_language_model(setting.work / "ours", Progress())
    typing = milliseconds(lambda text: completion.complete(large, text), [s[:25] for s in lines])
    sentences = [line.split() for line in setting.ptb("train").read_text().splitlines()]
    contexts = [tuple(words[:2]) for words in sentences[::400] if len(words) > 2]
    rows = []
    for name, theirs in (("add-one", lm.Laplace(3)), ("witten-bell", lm.WittenBellInterpolated(3))):
        theirs.fit(*padded_everygram_pipeline(3, sentences))
        ours(setting, setting.ptb("train"), 3, "ours", "--smoothing", name)
        mine = milliseconds(asker(), contexts)
        slow = milliseconds(
            lambda h, m=theirs: heapq.nlargest(10, m.vocab, key=lambda w: m.score(w, h)),
            contexts[:3],
        )
        rows.append(
            [
                f"Penn Treebank trigram, {name}",
                f"{mine:.2f} ms",
                f"{slow:,.0f} ms",
                f"{slow / mine:,.0f}x",
            ]
        )
    rows.append(["wiki16 5-gram, from typed text", f"{typing:.1f} ms", "", ""])
    table(["Top ten next words", "Wordbench", "nltk.lm", "Ratio"], *rows)


def chinese(setting: Setting) -> None:
    from core.lm.perplexity import perplexity
    from core.ngram.settings import NgramSettings
    from core.ngram.train import train
    from core.progress import Progress
    from core.text.load import load_corpus
    from core.text.settings import CorpusSettings
    from core.text.split import HeldOut, split
    from core.text.tokenizer import corpus_of

    def bits(unit: str, order: int) -> str:
        model = train(training, NgramSettings(unit, order=order), Progress())
        return f"{perplexity(model, validation, Progress()).bits_per_character:.2f}"

    def ranked(pair: tuple[str, str]) -> str:
        good, bad = (perplexity(default, corpus_of(text), Progress()).value for text in pair)
        return f"{good:.0f} {'<' if good < bad else '>'} {bad:.0f}"

    rows = []
    for name, path in (
        ("Chinese sample", "sample:chinese"),
        ("People's Daily", setting.data / "chinese/peoples-daily-199801/199801.raw.txt.gz"),
        ("Chinese Wikipedia", setting.data / "chinese/zhwiki/zhwiki-simplified.txt.gz"),
    ):
        corpus = load_corpus([str(path)], CorpusSettings(), Progress())
        training, validation, _ = split(corpus, HeldOut(), Progress())
        default = train(training, NgramSettings(), Progress())
        rows.append(
            [name, bits("word", 3), bits("word", 5), bits("character", 5), *map(ranked, CHINESE)]
        )
    pairs = (" < ".join(pair) for pair in CHINESE)
    table(
        ["Bits per character", "Words, order 3", "Words, order 5", "Characters, order 5", *pairs],
        *rows,
    )


def main(setting: Setting) -> None:
    equal_scores(setting)
    speed(setting)
    next_words(setting)
    chinese(setting)
