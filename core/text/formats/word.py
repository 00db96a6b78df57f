"""The body of a DOCX file, tables and text boxes included, with tracked changes accepted."""

import io

from core.messages import msg
from core.text.files import Unreadable

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_REPEATS = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    f"{_WORD}moveFrom",
)
_SIGNS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def docx_text(data: bytes) -> str:
    import docx

    try:
        body = docx.Document(io.BytesIO(data)).element.body
    except Exception:  # python-docx passes on whatever zipfile and lxml raise
        raise Unreadable(msg("It is not a Word document, or it is damaged.")) from None
    for repeat in list(body.iter(*_REPEATS)):
        repeat.clear()
    parts = (
        _SIGNS.get(element.tag.removeprefix(_WORD)) or element.text or ""
        for element in body.iter(*(_WORD + name for name in ("t", *_SIGNS)))
    )
    return "".join(parts).strip()
