from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribedu as cb
from cribedu.kit.drill import DrillState, Mastery
from cribedu.kit.panels.answers import still_to_do
from cribedu.kit.panels.drill import DrillPanel
from cribedu.kit.questions.attempts import (
    Claim,
    Complete,
    Counting,
    GiveAnswer,
    GiveSubtotals,
    Reveal,
    Style,
    TakeHint,
)
from cribedu.kit.questions.dealing import slot
from cribedu.kit.questions.hands import HandQuestion
from cribedu.kit.questions.mistakes import IN_MIXED, Topic
from tests.support import oracle
from tests.support.miscounts import mistaken_totals, run_lengths


def drill_on(*show, crib=False, style=Style.TAP):
    attempt = Counting(HandQuestion(cb.explain(*show, crib=crib)), style)
    return DrillState(Topic.MIXED, Mastery(), attempt, Topic.RUNS, retest=False)


def fresh(topic, seed):
    return DrillState.next_question(Topic(topic), Style.TOTAL, Mastery(), seed)


def move_on(state, seed=1):
    return DrillPanel(state, seed, "").move_on().state


def clean_of_finished(state):
    tally = state.mastery.tally(state.topic)
    return tally.clean, tally.finished


def claim(state, kind, cards):
    return state.after(Claim(cb.Kind(kind), cb.parse_cards(cards)))


def solve(state):
    count = state.attempt.count
    return state.after(GiveAnswer(str(oracle.total(count.hand, count.starter, count.crib))))


@pytest.mark.parametrize("topic", IN_MIXED)
@given(st.integers(0, 10**6), st.integers(0, 50))
def test_every_hand_exercises_its_topic_and_no_later_rule(topic, seed, number):
    count = slot(topic, seed, number).deal(Random(seed)).count
    cards = [*count.hand, count.starter]
    points = oracle.parts(count.hand, count.starter, count.crib)
    lengths = run_lengths([card.rank for card in cards])
    runs = lengths.count(max(lengths, default=0))
    suits = [card.suit for card in cards]
    exercised, later = {
        "fifteens": (points["fifteens"], oracle.PARTS[1:]),
        "pairs": (points["pairs"], oracle.PARTS[2:]),
        "runs": (runs == 1, oracle.PARTS[3:]),
        "multiple-runs": (runs > 1, oracle.PARTS[3:]),
        "flushes": (max(map(suits.count, suits)) >= 4, ["nobs"]),
        "nobs": (any(card.rank == 11 for card in cards), []),
        "crib": (len(set(suits[:4])) == 1, []),
    }[topic]
    assert exercised
    assert not any(points[part] for part in later)
    assert count.crib == (topic == "crib")


def test_mixed_goes_through_every_topic():
    assert {slot(Topic.MIXED, 3, number).topic for number in range(7)} == set(IN_MIXED)


@pytest.mark.parametrize(
    ("show", "kind", "cards", "reason"),
    [
        ("7C 8D 9H TS | 2C", "fifteen", "7C 9H", "add up to 16"),
        ("7C 8D 9H KS | 2C", "fifteen", "KS 2C", "picture card is worth 10"),
        ("7C 8D 9H TS | 2C", "run", "7C 8D 9H", "part of a longer run"),
        ("7C 8D 9H TS | 2C", "run", "7C 8D TS", "gap"),
        ("7C 8D 9H 9S | 2C", "run", "7C 8D 9H 9S", "one card of each rank"),
        ("QC KD AH 9S | 2C", "run", "QC KD AH", "ace is always low"),
        ("7C KD AH 9S | 2C", "run", "7C KD AH", "gap"),
        ("QC KD AH 9S | 2C", "pair", "QC KD", "same rank"),
        ("9C 9D 9H AS | 2C", "pair", "9C 9D 9H", "two cards, not 3"),
        ("2H 4H 6H 8C | KH", "flush", "2H 4H 6H KH", "all four"),
        ("2H 4H 6H 8H | KH", "flush", "2H 4H 6H 8H", "the flush is all five"),
        ("2H 4H 6H 8H | KH", "flush", "2H 4H 6H", "too few cards for a flush: all four"),
        ("2H 4H 6H 8H | KC", "flush", "2H 4H", "too few cards for a flush: all four"),
        ("2H 4H 6H JC | KH", "nobs", "JC", "starter's suit"),
        ("2H 4H 6H KC | JH", "nobs", "JH", "is the starter, so it is not nobs"),
    ],
)
def test_a_wrong_claim_gets_its_own_reason(show, kind, cards, reason):
    state = claim(drill_on(show), kind, cards)
    assert reason in state.attempt.feedback.message
    assert state.attempt.claimed == ()
    assert not state.attempt.clean


def test_tapping_through_a_hand():
    state = claim(drill_on("7C 8D JH 2S | 4H"), "fifteen", "8D 7C")
    assert "counted that set" in claim(state, "fifteen", "7C 8D").attempt.feedback.message
    early = state.after(Complete())
    assert not early.attempt.done
    assert early.mastery.to_retest("mixed")[-1] == "missed-nobs"
    state = claim(state, "nobs", "JH 4H").after(Complete())
    assert state.attempt.done
    assert clean_of_finished(state) == (1, 1)


def test_hints_come_in_steps():
    first = drill_on("6C 9D 9H KS | 2C").after(TakeHint())
    assert first.attempt.hint == "Look at the fifteens."
    assert first.after(TakeHint()).attempt.hint.endswith("2 fifteens left to find.")
    assert "6♣ 9♦" in first.after(TakeHint()).after(TakeHint()).attempt.hint
    assert clean_of_finished(solve(first)) == (0, 1)


