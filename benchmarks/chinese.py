"""Chinese correction on SIGHAN 2015 and on correct sentences, and pinyin to characters."""

import dataclasses
import gzip
import random
import re
import time
import zlib
from pathlib import Path

from pypinyin import lazy_pinyin

from benchmarks.harness import Setting, table
from benchmarks.misspellings import read_sighan, sighan_training
from core.lm.mixture import Member
from core.ngram.settings import NgramSettings
from core.ngram.train import train
from core.progress import Progress
from core.spelling.chinese.general import Chinese, everyday_sentences, load_chinese
from core.spelling.chinese.pinyin import read_line
from core.spelling.english.general import load_english
from core.spelling.findings import Kind, apply
from core.spelling.speller import Speller
from core.text.chinese import HAN, simplified
from core.text.editing import extended
from core.text.load import load_corpus
from core.text.settings import CorpusSettings
from core.text.split import HeldOut, split
from core.text.tokenizer import batch_of

TEXTS = "chinese/peoples-daily-199801/199801.raw.txt.gz", "chinese/zhwiki/zhwiki-simplified.txt.gz"
PINYIN_SENTENCES = 300


def tatoeba(data: Path, tuning: bool = False) -> list[str]:
    """Its simplified sentences, less any that the general model has. A fifth is for tuning."""
    lines = gzip.decompress((data / "parallel/tatoeba-cmn-eng/cmn.txt.gz").read_bytes()).decode()
    sentences = {line.split("\t")[1] for line in lines.splitlines() if "\t" in line} - set(
        everyday_sentences()
    )
    return sorted(
        s for s in sentences if simplified(s) == s and (zlib.crc32(s.encode()) % 5 == 0) == tuning
    )


def corrected(speller: Speller, sentences: list[str]) -> list[str]:
    """With the first suggestion for every mark."""
    text = "\n\n".join(sentences)
    found = (one for one in speller.check(text, Progress()) if one.kind is Kind.CHARACTER)
    return apply(text, (dataclasses.replace(one, safe=True) for one in found)).split("\n\n")


def strict(speller: Speller, pairs: list[tuple[str, str]]) -> tuple[float, float, float]:
    """Precision, recall and F1. A sentence counts only if all of it comes out right."""
    answers = corrected(speller, [typed for typed, _ in pairs])
    changed = [
        answer == meant
        for answer, (typed, meant) in zip(answers, pairs, strict=True)
        if answer != typed
    ]
    faulty = sum(typed != meant for typed, meant in pairs)
    return (
        sum(changed) / len(changed),
        sum(changed) / faulty,
        2 * sum(changed) / (len(changed) + faulty),
    )


def marked_share(speller: Speller, sentences: list[str]) -> float:
    return sum(map(str.__ne__, corrected(speller, sentences), sentences, strict=True)) / len(
        sentences
    )


def pinyin(chinese: Chinese, members: list[Member], sentences: list[str]) -> list[str]:
    """Toneless, with no spaces. Punctuation stays; characters are right by edit distance."""
    from rapidfuzz.distance import Levenshtein

    plain = [text for text in sentences if not re.search("[A-Za-z0-9]", text)]
    errors = total = 0
    began = time.perf_counter()
    for text in random.Random(0).sample(plain, PINYIN_SENTENCES):
        typed = "".join(lazy_pinyin(text))
        errors += Levenshtein.distance(read_line(chinese, members, typed, Progress())[0], text)
        total += len(HAN.findall(text))
    return [f"{1 - errors / total:.1%}", f"{1000 * (time.perf_counter() - began) / total:.1f} ms"]


def main(setting: Setting) -> None:
    fresh = Speller(load_english(setting.work, Progress()), load_chinese(setting.work, Progress()))
    corpus = load_corpus([str(setting.data / name) for name in TEXTS], CorpusSettings(), Progress())
    learners = batch_of("SIGHAN", "\n\n".join(right for _, right in sighan_training(setting.data)))
    model = train(extended(corpus, [learners], Progress()), NgramSettings(), Progress())
    test, correct, rows = read_sighan(setting.data, "test15"), tatoeba(setting.data), []
    for name, speller in (
        ("Fresh install", fresh),
        ("With that model", dataclasses.replace(fresh, model=model)),
    ):
        rows.append(
            [
                name,
                *(f"{x:.3f}" for x in strict(speller, test)),
                f"{marked_share(speller, correct):.1%}",
            ]
        )
    table(["SIGHAN 2015", "Precision", "Recall", "F1", "Correct Tatoeba sentences marked"], *rows)

    rows = [["Tatoeba; fresh install", *pinyin(fresh.chinese, fresh.chinese_members, correct)]]
    for name, path, documents, alone in (
        (
            "People's Daily; its own model alone",
            TEXTS[0],
            "file",
            True,
        ),  # the general one has seen it
        ("Chinese Wikipedia; with its own model", TEXTS[1], "blank-line", False),
    ):
        corpus = load_corpus([str(setting.data / path)], CorpusSettings(documents), Progress())
        training, _, held_out = split(corpus, HeldOut(), Progress())
        own = dataclasses.replace(fresh, model=train(training, NgramSettings(), Progress()))
        sentences = list(map("".join, held_out.sentences()))
        members = own.chinese_members[-1:] if alone else own.chinese_members
        rows.append([f"Held-out {name}", *pinyin(fresh.chinese, members, sentences)])
    table(["Pinyin to characters", "Right", "For each character"], *rows)
