"""TF-IDF beside scikit-learn: from wiki16's raw articles to the saved matrix."""

from pathlib import Path

from benchmarks.harness import Setting, in_new_process, table, wordbench


def scikit_learn(source: str, target: str) -> None:
    import scipy.sparse
    from sklearn.feature_extraction.text import TfidfVectorizer

    articles = sorted(Path(source).iterdir())
    scipy.sparse.save_npz(
        target, TfidfVectorizer(input="filename").fit_transform(articles), compressed=False
    )


def main(setting: Setting) -> None:
    source, target = setting.articles, setting.work / "matrix.npz"
    wordbench("tfidf", setting.ptb("valid"), "-o", target)  # fills the kernel cache
    ours = wordbench("tfidf", source, "-o", target)
    peer = in_new_process(scikit_learn, source, target)
    table(
        ["Articles", "Wordbench", "scikit-learn", "Ratio"],
        [f"{ours.json['documents']:,}", ours, peer, f"{peer.seconds / ours.seconds:.1f}x"],
    )
