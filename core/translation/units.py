"""The pieces that a translator reads and writes: subwords (Sennrich et al., 2016) or characters."""

import functools
import io
import re
import unicodedata
from collections.abc import Sequence

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from core.text.chinese import HAN, simplified

UNKNOWN, END = 0, 1  # the end also starts the target
WORD = re.compile(rf"{HAN.pattern}|(?:(?!{HAN.pattern})[^\W_])+")

_MOST_STUDIED = 50_000  # sentences
_MOST_PIECES = 16_000


def is_chinese(sentences: Sequence[str]) -> bool:
    text = "".join(sentences[:: len(sentences) // 200 + 1])
    return 3 * len(HAN.findall(text)) > len(text)


def folded(text: str) -> str:
    """A source as it is read. Case, width and the form of Chinese characters make no difference."""
    return simplified(unicodedata.normalize("NFKC", text)).lower().replace("’", "'")


class Units:
    def __init__(self, data: bytes) -> None:
        """`data` is a SentencePiece model."""
        self.data, self._cutter = data, SentencePieceProcessor()
        try:
            self._cutter.load_from_serialized_proto(data)
        except (OSError, RuntimeError) as error:
            raise ValueError("the pieces are damaged") from error

    @classmethod
    def learn(cls, sentences: Sequence[str], unit: str, size: int | None) -> Units:
        """More text earns more subwords. Every character that it has is a piece."""
        studied, file = list(sentences[:: len(sentences) // _MOST_STUDIED + 1]), io.BytesIO()
        chinese, letters = is_chinese(studied), set("".join(sentences))
        studied += sorted(letters.difference(*studied))
        characters = unit == "character" or (unit == "automatic" and chinese)
        size = size or min(round(3 * sum(map(len, sentences)) ** 0.5), _MOST_PIECES)
        SentencePieceTrainer.train(
            sentence_iterator=iter(studied),
            model_writer=file,
            model_type="char" if characters else "bpe",
            vocab_size=max(size, len(letters) + 3),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            add_dummy_prefix=not (chinese or characters),
            max_sentence_length=2**16,
            unk_id=UNKNOWN,
            eos_id=END,
            bos_id=-1,
            num_threads=1,
            minloglevel=2,
        )
        return cls(file.getvalue())

    def __len__(self) -> int:
        return int(self._cutter.get_piece_size())

    @functools.cached_property
    def names(self) -> list[str]:
        return list(self._cutter.id_to_piece(list(range(len(self)))))

    def encode(self, text: str) -> list[int]:
        return [*self._cutter.encode(text), END]

    def cut(self, text: str) -> list[str]:
        """The pieces that `encode` gives, as they are written."""
        return [*self._cutter.encode(text, out_type=str), self.names[END]]

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._cutter.decode(list(ids)))
