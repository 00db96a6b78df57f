"""The Cranfield and CISI collections, and mean average precision."""

import gzip
import re
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple


class Collection(NamedTuple):
    name: str
    documents: list[str]  # title and abstract
    queries: list[str]
    relevant: dict[int, set[int]]  # queries and documents are numbered from 1

    def precision(self, ranked: dict[int, list[int]], parity: int | None = None) -> float:
        """MAP over the judged queries: all, the odd-numbered (1) or the even-numbered (0)."""

        def average(query: int) -> float:
            wanted = self.relevant[query]
            ranks = [rank for rank, one in enumerate(ranked.get(query, []), 1) if one in wanted]
            return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wanted)

        return mean(average(query) for query in self.relevant if parity in (None, query % 2))


def _records(path: Path) -> list[str]:
    """An empty record is a full stop, so that it keeps its number."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    texts = []
    for record in re.split(r"(?m)^\.I .*\n", data.decode().replace("\r", ""))[1:]:
        parts = re.split(r"(?m)^\.([A-Z]) *\n", record)
        fields = [text for key, text in zip(parts[1::2], parts[2::2], strict=True) if key in "TW"]
        texts.append(" ".join(" ".join(fields).split()) or ".")
    return texts


def collections(data: Path) -> list[Collection]:
    found = []
    for name, documents, queries, judgements in (
        ("Cranfield", "cran/cran.all.1400", "cran/cran.qry", "cran/cranqrel"),
        ("CISI", "cisi/CISI.ALL.gz", "cisi/CISI.QRY", "cisi/CISI.REL"),
    ):
        folder, relevant = data / "retrieval", defaultdict(set)
        for line in (folder / judgements).read_text().strip().splitlines():
            query, document, grade = line.split()[:3]
            if grade != "-1":
                relevant[int(query)].add(int(document))
        texts = _records(folder / documents), _records(folder / queries)
        found.append(Collection(name, *texts, dict(relevant)))
    return found
