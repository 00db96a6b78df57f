"""A model's folder: what it holds, and whether that is complete and safe to open."""

import enum
import json
from pathlib import Path
from typing import Any

from core.messages import UserError, msg

CONFIG, WEIGHTS, INDEX = "config.json", "model.safetensors", "model.safetensors.index.json"
VOCABULARIES = "tokenizer.json", "vocab.json", "vocab.txt", "spiece.model", "tokenizer.model"


class Role(enum.Enum):
    CAUSAL = msg("Causal")
    MASKED = msg("Masked")
    ENCODER = msg("Encoder")


def no_safe_weights(name: object) -> UserError:
    return UserError(
        msg(
            "{name} has no “model.safetensors”. Wordbench opens no other weights, since those "
            "can run code as they are read.",
            name=name,
        )
    )


def read_json(path: Path) -> dict[str, Any]:
    try:
        return {**json.loads(path.read_bytes())}
    except TypeError, ValueError, RecursionError:
        raise UserError(msg("{path} is damaged.", path=path)) from None


def weight_files(folder: Path) -> list[Path]:
    """Those that it should have. A large model's are listed in an index."""
    if (folder / WEIGHTS).is_file() or not (folder / INDEX).is_file():
        return [folder / WEIGHTS]
    names = set(read_json(folder / INDEX).get("weight_map", {}).values())
    if not names or not all(name.endswith(".safetensors") for name in names):
        raise no_safe_weights(folder)
    return [folder / name for name in sorted(names)]


def is_complete(folder: Path) -> bool:
    return all(path.is_file() for path in (folder / CONFIG, *weight_files(folder)))


def check(folder: Path) -> Role:
    if not (folder / CONFIG).is_file():
        raise UserError(
            msg("{path} is not a model's folder: it has no “config.json”.", path=folder)
        )
    if not is_complete(folder):
        raise no_safe_weights(folder)
    if not any((folder / name).is_file() for name in VOCABULARIES):
        raise UserError(msg("{path} has no tokeniser, such as “tokenizer.json”.", path=folder))
    return role_of(read_json(folder / CONFIG), folder)


def role_of(config: dict[str, Any], name: object) -> Role:
    """From its configuration alone, so that a download can be refused before the weights."""
    from transformers import CONFIG_MAPPING

    kind = str(config.get("model_type"))
    if kind not in CONFIG_MAPPING:
        raise UserError(
            msg(
                "{name} is of a kind, “{kind}”, that would need its own code. Wordbench never "
                "runs a model's code.",
                name=name,
                kind=kind,
            )
        )
    if "transformers_weights" in config:  # it could name a pickle
        raise no_safe_weights(name)
    if config.get("is_encoder_decoder") or "vocab_size" not in config:
        raise UserError(
            msg("{name} is neither a causal language model nor an encoder of text.", name=name)
        )
    if config.get("quantization_config"):
        raise UserError(msg("{name} is quantised. Use the model that it was made from.", name=name))
    heads = [str(head) for head in config.get("architectures") or ()]
    if any(head.endswith(("ForMaskedLM", "BertForPreTraining")) for head in heads):
        return Role.MASKED
    causal = any(head.endswith(("ForCausalLM", "LMHeadModel")) for head in heads)
    return Role.CAUSAL if causal and kind != "xlnet" else Role.ENCODER  # XLNet reads both ways
