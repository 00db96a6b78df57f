"""Translators on Multi30k, German to English, and on Tatoeba, Chinese to English."""

from benchmarks.harness import Setting, table, wordbench

MINUTES = {"attention": 10, "transformer": 30}  # the targets allow 30
TATOEBA_MINUTES = 5
TARGETS = {"attention": 31, "transformer": 37}
_START_UP = 1.5  # seconds before the command's own clock starts, and after it ends


def trial(
    setting: Setting, arch: str, minutes: float, train: list, valid: list, test: list
) -> list:
    model = setting.work / "translator"
    options = "--arch", arch, "--minutes", minutes - _START_UP / 60, "--valid", *valid
    training = wordbench("translator", *train, "-o", model, *options)
    found = wordbench("translate", model, test[0], "--reference", test[1])
    return [
        training,
        f"{found.json['bleu']:.1f}",
        f"{found.json['chrf']:.1f}",
        f"{found.seconds:.0f} s",
    ]


def multi30k(setting: Setting, arch: str) -> list:
    train, valid, test = (
        [
            setting.data / "parallel/multi30k" / f"{name}.lc.norm.tok.{side}{end}"
            for side in ("de", "en")
        ]
        for name, end in (("train", ".gz"), ("val", ""), ("test_2016_flickr", ""))
    )
    return [
        "Multi30k, test 2016",
        arch,
        *trial(setting, arch, MINUTES[arch], train, valid, test),
        TARGETS[arch],
    ]


def tatoeba(setting: Setting, arch: str) -> list:
    """With the window's split, in which no sentence of either language is in two parts."""
    from core.progress import Progress
    from core.text.pairs import read_columns
    from core.translation.pairs import Direction

    columns = read_columns(setting.data / "parallel/tatoeba-cmn-eng/cmn.txt.gz", Progress())
    files = []
    for name, part in Direction.of(columns, "2", "1").parts._asdict().items():
        files.append([setting.work / f"tatoeba-{name}.{side}" for side in ("zh", "en")])
        for path, lines in zip(files[-1], (part.sources, part.targets), strict=True):
            path.write_text("\n".join(lines), "utf-8")
    return ["Tatoeba", arch, *trial(setting, arch, TATOEBA_MINUTES, *files), ""]


def main(setting: Setting) -> None:
    header = ["Pairs", "Architecture", "Training", "BLEU", "chrF", "Translating the test", "Target"]
    table(header, *(run(setting, arch) for run in (multi30k, tatoeba) for arch in TARGETS))
