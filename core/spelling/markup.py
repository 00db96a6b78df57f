"""Hiding what is not prose: Markdown, LaTeX, addresses and code. All text keeps its place."""

import re

OPAQUE = "\ufffc"
"""Fills what stands for something, such as a formula. No context reaches across it."""
CLEAR = "\u200b"
"""Fills mere formatting, which the words around it run on through."""

_ARGUMENT = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_OPTIONS = r"(?:\[[^\[\]\n]*\]){0,2}"
_NOT_PROSE = (
    "equation|align|alignat|gather|multline|eqnarray|displaymath|math|verbatim|lstlisting|minted|"
    "tikzpicture|thebibliography|comment|algorithmic"
)
_KEYED = (
    r"\w*cite\w*|bibitem|\w*ref|label|url|nolinkurl|path|texttt|lstinline|input|include\w*|usepackage|"
    r"documentclass|bibliography\w*|addbibresource|[hv]space|gls\w*|acr?\w{0,5}|color|pagestyle|si"
)
_ALL_KEYED = r"begin|end|(?:re)?new\w+|Declare\w+|set\w+|addto\w+|define\w+|\w+setup|SI"

_BLOCKS = re.compile(
    r"\A---\n\w[\w -]*:.*?\n(?:---|\.\.\.)$"
    r"|^ {0,8}(`{3,}+(?=[^`\n]*$)|~{3,}+).*?(?:\n {0,8}\1|\Z)"
    r"|\\documentclass.*?(?:\\begin\{document\}|\Z)"
    rf"|\\begin\{{({_NOT_PROSE})\*?\}}.*?(?:\\end\{{\2\*?\}}|\Z)"
    r"|\$\$.{0,3000}?\$\$|(?<!\\)\\\[.{0,3000}?\\\]|<!--.{0,20000}?-->"
    r"|<(code|pre|style|script|kbd)\b.{0,20000}?</\3>",
    re.DOTALL | re.MULTILINE,
)
_BLOCK_SIGNS = ("---\n", "```", "~~~", "\\", "$$", "<")
_INDENTED = re.compile(r"(?<=\n\n)(?:(?: {4}|\t)(?! *(?:[-*+]|\d+\.) ).*\n?)+")
_LIST_ITEM = re.compile(r" *(?:[-*+]|\d+[.)]) ")
_COMMENT = re.compile(r"(?<!\\)%.*")
_LATEX = re.compile(r"\\(?:documentclass\b|(?:begin|section|chapter|cite\w*|emph)\{)")

_INLINE = re.compile(
    r"(?P<opaque>(`+)[^`]{1,500}\2|\\verb(.).{0,200}?\3|\\\(.{0,500}?\\\)"
    r"|(?<!\\)\$(?=\S)[^$]{1,500}(?<=[^\s\\])\$(?!\d)"
    r"|(?<![\w\\{])[\w{]{0,30}\\(?:[\"'`^~=.]\{?\w\}?|[cvuHrk]\{\w\}|ss\b)[\w}]*"  # Schr\"odinger
    rf"|\\(?:{_ALL_KEYED})\*?(?:{_OPTIONS}{_ARGUMENT})+{_OPTIONS}"
    rf"|\\(?:{_KEYED})\*?{_OPTIONS}{_ARGUMENT}"
    r"|\\\w*rule(?:\(\w*\))?(?:\{[^{}]*\})*"
    rf"|~+|\\\\{_OPTIONS}"
    r"|\\[A-Za-z@]+\b\*?(?![{\[])|&#?\w+;|\[[@^][^\]]{0,200}\]|^ {0,3}\[[^\]]{1,99}\]:.*)"
    rf"|\\(?:href|textcolor){_ARGUMENT}|\\[A-Za-z@]+\*?{_OPTIONS}|[{{}}*]+|(?<!\w)_+|_+(?!\w)"
    r"|(?<=\])(?:\([^()\n]{0,500}\)|\[[^\[\]\n]{0,99}\])|</?[A-Za-z][\w-]*(?: [^<>]{0,500})?/?>",
    re.MULTILINE,
)
_INLINE_SIGNS = re.compile(r"[`\\$&\[{}~*_<]")
_MATHS = re.compile(r"(?<!\\)\$[^$]{1,500}\$")
# Addresses, paths, names in code, and words that are broken at the end of a line.
_CODE_SIGNS = re.compile(r"[/\\#@=_]|www\.|[A-Za-z]\(|[a-z][-\xad]\n")
_CHUNK_END = re.compile(r"(?:[-\xad]\n|[!-~’])*")


def without_blocks(text: str, suffix: str = "") -> str:
    """Hide what may span paragraphs. `suffix` is that of the text's file, if it has one."""
    if any(sign in text for sign in _BLOCK_SIGNS):
        is_latex = suffix == ".tex" or _LATEX.search(text)
        text = _COMMENT.sub(_hidden, text) if is_latex else text
        text = _BLOCKS.sub(_hidden, text)
        text = _MATHS.sub(_hidden, text) if is_latex else text
    return _INDENTED.sub(_hidden_code, text) if suffix in (".md", ".markdown") else text


def without_inline(text: str) -> str:
    if _INLINE_SIGNS.search(text):
        text = _INLINE.sub(lambda m: _hidden(m) if m["opaque"] else CLEAR * len(m[0]), text)
    parts, at = list[str](), 0
    while sign := _CODE_SIGNS.search(text, at):
        start = sign.start()
        while start > at and "!" <= text[start - 1] <= "~":
            start -= 1
        end = _CHUNK_END.match(text, sign.start()).end()  # type: ignore[union-attr]
        parts += text[at:start], OPAQUE * (end - start)
        at = end
    return "".join([*parts, text[at:]])


def _hidden_code(found: re.Match[str]) -> str:
    """Under a list item, an indented paragraph is more of that item."""
    above = (
        found.string[max(found.start() - 2000, 0) : found.start()].rstrip().rpartition("\n\n")[2]
    )
    return found[0] if _LIST_ITEM.match(above) else _hidden(found)


def _hidden(found: re.Match[str]) -> str:
    return "\n".join(OPAQUE * len(line) for line in found[0].split("\n"))
