"""Choose the HTML for each kind of result."""

from cribedu._deal import Ledger
from cribedu.cards import Card, Cards
from cribedu.display import _cards, _counts
from cribedu.display._cards import card_table
from cribedu.display._html import aside, div, framed, line
from cribedu.explanation import Explanation
from cribedu.odds import Discard, Distribution
from cribedu.odds._discards import ASSUMPTIONS, Discards
from cribedu.odds._patterns import PatternRow, Patterns
from cribedu.pegging import Play, Plays
from cribedu.practice import Feedback, ScorerReport


def to_html(result: object) -> str:
    return framed(content(result))


def content(result: object) -> str:
    match result:
        case Card():
            return _cards.face(result)
        case Cards():
            return _cards.many(result)
        case Explanation():
            return _counts.explanation(result)
        case Feedback():
            return _counts.feedback(result)
        case ScorerReport():
            example = result.counterexample
            shown = _counts.explanation(example._count) if example else ""
            return _counts.verdict(result.passed, result._message) + shown
        case Distribution():
            return line(result._heading, "font-weight:bold") + card_table(result._table)
        case Patterns():
            return card_table([PatternRow._fields, *result[:5]]) + aside(
                f"The first 5 of {len(result):,} rows. Give them all to pandas.DataFrame."
            )
        case Discard():
            return content(Discards([result]))
        case Discards():
            return line(result._heading) + card_table(result._table, 2) + aside(ASSUMPTIONS)
        case Play():
            return content(Plays([result]))
        case Plays():
            return card_table(result._table, 2)
        case Ledger():
            return div(f"Starter: {_cards.chip(result.starter)}") + card_table(result._table, 4)
    raise TypeError(f"No HTML for {type(result).__name__}")
