"""A learner's game, with no browser: the panel, the coach, and what is kept in the log."""

import html
import json
import re
from dataclasses import replace
from random import Random

import pytest

import cribedu as cb
from cribedu import game
from cribedu.cards import Cards
from cribedu.game import analysis
from cribedu.game.playing import GameState
from cribedu.kit import drill as saved
from cribedu.kit.coach import advice, review
from cribedu.kit.coach.coached_game import CoachedGame, Stage
from cribedu.kit.coach.review import Cause, story
from cribedu.kit.drill import DrillState
from cribedu.kit.panels import Live, game_scene
from cribedu.kit.panels.drill import DrillPanel
from cribedu.kit.panels.tools import TableToolsPanel
from cribedu.kit.progress import format as form
from cribedu.kit.progress.entries import (
    CutForDeal,
    Lay,
    NextDeal,
    Options,
    Reply,
    SayGo,
    ThrowToCrib,
    TurnUp,
)
from cribedu.kit.questions.attempts import Style
from tests.support.learner import Learner
from tests.support.positions import position

CASUAL = game.player("casual")
WITH_NO_CARDS = {
    Stage.CUT: CutForDeal(),
    Stage.GO: SayGo(),
    Stage.SHOW: TurnUp(),
    Stage.DEAL: NextDeal(),
}


def moves(coached, me=CASUAL):
    """Every state of a game, without the cost of drawing it."""
    while coached.stage is not Stage.OVER:
        yield coached
        match coached.stage:
            case Stage.THROW:
                move = ThrowToCrib(me.discard(coached.view), coached.computers_cards())
            case Stage.LAY:
                move = Lay(me.lay(coached.view))
            case Stage.REPLY:
                move = Reply(*coached.computers_cards())
            case stage:
                move = WITH_NO_CARDS[stage]
        coached = coached.after(move)
    yield coached


def fresh(seed):
    return CoachedGame(GameState(seed), Options(count_for_me=True))


def test_a_coached_game_is_the_same_game_that_the_library_plays_and_go_is_said_by_the_rules():
    gos = 0
    for seed in range(100):
        *states, last = moves(fresh(seed))
        assert last.ledgers == game.play(CASUAL, CASUAL, seed=seed).ledgers
        assert (last.side == 0) == (last.cut[0].rank < last.cut[1].rank)
        for state in (state for state in states if state.stage is Stage.GO):
            laid, gos = state.deal.last_count, gos + 1
            count = sum(card.value for card in laid)
            assert count < 31 < count + min(card.value for card in state.view.cards)
            assert [card in state.view.laid[0] for card in laid[-2:]] == [True, False]
            assert "go" not in state.ledgers[-1].entries[-1].reason  # Not until it is said.
    assert gos > 200


def test_a_whole_game_shows_no_card_before_it_is_turned_up():
    learner = Learner("expert", seed=2)
    while (coached := learner.coached).stage is not Stage.OVER:
        state = coached.state
        known = {*state.dealt(coached.side), *(coached.cut or () if not state.ledgers else ())}
        if state.deal:
            known |= {state.deal.starter, *(c for e in state.deal.entries for c in e.cards)}
            known |= (
                {*state.deal.crib} if coached.counting and state.deal.phase == "crib" else {*()}
            )
        learner.send("hint")
        assert set(re.findall("(?:10|[2-9AJQK])[♣♦♥♠]", learner.text)) <= set(map(str, known))
        assert {card for card in cb.DECK if card.name in learner.live.markup} <= known
        learner.step()
    assert re.search(r"wins?, by 121 to \d+.*Your chance of winning.*Luck", learner.text)


def with_other_hidden_cards(state, seat, rng):
    """The same game to the player in that seat, with every card that they cannot see changed."""
    deal, view = state.deal, state.view(seat)
    seen = {*state.dealt(seat), *view.laid[1], deal.starter}
    *held, a, b = rng.sample([c for c in cb.DECK if c not in seen], 6 - len(view.laid[1]))
    hands, thrown = list(deal.hands), list(state.thrown)
    hands[view.seat.other.place], thrown[seat.other] = Cards([*view.laid[1], *held]), Cards([a, b])
    other = replace(deal, hands=tuple(hands), crib=Cards([*view.thrown, a, b]))
    return replace(state, seed=rng.getrandbits(32), thrown=tuple(thrown), deal=other)


