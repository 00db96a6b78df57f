"""Every command that needs no download, on one text, in an order in which each can run."""

import shlex
from pathlib import Path

_ENGLISH = {"a": "people", "b": "government", "c": "year", "line": "The poeple of this country"}
_CHINESE = {"a": "中国", "b": "发展", "c": "工作", "line": "今天天汽很好"}
_LINES = """
corpus {text}
tokenize {text}
frequencies {text}
concordance {text} --query {a}
collocations {text} --word {a}
keywords {text} --group {group}
ngram {text} -o ngram.wbm
smooth ngram.wbm --smoothing katz --order 3 -o katz.wbm
methods {text}
convert katz.wbm -o katz.arpa
neural {text} -o lstm.wbm --minutes {minutes}
mix lstm.wbm ngram.wbm --valid {essay} -o mix.wbm
twoway {text} -o twoway.wbm --minutes {minutes}
senses twoway.wbm {text} --word {a}
perplexity ngram.wbm {text}
score ngram.wbm {text}
generate lstm.wbm
suggest ngram.wbm {a}
spell {essay} --model ngram.wbm
pinyin pinyin.txt
distance {a} {b}
tfidf {text} -o matrix.npz
terms {text}
similar {text} --to 1
search {text} --queries line.txt
embed {text} -o vectors.wbm
export vectors.wbm -o vectors.bin
neighbours vectors.wbm {a}
similarity vectors.wbm {a} {b}
analogy vectors.wbm {a} {b} {c}
odd-one-out vectors.wbm {a} {b} {c}
map vectors.wbm
evaluate vectors.wbm judged.txt
sweep {text} --vary size --judge judged.txt --epochs 1 --dim 20
translator sample:pairs -o translator.wbm --minutes {minutes}
translate translator.wbm {essay}
compare lstm.wbm ngram.wbm --text {essay}
"""


def words_for(chinese: bool) -> dict[str, str]:
    return _CHINESE if chinese else _ENGLISH


def write_small_files(chinese: bool, folder: Path) -> None:
    for name, content in {
        "line.txt": "{line}\n{a} {b}\n{c}\n",
        "pinyin.txt": "jintiantianqizhenbucuo\n",
        "judged.txt": "{a}\t{b}\t5\n{a}\t{c}\t2\n{b}\t{c}\t1\n",
    }.items():
        (folder / name).write_text(content.format(**words_for(chinese)), "utf-8")


def command_lines(
    text: str, group: str, chinese: bool, folder: Path, minutes: float, essay: str = "line.txt"
) -> list[list[str]]:
    """To be run in `folder`, where it writes the small files that they read."""
    write_small_files(chinese, folder)
    words = words_for(chinese)
    lines = _LINES.format(
        text=shlex.quote(text), group=group, minutes=minutes, essay=essay, **words
    )
    return list(map(shlex.split, lines.strip().splitlines()))
