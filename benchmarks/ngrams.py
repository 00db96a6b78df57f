"""Modified Kneser-Ney beside KenLM: perplexity on Penn Treebank, and speed on wiki16."""

import re
import shutil
import sys
from pathlib import Path

from benchmarks.harness import Run, Setting, run, table, wordbench


def program(setting: Setting, name: str) -> str:
    return shutil.which(name, path=setting.kenlm) or sys.exit(f"KenLM's {name} was not found.")


def lmplz(setting: Setting, text: Path, order: int) -> Run:
    options = "-o", order, "-S", "4G", "-T", setting.work, "--text", text
    return run(program(setting, "lmplz"), *options, "--arpa", setting.work / "kenlm.arpa")


def ours(setting: Setting, text: Path, order: int) -> Run:
    return wordbench("ngram", text, "--pretokenized", "--order", order, "-o", setting.work / "ours")


def main(setting: Setting) -> None:
    work, train, test = setting.work, setting.ptb("train"), setting.ptb("test")
    rows = []
    for order in (2, 3, 5):
        lmplz(setting, train, order)
        report = run(program(setting, "query"), "-v", "summary", work / "kenlm.arpa", stdin=test)
        theirs = float(re.search(r"including OOVs:\s+(\S+)", report.output)[1])
        ours(setting, train, order)
        value = wordbench("perplexity", work / "ours", test).json["perplexity"]
        rows.append([order, f"{value:.4f}", f"{theirs:.4f}", f"{abs(value / theirs - 1):.5%}"])
    table(["Penn Treebank test, order", "Wordbench", "KenLM", "Difference"], *rows)

    rows = []
    for order in (3, 5):
        counted = lmplz(setting, setting.wiki16, order)
        built = run(program(setting, "build_binary"), work / "kenlm.arpa", work / "kenlm.bin")
        mine = ours(setting, setting.wiki16, order)
        ratio = (counted.seconds + built.seconds) / mine.seconds
        rows.append([order, mine, counted, built, f"{ratio:.1f}x"])
    table(["wiki16 to a saved model, order", "Wordbench", "lmplz", "build_binary", "Ratio"], *rows)
