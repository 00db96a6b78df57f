"""Sentences with each token coloured by how much it surprised a language model."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTextBrowser

from app.i18n import tr
from app.window.theme import colours, tint
from core.lm.passage import Passage, Piece
from core.text.reading import Character

_STRONGEST = 18  # bits
_LEGEND = (0, 3, 6, 9, 12, 15, 18)


def _shade(bits: float) -> str:
    opacity = 0.05 + 0.62 * min(bits / _STRONGEST, 1)
    return tint(colours().second, opacity).name(QColor.NameFormat.HexArgb)


class Passages(QTextBrowser):
    """A click, or Tab and Enter, selects a token."""

    selected = Signal(object, int)  # a passage, and the place of a piece in it

    def __init__(self, name: str, empty: str) -> None:
        super().__init__(openLinks=False)
        self.passages: Sequence[Passage] = ()
        self.empty = empty
        self._chosen = (-1, -1)
        self.setAccessibleName(name)
        self.setProperty("role", "framed")
        self.document().setDocumentMargin(10)
        self.anchorClicked.connect(self._follow)
        self._render()

    def show_passages(self, passages: Sequence[Passage]) -> None:
        self.passages, self._chosen = passages, (-1, -1)
        self._render()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._render()

    def _follow(self, link: QUrl) -> None:
        line, at = map(int, link.path().split("/"))
        self._chosen, place = (line, at), self.verticalScrollBar().value()
        self._render()
        self.verticalScrollBar().setValue(place)
        self.selected.emit(self.passages[line], at)

    def _render(self) -> None:
        muted = f"color:{colours().muted}"
        if not self.passages:
            self.setHtml(f'<p style="{muted}">{html.escape(self.empty)}</p>')
            return
        swatches = "".join(
            f'<span style="background:{_shade(bits)}">&nbsp;&nbsp;{bits}&nbsp;&nbsp;</span>'
            for bits in _LEGEND
        )
        legend = html.escape(tr("Surprise in bits; click a token to see why:"))
        parts = [f'<p style="margin:0 0 8px 0; font-size:small; {muted}">{legend} {swatches}</p>']
        for line, passage in enumerate(self.passages):
            start = f'<span style="{muted}">{html.escape(passage.start)} </span>' * bool(
                passage.start
            )
            pieces = (self._link(piece, line, at) for at, piece in enumerate(passage.pieces))
            style = "margin:0 0 7px 0; font-size:large; line-height:118%"
            parts.append(f'<p style="{style}">{start}{"".join(pieces)}</p>')
        self.setHtml("".join(parts))

    def _link(self, piece: Piece, line: int, at: int) -> str:
        c = colours()
        look = f"color:{c.text}; background:{_shade(piece.bits)}"
        if (line, at) == self._chosen:
            look = f"color:{c.on_accent}; background:{c.accent}"
        look += f"; text-decoration:{'underline' if piece.unknown else 'none'}"
        name, gap = html.escape(piece.name), "&#8203;" * (piece.word == " ")
        if not isinstance(piece.word, Character):
            name, gap = f"&#8239;{name}&#8239;", f'<span style="background:{c.base}"> </span>'
        return f'<a href="{line}/{at}" style="{look}">{name}</a>{gap}'
