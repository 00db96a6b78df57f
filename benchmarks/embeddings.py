"""Skip-gram beside gensim in its `corpus_file` mode: from text file to saved vectors, on wiki16."""

from pathlib import Path

from benchmarks.harness import THREADS, Setting, in_new_process, table, wordbench

PAIRS = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt", "MEN": "EN-MEN-TR-3k.txt"}
DIM, EPOCHS = 100, 3


def gensim_skipgram(text: str, target: str) -> None:
    from gensim.models import Word2Vec

    model = Word2Vec(corpus_file=text, sg=1, vector_size=DIM, epochs=EPOCHS, workers=THREADS)
    model.wv.save_word2vec_format(target, binary=True)


def quality(setting: Setting, path: Path) -> list[str]:
    """Spearman's correlation on the word pairs, then accuracy on the analogies, all by gensim."""
    from gensim.models import KeyedVectors

    folder, pairs = setting.data / "wordsim" / "en", setting.work / "pairs.tsv"
    vectors, scores = KeyedVectors.load_word2vec_format(path, binary=True), []
    for name in PAIRS.values():
        pairs.write_text("\n".join(map("\t".join, map(str.split, (folder / name).open()))))
        scores.append(vectors.evaluate_word_pairs(pairs)[1].statistic)
    analogies = vectors.evaluate_word_analogies(folder / "questions-words.txt", 30_000)[0]
    return [f"{score:.3f}" for score in (*scores, analogies)]


def main(setting: Setting) -> None:
    mine, theirs = setting.work / "ours.bin", setting.work / "gensim.bin"
    wordbench("embed", setting.ptb("valid"), "--epochs", 1, "-o", mine)  # fills the kernel cache
    options = "--pretokenized", "--dim", DIM, "--epochs", EPOCHS, "--min-count", 5
    ours = wordbench("embed", setting.wiki16, *options, "-o", mine)
    peer = in_new_process(gensim_skipgram, setting.wiki16, theirs)
    table(
        ["Skip-gram on wiki16", "Whole process", "Ratio", *PAIRS, "Analogies"],
        ["Wordbench", ours, f"{peer.seconds / ours.seconds:.1f}x", *quality(setting, mine)],
        ["gensim", peer, "", *quality(setting, theirs)],
    )
