"""The checker with a masked model's second look, on the items of `spelling` and `chinese`.

It needs the `pretrained` extra, and its two models: `wordbench download NAME`.
"""

import dataclasses
import time

from benchmarks.chinese import marked_share, strict
from benchmarks.harness import THREADS, Setting, table
from benchmarks.misspellings import read_sighan, test_sets
from benchmarks.spelling import marks, peers, usable, wrong
from core.pretrained.opening import open_pretrained
from core.pretrained.settings import Source
from core.progress import Progress
from core.spelling.chinese.general import load_chinese
from core.spelling.english.general import load_english
from core.spelling.reranker import reranker_of
from core.spelling.speller import Speller

ENGLISH, CHINESE = "FacebookAI/roberta-base", "google-bert/bert-base-chinese"


def reranked(plain: Speller, name: str, texts: list[str]) -> tuple[Speller, str]:
    """A speller whose model has been through the texts, and the time that each took."""
    speller = dataclasses.replace(plain, reranker=reranker_of([open_pretrained(Source(name))]))
    began = time.perf_counter()
    speller.rerank("\n\n".join(texts), Progress(threads=THREADS))
    return speller, f"{1000 * (time.perf_counter() - began) / len(set(texts)):.0f} ms"


def english(setting: Setting, plain: Speller, name: str) -> list[object]:
    items = usable(test_sets(setting.data)[name])
    speller, each = reranked(plain, ENGLISH, [one.before + one.typed + one.after for one in items])
    ours = [[one.fix if one else "" for one in marks(s, items)] for s in (speller, plain)]
    errors = [wrong(answers, items) for answers in (*ours, *peers([one.typed for one in items]))]
    shares = (f"{1 - count / len(items):.1%}" for count in (*errors[:2], min(errors[2:])))
    ratio = f"{errors[0]} of {min(errors[2:])}: {errors[0] / min(errors[2:]):.0%}"
    return [name, f"{len(items):,}", *shares, ratio, each]


def chinese(setting: Setting, plain: Speller) -> None:
    test = read_sighan(setting.data, "test15")
    speller, each = reranked(plain, CHINESE, [typed for typed, _ in test])
    correct = [typed for typed, meant in test if typed == meant]
    rows = (
        [name, *(f"{x:.3f}" for x in strict(one, test)), f"{marked_share(one, correct):.1%}", took]
        for name, one, took in ((f"With {CHINESE}", speller, each), ("Without", plain, ""))
    )
    last = "Its correct sentences marked", "For a sentence"
    table(["SIGHAN 2015", "Precision", "Recall", "F1", *last], *rows)


def main(setting: Setting) -> None:
    plain = Speller(load_english(setting.work, Progress()), load_chinese(setting.work, Progress()))
    columns = f"With {ENGLISH}", "Without", "Best peer", "Our errors, of the best peer's"
    table(
        ["First suggestion right", "Items", *columns, "For a sentence"],
        *(english(setting, plain, name) for name in ("Holbrook", "JFLEG test")),
    )
    chinese(setting, plain)