def test_hidden_cards_change_no_move_and_no_advice():
    rng, tried = Random(1), 0
    for seed in range(2000):
        *_, coached = (
            s for s, _ in zip(moves(fresh(seed)), range(rng.randint(4, 9)), strict=False)
        )
        if coached.stage is not Stage.LAY:
            continue
        other = replace(coached, state=with_other_hidden_cards(coached.state, coached.side, rng))
        # With other cards, the opponent might have had to lay where they said go.
        if other.stage is not Stage.LAY or other.deal.pile != coached.deal.pile:
            continue
        assert other.view == coached.view
        assert CASUAL.lay(other.view) == CASUAL.lay(coached.view)
        if (tried := tried + 1) % 25 == 0:
            first = opinions(coached)
            analysis.ranked_cards.cache_clear()
            assert opinions(other) == first
    assert tried > 500


def opinions(coached):
    view = coached.view
    laid = [game.player(level, seed=1).lay(view) for level in ("random", "casual", "expert")]
    return (
        laid,
        game.analyse(view),
        review.hint(coached),
        [advice.review_card(view, card) for card in view.legal],
    )


@pytest.mark.parametrize(
    ("view", "card", "words"),
    [
        # 16 ten-cards less a king and a queen that were seen, and three more fives.
        (position("5C 3D 8H QD", dealer=False), "5C", "any 5, 10, J, Q or K pegs 2 .* 17 cards"),
        (position("8C 7C 6H QD", "", "7D"), "QD", "pegs at once: (fifteen|a pair) for 2"),
        (position("7C AD 2H QD", "", "7D", scores=(119, 118)), "QD", "missed a win. The 7♣ wins"),
        (position("5C AD 2H QD", "", "KD", scores=(20, 110)), "QD", "passed up fifteen for 2"),
    ],
)
def test_the_coach_on_the_play(view, card, words):
    assert re.search(words, advice.review_card(view, cb.Card.parse(card)).words)


def test_nothing_is_promised_after_the_game_would_be_over():
    early = position("9C 9S 8H QD", dealer=False, thrown="2C 3D")
    assert "answers with any 9, your 9" in advice.card_reason(early, cb.Card.parse("QD"))
    late = replace(early, scores=(100, 119))
    said = [advice.card_hint(late), *(advice.card_reason(late, card) for card in late.legal)]
    assert "any 9, your 9" not in " ".join(said)


def test_points_that_are_passed_up_are_named_with_the_reason():
    view = position("9C AD 2H KD", "", "9D", scores=(100, 115), thrown="3C 4D")
    assert re.search(
        "passes up a pair for 2 with 9♣. After 9♣, any 9 takes", advice.card_hint(view)
    )


def test_early_the_coach_speaks_in_points_and_passes_trifles():
    view = game.View.dealt("2C 3D 5H 6S JC QD", dealer=True)
    for choice in game.analyse(view):
        remark = advice.review_throw(view, choice.cards)
        assert ("points" in remark.words) if remark.points >= 0.5 else not remark.words
    assert advice.throw_hint(view).startswith("Throw 2♣ and 3♦. What you keep averages")


def test_near_the_end_the_coach_speaks_in_chances_and_its_reason_fits():
    view = game.View.dealt("5C 5D JH QS 2C 9D", dealer=False, scores=(111, 112))
    assert "Throw 2♣ and 9♦" in advice.throw_hint(view)  # That keeps 10 for certain.
    words = advice.review_throw(view, cb.parse_cards("5C 9D")).words
    assert re.search("cut your chance.* at least 10 with 46 of the 46 starters", words)
    level = game.View.dealt("AC 5D 8H TS JC QD", dealer=True, scores=(120, 120))
    assert re.search("Keeping .*, you can peg out", advice.throw_hint(level))


class Obedient:
    def discard(self, view):
        return cb.parse_cards(re.match(r"Throw (.*?)\.", advice.throw_hint(view))[1])

    def lay(self, view):
        return cb.Card.parse(re.match(r"Lay (.*?)\.", advice.card_hint(view))[1])


