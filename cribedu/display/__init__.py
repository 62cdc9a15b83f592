"""Every table and all HTML, shared by notebooks, widgets and worksheets.

Jupyter strips style sheets, SVG and CSS variables from an untrusted notebook. So everything here
is real text with inline styles, in colours that read on both light and dark pages.
"""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from cribedu.cards import Card, Cards
from cribedu.deal import Ledger
from cribedu.display import counts, faces, tables
from cribedu.display.html import NOTHING as NOTHING
from cribedu.display.html import Content as Content
from cribedu.display.html import div, framed, verdict
from cribedu.display.html import headline as headline
from cribedu.display.html import joined as joined
from cribedu.explanation import Explanation
from cribedu.odds import Discard, Distribution
from cribedu.odds.discarding import Discards
from cribedu.odds.pattern_rows import PatternRow, Patterns
from cribedu.pegging import Play, Plays
from cribedu.practice import Feedback, ScorerReport

_TABLES: dict[type, Callable[[Any], tables.Table]] = {
    Distribution: tables.distribution_table,
    Discards: tables.discards_table,
    Plays: tables.plays_table,
    Ledger: tables.ledger_table,
}


def to_text(result: object) -> str:
    if isinstance(result, Explanation):
        return counts.explanation_text(result)
    starter = f"Starter: {result.starter}\n" if isinstance(result, Ledger) else ""
    table = _TABLES.get(type(result))
    return starter + table(result).text() if table else repr(result)


def to_html(result: object) -> str:
    return framed(_content(result))


def _content(result: object) -> Markup:
    match result:
        case Card() | Cards():
            return faces.face(result) if isinstance(result, Card) else faces.many(result)
        case Explanation():
            return counts.explanation(result)
        case Feedback():
            return counts.feedback(result)
        case ScorerReport(counterexample=example):
            shown = counts.explanation(example.count) if example else ""
            return verdict(result.passed, result.message) + shown
        case Patterns():
            note = f"The first 5 of {len(result):,} rows. Give them all to pandas.DataFrame."
            return tables.Table(
                [PatternRow._fields, *result[:5]], note=note if result[5:] else ""
            ).html()
        case Discard() | Play():
            return _content(Discards([result]) if isinstance(result, Discard) else Plays([result]))
    starter = div(["Starter: ", faces.chip(result.starter)]) if isinstance(result, Ledger) else ""
    bold = "font-weight:bold" if isinstance(result, Distribution) else ""
    return starter + _TABLES[type(result)](result).html(bold)
