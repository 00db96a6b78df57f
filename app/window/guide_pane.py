"""The pane that tells how a tab works, and offers its examples."""

import html

from PySide6.QtCore import Signal

from app.i18n import shown, tr
from app.window.guides import Guide
from app.window.theme import colours
from app.window.widgets.prose import Prose


class GuidePane(Prose):
    example_wanted = Signal(int)

    def __init__(self) -> None:
        self._guide: Guide | None = None
        super().__init__(tr("How this works"))
        self.anchorClicked.connect(lambda link: self.example_wanted.emit(int(link.path())))

    def show_guide(self, guide: Guide) -> None:
        self._guide = guide
        self.rewrite()

    def markup(self) -> str:
        if not (guide := self._guide):
            return ""
        c = colours()
        notes = (_paragraph(text, "0 0 9px") for text in shown(guide.note).split("\n\n"))
        links = (
            f'<tr><td bgcolor="{c.selected}"><a href="{at}" style="color:{c.text}; '
            f'text-decoration:none">▸ {html.escape(shown(lesson.title))}</a></td></tr>'
            for at, (lesson, _) in enumerate(guide.examples)
        )
        remark = tr(
            "The examples use tiny texts that are made up for teaching. Select any number, word "
            "or suggestion to see how it comes about."
        )
        return "".join(
            [
                *notes,
                _paragraph(tr("Try an example"), "5px 0 2px", "font-weight:600"),
                f'<table width="100%" cellpadding="6" cellspacing="3">{"".join(links)}</table>',
                _paragraph(remark, "9px 0 0", f"color:{c.muted}"),
            ]
        )


def _paragraph(text: str, margin: str, style: str = "") -> str:
    return f'<p style="margin:{margin} 0; {style}">{html.escape(text)}</p>'
