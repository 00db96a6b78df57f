"""What names a pretrained model, and some that suit a laptop."""

from dataclasses import dataclass
from typing import NamedTuple

from core.lm.settings import LanguageModelSettings
from core.messages import Message, msg
from core.settings import Settings


@dataclass(frozen=True)
class Source(Settings):
    name: str = ""  # on the Hugging Face hub, or the full path of a folder
    revision: str = ""  # the hub's commit, so that a project goes on meaning the same weights


@dataclass(frozen=True)
class CausalSettings(LanguageModelSettings):
    source: Source = Source()


@dataclass(frozen=True)
class EncoderSettings(Settings):
    source: Source = Source()


class Suggested(NamedTuple):
    name: str
    use: Message


SUGGESTED = (
    Suggested(
        "FacebookAI/roberta-base",
        msg("Masked, for English: the Editor's corrections, blanks and words in context."),
    ),
    Suggested(
        "google-bert/bert-base-chinese",
        msg("Masked, for Chinese: the Editor's corrections, blanks and words in context."),
    ),
    Suggested(
        "distilbert/distilbert-base-uncased",
        msg("Masked, for English: half the size of RoBERTa, and twice as fast."),
    ),
    Suggested(
        "HuggingFaceTB/SmolLM2-135M",
        msg("Causal, for English: next words, writing and perplexity."),
    ),
    Suggested("openai-community/gpt2", msg("Causal, for English: the smallest GPT-2, of 2019.")),
)
