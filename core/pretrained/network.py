"""Loading a model's weights, and running batches through them. No other file calls the network."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor

from core.memory import available_memory, gigabytes
from core.messages import UserError, msg
from core.pretrained import folder as folders
from core.pretrained.folder import Role
from core.pretrained.pieces import Pieces
from core.progress import Progress

Ids = Sequence[int]

_LONGEST = 512  # pieces that are read at once, if the model can take so many
_PIECES_PER_BATCH = 320  # about a second of one core, which is how long Cancel may take
_MOST_CACHED = 4096
_CLASSES = {
    Role.CAUSAL: "AutoModelForCausalLM",
    Role.MASKED: "AutoModelForMaskedLM",
    Role.ENCODER: "AutoModel",
}


class Network:
    """Any thread may use it. They take turns, a batch at a time."""

    def __init__(self, folder: Path) -> None:
        self.role = folders.check(folder)
        self.module, tokenizer = _load(folder, self.role)
        self.pieces = Pieces(tokenizer, self.module.get_input_embeddings().num_embeddings)
        positions = getattr(self.module.config, "max_position_embeddings", -1)
        self.longest = min(positions - 2, _LONGEST) if positions > 0 else _LONGEST
        self.lock = threading.RLock()

    def predict(self, rows: Sequence[Ids], wanted: np.ndarray, past: Any = None) -> Tensor:
        """ln P of every piece, at each place that a mask picks: N × V.

        `past` is a causal model's attention cache, which the rows go on from and are added to.
        """
        inputs = _inputs(rows, past.get_seq_length() if past is not None else 0)
        if past is not None:
            inputs |= {"cache": past, "use_cache": True}
        head, mask = self.module.get_output_embeddings(), torch.from_numpy(wanted)
        # The last layer is a third of the work, so it gets only the places that are wanted.
        with (
            self.lock,
            torch.inference_mode(),
            head.register_forward_pre_hook(lambda _, given: (given[0][mask][None],)),
        ):
            return self.module(**inputs).logits[0].log_softmax(1)

    def hidden_states(self, rows: Sequence[Ids], layers: int) -> np.ndarray:
        """The mean of so many of the last layers: B × T × H."""
        with self.lock, torch.inference_mode():
            found = self.module.base_model(**_inputs(rows), output_hidden_states=True)
            return torch.stack(found.hidden_states[1:][-layers:]).mean(0).numpy()

    @staticmethod
    def batches(rows: Sequence[Ids], progress: Progress, cached: int = 0) -> Iterator[list[int]]:
        """The numbers of the rows, in groups of about the same length.

        Each row will have a copy of so many `cached` pieces.
        """
        torch.set_num_threads(progress.threads)
        order = sorted(range(len(rows)), key=lambda row: -len(rows[row]))
        done = 0
        while done < len(rows):
            progress.update(done / len(rows))
            size = min(_PIECES_PER_BATCH // len(rows[order[done]]), _MOST_CACHED // (cached + 1))
            batch = order[done : done + max(size, 1)]
            done += len(batch)
            yield batch


def _inputs(rows: Sequence[Ids], earlier: int = 0) -> dict[str, Any]:
    lengths = torch.tensor([len(row) for row in rows])
    width = int(lengths.max())
    return {
        "input_ids": torch.tensor([[*row, *[0] * (width - len(row))] for row in rows]),
        "attention_mask": (torch.arange(-earlier, width) < lengths[:, None]).long(),
    }


def _load(folder: Path, role: Role) -> tuple[Any, Any]:
    size = sum(path.stat().st_size for path in folders.weight_files(folder))
    config = folders.read_json(folder / folders.CONFIG)
    needed = size * (2 if "16" in str(config.get("dtype") or config.get("torch_dtype")) else 1)
    if needed > (free := available_memory()):
        raise UserError(
            msg(
                "This model needs about {needed} GB of memory, and {free} GB is free.",
                needed=gigabytes(needed),
                free=gigabytes(free),
            )
        )
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        module, report = getattr(transformers, _CLASSES[role]).from_pretrained(
            folder,
            use_safetensors=True,
            attn_implementation="eager",  # a configuration could name a kernel to download
            dtype=torch.float32,
            output_loading_info=True,
            **safely,
        )
    except (OSError, ValueError, KeyError, ImportError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            msg("The model in {path} cannot be opened: {reason}", path=folder, reason=reason)
        ) from None
    if any("pooler" not in name for name in report["missing_keys"]):  # they would be random
        raise UserError(msg("The model in {path} lacks some of its weights.", path=folder))
    if not tokenizer.is_fast:
        raise UserError(msg("{path} has no tokeniser, such as “tokenizer.json”.", path=folder))
    return module.eval(), tokenizer
