"""The Why? pane: the one widget that shows any explanation."""

import html
from collections.abc import Callable

from app.i18n import shown, tr
from app.window.jobs import JobRunner, Lane, Task
from app.window.theme import colours
from app.window.widgets.prose import Prose
from core.explanation import Cell, Explanation, Step, Table, number
from core.messages import Message


class WhyPane(Prose):
    def __init__(self, runner: JobRunner) -> None:
        self.explanation: Explanation | None = None
        super().__init__(tr("Why?"))
        self._task = Task(runner, Lane.QUERY, self)
        self._task.failed.connect(self._show_failure)

    def request(self, make: Callable[[], Explanation] | None) -> None:
        if make:
            self._task.start(lambda _: make(), self._show)
        else:
            self._task.cancel()
            self._show(None)

    def markup(self) -> str:
        if (explanation := self.explanation) is None:
            return _muted(tr("Select any number, word or suggestion to see how it comes about."))
        parts = [
            f'<p style="margin:0; font-size:large; font-weight:600">{_text(explanation.title)}</p>',
            f'<p style="margin:2px 0 0 0; font-size:xx-large; color:{colours().accent}">'
            f"{number(explanation.result, 4)}</p>",
            *map(_step, explanation.steps),
            *map(_table, explanation.tables),
            *map(_muted, explanation.notes),
        ]
        return "".join(parts)

    def _show(self, explanation: Explanation | None) -> None:
        self.explanation = explanation
        self.rewrite()

    def _show_failure(self, message: Message) -> None:
        self.explanation = None
        self.setPlainText(shown(message))


def _text(text: Message | str) -> str:
    return html.escape(shown(text))


def _muted(text: Message | str) -> str:
    return f'<p style="margin:12px 0 3px 0; color:{colours().muted}">{_text(text)}</p>'


def _step(step: Step) -> str:
    value = f"<b>{number(step.value)}</b>"
    parts = [_text(part) for part in (step.formula, step.working) if part]
    line = ("<br>= " if len(parts) == 2 else " = ").join([*parts, value])
    return (
        f'{_muted(step.label)}<table width="100%" cellpadding="6" cellspacing="0" '
        f'bgcolor="{colours().window}"><tr><td>{line}</td></tr></table>'
    )


def _table(table: Table) -> str:
    def cell(value: Cell, tag: str, row: int, column: int) -> str:
        text = _text(value) if isinstance(value, Message | str) else number(value, 2)
        look = f' bgcolor="{colours().selected}"' * ((row, column) in table.marked)
        return f'<{tag} align="{"right" if column else "left"}"{look}>{text}</{tag}>'

    rows = [[cell(header, "th", -1, c) for c, header in enumerate(table.headers)]]
    rows += [
        [cell(value, "td", r, c) for c, value in enumerate(row)] for r, row in enumerate(table.rows)
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    opening = '<table width="100%" cellpadding="1" cellspacing="0" style="font-size:small">'
    return f"{_muted(table.caption)}{opening}{body}</table>"
