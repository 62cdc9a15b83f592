"""Building blocks. Each takes HTML, unless it says that it takes text."""

from collections.abc import Iterable, Sequence
from html import escape

RULE = "1px solid rgba(128,128,128,0.4)"
GREEN, ORANGE, BLUE, GREY = "#009e73", "#d55e00", "#2b8cc9", "#888888"


def div(content: str, style: str = "") -> str:
    return f'<div style="{style}">{content}</div>' if style else f"<div>{content}</div>"


def span(content: str, style: str) -> str:
    return f'<span style="{style}">{content}</span>'


def row(items: Iterable[str], gap: str = "0.4em", style: str = "") -> str:
    return div("".join(items), f"display:flex;flex-wrap:wrap;gap:{gap};{style}")


def line(text: object, style: str = "") -> str:
    """A line of text."""
    return div(escape(str(text)), f"margin:0.4em 0;{style}")


def aside(text: object) -> str:
    return line(text, "font-size:0.9em;opacity:0.85")


def callout(content: str, colour: str) -> str:
    return div(
        content,
        f"border-left:5px solid {colour};background-color:rgba(128,128,128,0.1);"
        "padding:0.3em 0.8em;margin:0.5em 0",
    )


def framed(content: str) -> str:
    """The outer box of a result."""
    return div(content, "font-size:15px;line-height:1.4;max-width:50em")


def table(rows: Sequence[Sequence[str]], left: int = 0) -> str:
    """The first row is the header. The first `left` columns are set left, the rest right."""

    def cells(tag: str, values: Sequence[str]) -> str:
        return "".join(
            f'<{tag} style="text-align:{"left" if index < left else "right"};padding:0.2em 0.6em">'
            f"{value}</{tag}>"
            for index, value in enumerate(values)
        )

    body = "".join(f"<tr>{cells('td', values)}</tr>" for values in rows[1:])
    return div(
        '<table style="font-size:0.95em;border-collapse:collapse;margin:0.4em 0;table-layout:auto">'
        f"<thead><tr>{cells('th', rows[0])}</tr></thead><tbody>{body}</tbody></table>",
        "overflow-x:auto",
    )
