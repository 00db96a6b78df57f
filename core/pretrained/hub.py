"""Finding a model on this computer, and downloading one. No other file uses the network."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from core.messages import Message, UserError, msg
from core.pretrained import extra, folder
from core.pretrained.settings import Source
from core.progress import Progress

# With the weights, these are all that is ever downloaded: no code, and no pickle.
_SMALL_FILES = (
    folder.CONFIG, folder.INDEX, *folder.VOCABULARIES,
    "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "merges.txt",
)  # fmt: skip
_SHARD = re.compile(r"model[\w.-]*-of-\d+\.safetensors")
_PATIENCE = 20  # seconds


class Offer(NamedTuple):
    source: Source
    sizes: dict[str, int]  # in bytes, of the files that are not here yet; the weights are last

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    @property
    def question(self) -> Message:
        return msg(
            "Download “{name}” from the Hugging Face hub? It is {size}, and is kept for all "
            "projects.",
            name=self.source.name,
            size=megabytes(self.size),
        )


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.{int(size < 1e7)}f} MB"


def is_folder(source: Source) -> bool:
    return Path(source.name).is_absolute()


def locate(source: Source) -> Path:
    """The model's own folder, or its place in the cache that all Hugging Face programs share."""
    extra.require()
    if is_folder(source):
        if not Path(source.name).is_dir():
            raise UserError(msg("The model's folder, {path}, is not there.", path=source.name))
        return Path(source.name)
    config = _cached(source, folder.CONFIG)
    if config and folder.is_complete(config.parent):
        return config.parent
    raise UserError(
        msg(
            "“{name}” is not on this computer. Download it under Neural LM → Pretrained, or with "
            "“wordbench download {name}”.",
            name=source.name,
        )
    )


def is_here(source: Source) -> bool:
    try:
        return bool(locate(source))
    except UserError:
        return False


def offer(source: Source) -> Offer:
    """Ask the hub what a download would fetch. It is sent the model's name."""
    extra.require()
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    def size_of(file: str) -> int:
        url = hf_hub_url(source.name, file, revision=revision)
        return get_hf_file_metadata(url, timeout=_PATIENCE).size or 0

    _check_name(source.name)
    revision = source.revision or None
    with _plain_errors(source.name):
        info = model_info(source.name, revision=revision, timeout=_PATIENCE)
        files = [one.rfilename for one in info.siblings or ()]
        weights = [folder.WEIGHTS] if folder.WEIGHTS in files else filter(_SHARD.fullmatch, files)
        wanted = [file for file in (*_SMALL_FILES, *weights) if file in files]
        if folder.CONFIG not in wanted or not wanted[-1].endswith(".safetensors"):
            raise folder.no_safe_weights(source.name)
        pinned = Source(source.name, str(info.sha))
        return Offer(source, {file: size_of(file) for file in wanted if not _cached(pinned, file)})


def download(offered: Offer, progress: Progress) -> None:
    """A model that Wordbench could not open is refused after its first small file."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    source, done = offered.source, 0
    stage = msg("Downloading {size}", size=megabytes(offered.size))

    class Bar(tqdm):
        monitor_interval = 0  # or it starts a thread that never ends

        def __init__(self, *_: Any, initial: int = 0, **__: Any) -> None:
            super().__init__(disable=True)
            self.fetched = initial

        def update(self, n: float | None = 1) -> None:
            self.fetched += int(n or 0)
            progress.update((done + self.fetched) / max(offered.size, 1), stage)

    for name in dict.fromkeys([folder.CONFIG, *offered.sizes]):
        progress.update(done / max(offered.size, 1), stage)
        with _plain_errors(source.name):
            path = hf_hub_download(
                source.name, name, revision=source.revision or None, tqdm_class=Bar
            )
        if name == folder.CONFIG:
            folder.role_of(folder.read_json(Path(path)), source.name)
        done += offered.sizes.get(name, 0)


def _cached(source: Source, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    _check_name(source.name)
    found = try_to_load_from_cache(source.name, name, revision=source.revision or None)
    return Path(found) if isinstance(found, str) else None


def _check_name(name: str) -> None:
    from huggingface_hub.utils import HFValidationError, validate_repo_id

    try:
        validate_repo_id(name)
    except HFValidationError:
        reason = msg("“{name}” is not a model's name, such as “openai-community/gpt2”.", name=name)
        raise UserError(reason) from None


@contextlib.contextmanager
def _plain_errors(name: str) -> Iterator[None]:
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx

    try:
        yield
    except errors.GatedRepoError:
        reason = msg(
            "“{name}” is gated. Accept its terms at huggingface.co, and run “hf auth login”.",
            name=name,
        )
        raise UserError(reason) from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        reason = msg("The hub has no public model called “{name}”. Check the name.", name=name)
        if status not in (401, 403, 404):
            reason = msg("The hub answered with the error {status}. Try later.", status=status)
        raise UserError(reason) from None
    except httpx.HTTPError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError:
        raise UserError(
            msg(
                "The Hugging Face hub cannot be reached. Check the connection, or copy the folder "
                "of “{name}” from another computer, and open that.",
                name=name,
            )
        ) from None
