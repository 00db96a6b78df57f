"""A pretrained model as a project keeps it: by its name, with the weights loaded at first use."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.messages import Message, msg
from core.model import Record
from core.pretrained import extra, hub
from core.pretrained.folder import Role
from core.pretrained.settings import Source

if TYPE_CHECKING:
    from core.pretrained.network import Network


def load_network(folder: Path) -> Network:
    extra.require()
    from core.pretrained.network import Network

    return Network(folder)


class Pretrained:
    """It opens with its project, even where the weights or the optional packages are missing."""

    def __init__(self, record: Record[Any], network: Network | None = None) -> None:
        self.record, self._network = record, network
        self.role = Role[record.facts["role"]]
        self.parameters = int(record.facts["parameters"])
        self._loading = threading.Lock()

    @property
    def source(self) -> Source:
        return self.record.settings.source

    @property
    def name(self) -> str:
        return Path(self.source.name).name

    @property
    def summary(self) -> Message:
        return msg(
            "{role} · {millions:,.0f} million weights · {source}",
            role=self.role.value,
            millions=self.parameters / 1e6,
            source=self.source.name,
        )

    @property
    def is_available(self) -> bool:
        return self._network is not None or hub.is_here(self.source)

    @property
    def network(self) -> Network:
        with self._loading:
            if self._network is None:
                self._network = load_network(hub.locate(self.source))
            return self._network

    def arrays(self) -> dict[str, np.ndarray]:
        return {}

    @classmethod
    def from_arrays(cls, record: Record[Any], arrays: Mapping[str, np.ndarray]) -> Self:
        source = record.settings.source
        if not (isinstance(source.name, str) and isinstance(source.revision, str)):
            raise ValueError("the model has no name")
        return cls(record)