def test_following_every_hint_costs_nothing():
    *_, last = moves(fresh(4), Obedient())
    assert review.game_review(last)[:4] == (0, 0, 0, 0)
    assert {step.change for step in story(last) if step.cause is not Cause.LUCK} == {0}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_luck_and_choices_add_up_to_the_result(seed):
    learner = Learner(seed=seed, muggins=True)
    learner.send("target", "61")
    learner.until(Stage.COUNT, lambda: learner.true_count >= 2).send("total", total="0")
    coached = learner.until(Stage.OVER).coached
    steps, won = story(coached), int(coached.scores[0] >= 61)
    first = game.win_chance(0, 0, target=61)
    assert steps[0].before == pytest.approx(1 - first if coached.side else first)
    assert steps[0].before + sum(step.change for step in steps) == pytest.approx(won)
    assert all(step.change <= 0 for step in steps if step.cause is not Cause.LUCK)
    assert sum(step.change < 0 for step in steps if step.cause is Cause.COUNTING) == 1
    table = re.search("At the start(.*)Luck is", learner.text)[1].replace("−", "-")
    *parts, result = map(int, re.findall(r"([-+]?\d+)%", table))
    assert sum(parts) == result == 100 * won


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_the_computers_miscounts_are_not_in_the_learners_row(seed):
    learner = Learner(seed=seed, muggins=True)
    learner.send("miscounts")
    while learner.coached.stage is not Stage.OVER:
        learner.send("agree") if learner.coached.stage is Stage.CHECK else learner.step()
    assert any(check.error for check in learner.coached.checks)
    assert re.search(r"Your counting +0 +0% +The computer's counting", learner.text)
    changes = {step.change for step in story(learner.coached) if step.cause is Cause.COUNTING}
    assert changes == {0}


def test_each_remark_opens_its_position_in_the_analyser():
    learner = Learner(seed=3)
    learner.until(Stage.DEAL, lambda: review.deal_review(learner.coached))
    links = re.findall('href="tools.html#(.*?)"', html.unescape(learner.live.markup))
    views = [decision.view for decision, _ in review.deal_review(learner.coached)]
    assert [TableToolsPanel.start(f"#{link}").tools[-1].view for link in links] == views
    before = learner.text
    learner.send("open", links[0])  # As in a notebook.
    assert learner.live.panel.analyser.view == views[0]
    learner.send("close")
    assert learner.text == before


@pytest.mark.parametrize("muggins", [False, True])
def test_too_many_points_are_refused_and_too_few_are_lost(muggins):
    learner = Learner(seed=3, muggins=muggins)
    learner.until(Stage.COUNT, lambda: learner.coached.counting.count.fifteens >= 4)
    (mine, theirs), right = learner.coached.scores, learner.true_count
    for wrong, words in (("", "Type your answer"), (str(right + 2), "one fifteen too many")):
        learner.send("total", total=wrong)
        assert words in learner.text
        assert learner.coached.scores == (mine, theirs)
    learner.send("total", total=str(right - 2))
    assert "Perhaps you missed one fifteen" in learner.text
    assert learner.coached.scores == (mine + right - 2, theirs + 2 * muggins)
    assert review.game_review(learner.coached)[2:4] == (2, 2 * muggins)


def test_counting_by_tapping_pegs_what_was_found_and_survives_a_restart(file_log):
    learner = Learner(seed=3)
    learner.until(Stage.COUNT, lambda: learner.coached.counting.count.fifteens >= 4)
    before = learner.coached.scores[0]
    for card in learner.coached.counting.count.combinations[0].cards:
        learner.send("tap", card.code)
    learner.send("claim", "fifteen")
    again = Learner(seed=3)
    again.send("tap", again.coached.counting.count.starter.code)
    again.send("complete")
    assert "Say what those cards make first" in again.text
    again.send("tap", again.coached.counting.count.starter.code)
    again.send("complete")
    assert "You missed a fifteen" in again.text
    assert again.coached.scores[0] == before + 2
    drill = Live(DrillPanel.start("nobs"))
    assert "To test again in Fifteens: you may have missed one fifteen" in drill.markup
    assert DrillPanel.start("fifteens").state.retest


@pytest.mark.parametrize("mistake", cb.Mistake)
def test_the_drills_can_retest_any_miscount(file_log, mistake):
    stored = {"id": "a", "at": "", "kind": "miscount", "hand": "", "starter": "", "mode": ""}
    line = json.dumps(stored | {"mistakes": [mistake.value, "new", {}]})
    file_log.path.write_text(form.header() + line)
    mastery = saved.mastery()
    assert DrillState.next_question(mistake.remedy.topic, Style.TAP, mastery, seed=0).retest


