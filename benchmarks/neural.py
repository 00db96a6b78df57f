"""The default LSTM beside the Kneser-Ney 5-gram, on Penn Treebank."""

from benchmarks.harness import Setting, table, wordbench


def main(setting: Setting) -> None:
    model, rows = setting.work / "model", []
    for name, command in (
        ("Kneser-Ney 5-gram", ["ngram", "--order", 5]),
        ("LSTM", ["neural", "--valid", setting.ptb("valid")]),
    ):
        trained = wordbench(*command, setting.ptb("train"), "--pretokenized", "-o", model)
        tested = wordbench("perplexity", model, setting.ptb("test"))
        rows.append([name, trained, f"{tested.json['perplexity']:.1f}"])
    table(["Penn Treebank", "Training, whole process", "Test perplexity"], *rows)