def test_subtotals_narrow_the_diagnosis():
    state = drill_on("TC KD 2H 6S | 8C", style=Style.SUBTOTALS)
    zeros = dict.fromkeys(oracle.PARTS, "0")
    assert state.after(GiveSubtotals(zeros | {"pairs": "2"})).attempt.feedback.mistakes == (
        "ten-cards-paired",
    )
    assert state.after(GiveSubtotals(zeros)).attempt.done
    with pytest.raises(cb.CribbageError, match="box for runs"):
        state.after(GiveSubtotals(zeros | {"runs": ""}))


@pytest.mark.parametrize(
    ("show", "wrong", "mistake"),
    [("QC KD AH 7S | 9C", "3", "ace-high-run"), ("2H 4H 6H 8C | KH", "4", "flush-with-starter")],
)
def test_a_mistake_is_retested_until_it_is_cleared(show, wrong, mistake):
    state = solve(drill_on(show).after(GiveAnswer(wrong)))
    for _ in range(2):
        state = move_on(state)
        count = state.attempt.count
        assert state.retest
        assert mistaken_totals(count.hand, count.starter, count.crib)[mistake] != count.total
        state = solve(state)
        assert not state.mastery.mastered
    assert not move_on(state).retest


@pytest.mark.parametrize(("topic", "hands"), [("runs", 3), ("mixed", 7)])
def test_mixed_is_mastered_only_when_clean_hands_cover_all_seven_topics(topic, hands):
    state, mastered = fresh(topic, 5), []
    for _ in range(hands):
        state = move_on(solve(state), 5)
        mastered.append(topic in state.mastery.mastered)
    assert mastered == [False] * (hands - 1) + [True]


@pytest.mark.parametrize(("topic", "hands"), [("runs", 3), ("mixed", 7)])
@pytest.mark.parametrize("lapse", [TakeHint(), GiveAnswer("1"), Reveal()], ids=repr)
def test_mastery_once_earned_is_kept(topic, hands, lapse):
    state = fresh(topic, 5)
    for _ in range(hands):
        state = move_on(solve(state), 5)
    state = move_on(state.after(lapse), 5)
    assert clean_of_finished(state) == (hands, hands + 1)
    assert state.mastery.mastered == (topic,)
    assert "To master" not in still_to_do(state.mastery, Topic(topic))


def test_a_topic_that_went_wrong_in_mixed_must_come_up_again():
    state = fresh("mixed", 5).after(Reveal())
    missed = state.covers
    for _ in range(6):
        state = solve(move_on(state, 5))
    assert (state.mastery.uncovered("mixed"), state.mastery.mastered) == ([missed], ())


def test_a_seed_fixes_the_hands():
    def hands(seed):
        state = fresh("runs", seed)
        return [(state := move_on(solve(state), seed)).attempt.count for _ in range(4)]

    assert hands(7) == hands(7) != hands(8)
    assert len(set(hands(7))) == 4


def test_a_claim_and_a_near_miss_give_the_cribs_rule_in_the_same_words():
    state = claim(drill_on("2H 4H 8H KC | 9H", crib=True), "flush", "2H 4H 8H 9H")
    assert [state.attempt.feedback.message] == [
        miss.reason for miss in state.attempt.count.near_misses
    ]
    assert "all five cards must match" in state.attempt.feedback.message


@given(oracle.shows, st.booleans())
@settings(max_examples=40)
def test_every_possible_claim_is_judged_by_the_rules(show, crib):
    state = drill_on(*show, crib=crib)
    for kind, part in zip(cb.Kind, oracle.PARTS, strict=True):
        found = set()
        for size in range(1, 6):
            for cards in combinations([*show[0], show[1]], size):
                found.update(claim(state, kind, cards).attempt.claimed)
        assert sum(c.points for c in found) == oracle.parts(*show, crib)[part]


@pytest.mark.parametrize(
    ("show", "kind", "cards", "mistakes"),
    [
        ("7C 8D 9H KS | 2C", "fifteen", "KS 2C", ["court-cards-above-ten"]),
        ("TC KD AH 9S | 2C", "pair", "TC KD", ["ten-cards-paired"]),
        ("TC KD AH 9S | 2C", "pair", "TC 9S", []),
        ("7C 8D 9H TS | 2C", "run", "7C 8D 9H", ["counted-shorter-runs"]),
        ("4C KD AH 3S | 2C", "run", "KD AH 2C 3S 4C", ["ace-high-run"]),
        ("2H 4H 6H 8H | KC", "flush", "2H 4H 6H 8H", ["four-card-crib-flush"]),
        ("2H 4H 6H 8C | KH", "flush", "2H 4H 6H KH", ["flush-with-starter"]),
        ("2H 4H 6H JC | KH", "nobs", "JC", ["any-jack-as-nobs"]),
        ("2H 4H 6H KC | JH", "nobs", "JH", ["starter-jack-as-nobs"]),
        ("2H 4H 6H KC | JH", "nobs", "KC", []),
    ],
)
def test_a_wrong_claim_is_retested_as_the_mistake_that_it_shows(show, kind, cards, mistakes):
    assert claim(drill_on(show, crib=True), kind, cards).mastery.to_retest("mixed") == mistakes


def test_leaving_a_hand_counts_against_you_only_if_it_had_gone_wrong():
    state = drill_on("6C 9D 9H KS | 2C")
    assert clean_of_finished(move_on(state)) == (0, 0)
    assert clean_of_finished(move_on(state.after(GiveAnswer("1")))) == (0, 1)
