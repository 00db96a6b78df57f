"""From a name or a folder to a model of the right kind. It never uses the network."""

import dataclasses
from pathlib import Path

from core.model import imported_record
from core.pretrained import hub
from core.pretrained.causal import CausalModel
from core.pretrained.encoder import Encoder, languages_of
from core.pretrained.folder import Role
from core.pretrained.reference import load_network
from core.pretrained.settings import CausalSettings, EncoderSettings, Source
from core.text.settings import TokenSettings

PREFIX = "hub:"


def source_at(path: Path) -> Source | None:
    """What a command's MODEL names, if that is a folder or `hub:NAME[@REVISION]`."""
    if path.is_dir():
        return Source(str(path.resolve()))
    name = path.as_posix()
    return Source(*name.removeprefix(PREFIX).split("@", 1)) if name.startswith(PREFIX) else None


def open_pretrained(source: Source) -> CausalModel | Encoder:
    folder = hub.locate(source)
    network = load_network(folder)
    source = source if hub.is_folder(source) else Source(source.name, folder.name)
    causal = network.role is Role.CAUSAL
    settings = CausalSettings(source=source) if causal else EncoderSettings(source)
    record = imported_record(settings, TokenSettings(), source.name)
    facts = {
        **record.facts,
        "role": network.role.name,
        "parameters": network.module.num_parameters(),
        "languages": languages_of(network.pieces) if network.role is Role.MASKED else [],
    }
    return (CausalModel if causal else Encoder)(dataclasses.replace(record, facts=facts), network)
