"""Text for users, kept as template and values so that the app can translate it.

Call `msg` and `plural` with literal templates: that is how the strings are found.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from gettext import NullTranslations


@dataclass(frozen=True)
class Message:
    """A `str.format` template and its values, which may be messages themselves."""

    template: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)
    plural_template: str | None = None

    def render(self, catalogue: NullTranslations) -> str:
        if self.plural_template is None:
            template = catalogue.gettext(self.template)
        else:
            count = self.values["count"]
            assert isinstance(count, int)
            template = catalogue.ngettext(self.template, self.plural_template, count)
        return template.format_map(
            {
                name: value.render(catalogue) if isinstance(value, Message) else value
                for name, value in self.values.items()
            }
        )

    def __str__(self) -> str:
        return self.render(NullTranslations())


def msg(template: str, /, **values: object) -> Message:
    return Message(template, values)


def plural(one: str, many: str, /, count: int, **values: object) -> Message:
    return Message(one, {"count": int(count), **values}, many)


class UserError(Exception):
    """A failure that the user can mend. Its message names the cause and the remedy."""

    def __init__(self, message: Message) -> None:
        super().__init__(str(message))
        self.message = message


def describe(error: BaseException) -> Message:
    """The cause of any failure, in one line."""
    if isinstance(error, UserError):
        return error.message
    if isinstance(error, MemoryError):
        return msg("There is not enough memory. Use less text or a smaller model.")
    if isinstance(error, OSError) and error.strerror:
        if error.filename:
            return msg("{path}: {reason}", path=error.filename, reason=error.strerror)
        return msg("The system reports: {reason}", reason=error.strerror)
    detail = " ".join(str(error).split())
    return msg("Unexpected error ({kind}): {detail}", kind=type(error).__name__, detail=detail)
