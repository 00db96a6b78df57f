"""TF-IDF beside scikit-learn: from wiki16's raw articles to the saved matrix."""

import gzip
from pathlib import Path

from benchmarks.harness import Setting, in_new_process, table, wordbench


def scikit_learn(source: str, target: str) -> None:
    import scipy.sparse
    from sklearn.feature_extraction.text import TfidfVectorizer

    articles = Path(source).read_text("utf-8").split("\n\n")
    scipy.sparse.save_npz(target, TfidfVectorizer().fit_transform(articles), compressed=False)


def main(setting: Setting) -> None:
    source, target = setting.work / "articles.txt", setting.work / "matrix.npz"
    with source.open("wb") as file:
        file.writelines(gzip.decompress(part.read_bytes()) + b"\n" for part in setting.wiki_parts)
    wordbench("tfidf", setting.ptb("valid"), "-o", target)  # fills the kernel cache
    ours = wordbench("tfidf", source, "--documents", "blank-line", "-o", target)
    peer = in_new_process(scikit_learn, source, target)
    table(
        ["Articles", "Wordbench", "scikit-learn", "Ratio"],
        [f"{ours.json['documents']:,}", ours, peer, f"{peer.seconds / ours.seconds:.1f}x"],
    )
