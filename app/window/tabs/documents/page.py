"""What the Documents tab's pages share."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Signal

from app.i18n import tr
from app.window.widgets.pages import Page
from app.window.widgets.table_model import Column
from core.documents.keywords import Keywords
from core.documents.weights import TermWeights
from core.explanation import Explanation


class Weighed(NamedTuple):
    weights: TermWeights
    hide_common: bool


class WeightsPage(Page[Weighed]):
    document_wanted = Signal(int)  # to be opened on the Document page
    _explanation: Callable[[], Explanation] | None = None

    def present(self, subject: Weighed | None) -> None:
        self.explain(None)
        super().present(subject)

    def explain(self, make: Callable[[], Explanation] | None) -> None:
        """A hidden page keeps it for when it is turned to."""
        if self.isVisible():
            super().explain(make)
        self._explanation = make

    def explain_again(self) -> None:
        self.explain(self._explanation)


def term_column(weights: TermWeights, found: Keywords) -> Column:
    return Column(tr("Term"), lambda row: weights.terms.name(found.columns[row]), words=True)


def weight_column(weights: TermWeights, found: Keywords) -> Column:
    digits = ".3f" if weights.settings.has_idf else ",.0f"
    return Column(tr("Weight"), found.weights, digits, bars=True)
