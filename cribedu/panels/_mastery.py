"""What a learner has mastered, as the drill and the contents show it."""

from markupsafe import Markup

from cribedu.display.html import NOTHING, aside, joined
from cribedu.display.tables import Table
from cribedu.display.words import listed
from cribedu.drill.mastery import STREAK_TO_MASTER, Mastery, Watched
from cribedu.questions.topics import Topic


def table(mastery: Mastery) -> Markup:
    mastered, rows = mastery.mastered, []
    for topic in Topic:
        if (tally := mastery.tally(topic)).finished:
            state = "✓ mastered" if topic in mastered else "not yet"
            rows.append((topic.label, state, f"{tally.clean:,} of {tally.finished:,}"))
    return Table([("Topic", "Mastered?", "Right first time"), *rows], 2).html() if rows else NOTHING


def still_to_do(mastery: Mastery, topic: Topic) -> Markup:
    notes = [_to_test_again(watched, topic) for watched in mastery.watched]
    uncovered = [other.label for other in mastery.uncovered(topic)]
    if uncovered and topic not in mastery.mastered:
        notes.append(
            f"To master Mixed, you still need a hand right first time in {listed(uncovered)}."
        )
    elif not mastery.tallies:
        notes.append(
            f"Get {STREAK_TO_MASTER} right in a row with no slip or hint to master a topic."
        )
    return joined(map(aside, dict.fromkeys(notes)))


def _to_test_again(watched: Watched, topic: Topic) -> str:
    where = "" if watched.topic is topic else f" in {watched.topic.label}"
    return f"To test again{where}: you may have {watched.mistake.wording}."
