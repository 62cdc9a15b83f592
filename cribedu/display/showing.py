"""Turn any of the library's results into text or HTML."""

from cribedu.cards import Card, Cards
from cribedu.display import counts, faces
from cribedu.display.html import framed
from cribedu.explanation import Explanation


def to_text(result: object) -> str:
    if isinstance(result, Explanation):
        return counts.explanation_text(result)
    from cribedu.display import results  # Late: cards and counts need none of what it loads.

    return results.text(result)


def to_html(result: object) -> str:
    match result:
        case Card():
            return framed(faces.face(result))
        case Cards():
            return framed(faces.many(result))
        case Explanation():
            return framed(counts.explanation(result))
    from cribedu.display import results

    return framed(results.markup(result))
