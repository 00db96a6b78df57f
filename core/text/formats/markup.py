"""HTML and Markdown as prose: a blank line between blocks, and no markup."""

import re

_UNSEEN = ["head", "script", "style", "template", "noscript", "svg", "rt", "rp"]
_BLOCKS = """address, article, aside, blockquote, caption, dd, details, div, dt, figcaption, footer,
    form, h1, h2, h3, h4, h5, h6, header, hr, li, main, nav, ol, option, p, pre, section, summary,
    table, td, th, ul"""
_LINE, _PARAGRAPH = "\u2028", "\u2029"  # stand in for breaks while white space is collapsed
_FRONT_MATTER = re.compile(r"\A---\r?\n\w[\w -]*:.*?\n(?:---|\.\.\.)\r?\n", re.DOTALL)
_BREAK_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\r?\n[ \t]*(?=[\u3000-\u9fff])")


def html_text(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(markup)
    tree.strip_tags(_UNSEEN)
    for node in tree.css("br"):
        node.insert_before(_LINE)
    for node in reversed(tree.css("pre")):
        node.replace_with(_PARAGRAPH + node.text().replace("\n", _LINE) + _PARAGRAPH)
    for node in tree.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    text = tree.body.text() if tree.body else ""
    text = re.sub(r"[ \t\r\n\f]+", " ", _BREAK_IN_CHINESE.sub("", text))
    blocks = filter(None, map(str.strip, text.split(_PARAGRAPH)))
    return "\n\n".join("\n".join(map(str.strip, block.split(_LINE))) for block in blocks)


def markdown_text(markup: str) -> str:
    """Without its front matter and fenced code, which are not prose."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = [one for one in parser.parse(_FRONT_MATTER.sub("", markup)) if one.type != "fence"]
    return html_text(parser.renderer.render(tokens, parser.options, {}))
