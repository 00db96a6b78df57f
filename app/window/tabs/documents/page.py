"""What the Documents tab's pages share."""

from typing import NamedTuple

from PySide6.QtCore import Signal

from app.i18n import tr
from app.window.widgets.pages import Page
from app.window.widgets.table import Column
from core.documents.keywords import Keywords
from core.documents.weights import TermWeights


class Weighed(NamedTuple):
    weights: TermWeights
    hide_common: bool


class WeightsPage(Page[Weighed]):
    document_wanted = Signal(int)  # to be opened on the Document page


def term_column(weights: TermWeights, found: Keywords) -> Column:
    return Column(tr("Term"), lambda row: weights.terms.name(found.columns[row]))


def weight_column(weights: TermWeights, found: Keywords) -> Column:
    digits = ".3f" if weights.settings.has_idf else ",.0f"
    return Column(tr("Weight"), found.weights, digits, bars=True)
