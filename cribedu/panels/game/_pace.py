"""When the game moves on by itself, and how long it leaves for reading what is on the screen."""

from cribedu.coach.coached_game import CoachedGame, Stage

# In seconds.
_GLANCE = 1.2
_SENTENCE = 2.5
_EACH_COMBINATION = 0.8


def pause(game: CoachedGame) -> float | None:
    """None if it waits for the learner, as it always does after a mistake has been explained."""
    if game.options.stepping or game.stage not in (Stage.REPLY, Stage.SHOW):
        return None
    if not game.deal.entries:
        return _SENTENCE
    latest = game.deal.turns_taken[-1]
    if count := latest.explanation:
        checked = game.checks[-1] if game.checks and game.checks[-1].count == count else None
        if latest.points != count.total or (checked and checked.error):
            return None
        seen = checked or (latest.player is game.seat and not game.options.count_for_me)
        return _SENTENCE if seen else _SENTENCE + _EACH_COMBINATION * len(count.combinations)
    if latest.play and latest.points != latest.play.points:
        return None
    return _SENTENCE if latest.points or game.deal.passes(latest.player.other) else _GLANCE