def test_moves_out_of_turn_are_refused_or_ignored():
    learner = Learner(seed=3).until(Stage.THROW)
    learner.send("throw")
    assert "Tap two cards to throw first" in learner.text
    for card in learner.coached.view.cards[:3]:
        learner.send("pick", card.code)
    assert "You throw only two" in learner.text
    learner = Learner(seed=3)
    learner.until(Stage.LAY, lambda: learner.coached.view.legal != learner.coached.view.cards)
    before, view = learner.coached, learner.coached.view
    learner.send("go")
    assert "only when no card fits" in learner.text
    learner.send("lay", max(view.cards).code)
    assert "may not pass 31" in learner.text
    for stale in ("next", "throw", "complete", "new"):
        learner.send(stale)
    assert learner.coached == before
    press = game_scene.step_id(learner.until(Stage.REPLY).coached)
    learner.send("next", press)
    before = learner.coached
    learner.send("next", press)
    assert learner.coached == before


def test_the_counting_can_be_handed_over_and_a_new_game_asks_first(file_log):
    learner = Learner("random", seed=3).until(Stage.COUNT)
    after = learner.coached.scores[0] + learner.true_count
    learner.send("count_for_me")
    learner.step()
    assert learner.coached.scores[0] == after
    learner.send("quit")
    learner.send("new")
    again = Learner("random", seed=3).coached
    assert (again.stage, again.state.seed) == (Stage.CUT, 4)
    assert again.options.count_for_me


def test_a_game_resumes_at_every_step_and_under_its_own_name(file_log):
    learner = Learner()
    assert not file_log.path.exists()
    for _ in range(40):
        learner.step()
        assert Learner().coached == learner.coached
    assert Learner(seed=1).coached.stage is Stage.CUT


def test_the_back_peg_leaps_over_the_front_one():
    learner, holes = Learner(seed=3), [0]
    while len(holes) < 5:
        learner.step()
        holes += [learner.coached.scores[0]] * (learner.coached.scores[0] != holes[-1])
    lane = re.findall(
        r'white-space:nowrap">(<span (?:title|style="display:inline-block;box).*?)</div>',
        learner.live.markup,
    )
    spans = re.findall("<span.*?</span>", "".join(lane[::2]))
    assert [hole for hole, span in enumerate(spans) if "•" not in span] == holes[-2:]


SAVED = [
    ("start", {"seed": "3", "level": "casual", "style": "tap", "muggins": "off", "counter": "you"}),
    ("cut", {}),
    ("throw", {"yours": "4S 7D", "theirs": "7S 9S"}),
    ("lay", {"card": "TC"}),
    ("reply", {"card": "5H"}),
]


@pytest.mark.parametrize(
    ("spoilt", "scores"),
    [(None, (0, 2)), ({"card": "AS"}, (0, 0)), ({}, (0, 0)), ({"card": "??"}, (0, 0))],
)
def test_a_stored_game_opens_as_far_as_it_can(file_log, spoilt, scores):
    """The deals come from the seed, so this also pins the shuffle."""
    made = SAVED if spoilt is None else [*SAVED[:-1], ("reply", spoilt)]
    common = {"at": "2026-03-02T09:10:00.000+00:00", "kind": "game", "name": "casual/off/None"}
    lines = [{"cribedu": "progress", "version": 1}] + [
        common | {"id": str(n), "after": str(n - 1) * bool(n), "move": move, "answer": answer}
        for n, (move, answer) in enumerate(made)
    ]
    file_log.path.write_text("\n".join(map(json.dumps, lines)))
    learner = Learner()
    assert learner.coached.scores == scores
    assert ("could not be read" in learner.text) == (spoilt is not None)
    assert learner.until(Stage.DEAL).coached.scores > (0, 0)


@pytest.mark.parametrize(
    ("six", "dealer", "scores", "unsaid"),
    [
        ("5C 5D TH JS QC KD", False, (120, 120), "better hand|crib"),
        ("AC 2D 5H 5S JC KD", True, (119, 117), "crib|hand"),
    ],
)
def test_points_that_will_not_be_counted_in_time_are_no_reason(six, dealer, scores, unsaid):
    view = game.View.dealt(six, dealer=dealer, scores=scores)
    for choice in game.analyse(view)[1:]:
        assert not re.search(unsaid, advice.throw_reason(view, choice.cards))


def test_each_card_that_wins_at_once_is_said_to():
    view = position("5C 6D 9C KD", "", "6H", scores=(119, 118))
    for card in cb.parse_cards("6D 9C"):
        assert advice.card_reason(view, card).startswith(f"The {card} wins the game: ")
