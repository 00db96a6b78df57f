"""Sentences with each token coloured by how much it surprised a language model."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QColor

from app.i18n import tr
from app.window.theme import Colours, colours, tint
from app.window.widgets.prose import Prose
from core.lm.passage import Passage, Piece
from core.text.reading import Character

_STRONGEST = 18  # bits
_LEGEND = (0, 3, 6, 9, 12, 15, 18)


def _shade(c: Colours, bits: float) -> str:
    opacity = 0.05 + 0.62 * min(bits / _STRONGEST, 1)
    return tint(c.second, opacity).name(QColor.NameFormat.HexArgb)


class Passages(Prose):
    """A click, or Tab and Enter, selects a token."""

    selected = Signal(object, int)  # a passage, and the place of a piece in it

    def __init__(self, name: str, empty: str) -> None:
        self.passages: Sequence[Passage] = ()
        self.empty = empty
        self._chosen = (-1, -1)
        super().__init__(name, 10)
        self.setProperty("role", "framed")
        self.anchorClicked.connect(self._follow)

    def show_passages(self, passages: Sequence[Passage]) -> None:
        self.passages, self._chosen = passages, (-1, -1)
        self.rewrite()

    def markup(self) -> str:
        c = colours()
        muted = f"color:{c.muted}"
        if not self.passages:
            return f'<p style="{muted}">{html.escape(self.empty)}</p>'
        swatches = "".join(
            f'<span style="color:{c.text}; background:{_shade(c, bits)}">'
            f"&nbsp;&nbsp;{bits}&nbsp;&nbsp;</span>"
            for bits in _LEGEND
        )
        legend = html.escape(tr("Surprise in bits; click a token to see why:"))
        parts = [f'<p style="margin:0 0 8px 0; font-size:small; {muted}">{legend} {swatches}</p>']
        for line, passage in enumerate(self.passages):
            start = f'<span style="{muted}">{html.escape(passage.start)} </span>' * bool(
                passage.start
            )
            pieces = (self._link(c, piece, line, at) for at, piece in enumerate(passage.pieces))
            style = "margin:0 0 7px 0; font-size:large; line-height:118%"
            parts.append(f'<p style="{style}">{start}{"".join(pieces)}</p>')
        return "".join(parts)

    def _follow(self, link: QUrl) -> None:
        line, at = map(int, link.path().split("/"))
        self._chosen, place = (line, at), self.verticalScrollBar().value()
        self.rewrite()
        self.verticalScrollBar().setValue(place)
        self.selected.emit(self.passages[line], at)

    def _link(self, c: Colours, piece: Piece, line: int, at: int) -> str:
        look = f"color:{c.text}; background:{_shade(c, piece.bits)}"
        if (line, at) == self._chosen:
            look = f"color:{c.on_accent}; background:{c.accent}"
        look += f"; text-decoration:{'underline' if piece.unknown else 'none'}"
        name, gap = html.escape(piece.name), "&#8203;" * (piece.word == " ")
        if not isinstance(piece.word, Character):
            name, gap = f"&#8239;{name}&#8239;", f'<span style="background:{c.base}"> </span>'
        return f'<a href="{line}/{at}" style="{look}">{name}</a>{gap}'
