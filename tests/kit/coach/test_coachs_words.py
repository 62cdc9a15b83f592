"""Every sentence of the coach, checked against the cards and the scores.

Each kind has a pattern and a check below, and a sentence that fits no pattern fails the test.
What can be counted is played out with `Deal`. An estimate must be the analysis's own.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from statistics import mean

import pytest

import cribedu as cb
from cribedu import game
from cribedu.deal import Side
from cribedu.game.playing import GameState
from cribedu.game.worth import dealer_pegs_out
from cribedu.kit.coach import advice
from tests.support import oracle
from tests.support.playouts import Playouts
from tests.support.positions import total

CARD = "(?:10|[2-9AJQK])[♣♦♥♠]"
SLOTS = {
    "CARD": (CARD, cb.Card.parse),
    "TOSS": (f"{CARD} and {CARD}", lambda text: cb.parse_cards(text.replace("and", ""))),
    "KEEP": (f"{CARD} {CARD} {CARD} {CARD}", cb.parse_cards),
    "CARDS": (
        f"{CARD}(?:(?:, | and | and then ){CARD})*",
        lambda text: list(cb.parse_cards(re.findall(CARD, text))),
    ),
    "RANKS": (
        "[0-9AJQK, or]+?",
        lambda text: {cb.peg(r)[0].card.rank for r in re.split(", | or ", text)},
    ),
    "WHY": (
        r"[a-z ()-]+ for \d+(?:, [a-z ()-]+ for \d+)*",
        lambda text: sum(map(int, re.findall(r"\d+", text))),
    ),
    "CHANCE": (r"(?:under |over )?[\d.]+%", str),
    "N": (r"none|nothing|\d+(?:\.\d)?", lambda text: 0 if text[0] == "n" else float(text)),
    "TEXT": (".+?", str),
}
CHECKS = {}


def says(template):
    def register(check):
        names = re.findall(rf"\b({'|'.join(SLOTS)})\b", template)
        pattern = re.sub(rf"\b({'|'.join(SLOTS)})\b", lambda m: f"({SLOTS[m[1]][0]})", template)
        CHECKS[re.compile(pattern + r"\.(?: |$)")] = names, check
        return check

    return register


@dataclass
class Table:
    view: game.View
    truth: Playouts | None = None
    other: tuple = ()
    """The choice that the best is being set against."""
    danger: tuple = ()
    """The card that was last warned against, and the least that the replies named would peg."""

    def choice(self, cards=None):
        choices = game.analyse(self.view)
        return (
            choices.choosing([cards] if isinstance(cards, cb.Card) else cards)
            if cards
            else choices[0]
        )

    @property
    def best(self):
        return self.choice().cards[0]

    def pegs(self, *cards):
        """What the last of them pegs, or None if it does not fit."""
        laid = [*self.view.pile, *cards]
        return oracle.pegged([card.rank for card in laid]) if total(laid) <= 31 else None

    def sure(self, card):
        return self.truth.sure_points(card)

    def replies(self, card):
        assert not self.truth.wins(card)
        return self.truth.replies(card)

    def scoring(self, card, least):
        return {reply: pegs for reply, pegs in self.replies(card).items() if pegs >= least}

    def hand(self, toss):
        keep = [card for card in self.view.cards if card not in toss]
        return [oracle.total(keep, cut) for cut in cb.DECK if cut not in self.view.cards]

    def crib(self, toss):
        return abs(float(skilled(self.view).throwing(toss).net) - mean(self.hand(toss)))


@cache
def skilled(view):
    return cb.discards(view.cards, dealer=view.dealer, opponent="skilled")


def near(said, value):
    return abs(said - value) < 0.0501


def rounds(said, chance):
    number, places = float(re.sub(r"[^\d.]", "", said)), int("." in said)
    if said[0] in "uo":
        return 100 * chance < number if said[0] == "u" else 100 * chance > number
    return 0 < number < 100 and abs(number - 100 * chance) <= 0.5001 / 10**places


def most(t):
    return max(map(t.sure, t.view.legal))


MOVE = r"(?:On a count of \d+, laying|Leading) CARD"
says("Lay CARD")(lambda t, card: card == t.best)
says("It is your last card")(lambda t: len(t.view.cards) == 1)
says("It is the only card that fits")(
    lambda t: [t.pegs(c) for c in t.view.cards].count(None) == len(t.view.cards) - 1
)
says("There is little to choose between the cards that fit")(
    lambda t: all(
        t.choice().points - c.points < 0.11 or t.choice().win - c.win < 0.005
        for c in game.analyse(t.view)
    )
)


def is_sure(t, n, cards):
    cards = cards if isinstance(cards, list) else [cards]
    return t.truth.laying(cards, against_low_cards=True) == t.sure(cards[0]) == n == most(t)


for POINTS in ("WHY with CARD", "a sure N points? with CARDS"):
    says(f"That passes up {POINTS}")(lambda t, n, c: is_sure(t, n, c) and n > t.sure(t.best))
    says(f"It passed up {POINTS}")(lambda t, n, c: is_sure(t, n, c) and n > t.sure(*t.other))
    says(f"{MOVE} passed up {POINTS}, and rightly")(
        lambda t, laid, n, c: laid.rank == t.best.rank and is_sure(t, n, c) and n > t.sure(laid)
    )
    says(f"{MOVE} passed up {POINTS}, though it made little difference")(
        lambda t, laid, n, cards: (
            is_sure(t, n, cards)
            and n > t.sure(laid)
            and (
                t.choice().points - t.choice(laid).points < 0.5
                or t.choice().win - t.choice(laid).win < 0.02
            )
        )
    )
says(f"{MOVE} missed a win")(lambda t, card: t.truth.wins(t.best) and not t.truth.wins(card))
says(f"{MOVE} rather than CARD cost about N points")(
    lambda t, laid, best, n: (
        min(t.view.needs) > 20 and near(n, t.choice(best).points - t.choice(laid).points)
    )
)
says(f"{MOVE} rather than CARD cut your chance of winning from CHANCE to CHANCE")(
    lambda t, laid, best, high, low: (
        rounds(high, t.choice(best).win) and rounds(low, t.choice(laid).win) and high != low
    )
)
says("The CARD wins the game: WHY")(
    lambda t, card, n: t.truth.wins(card) and t.truth.laying([card]) >= n >= t.view.needs[0]
)
GOING_ON = "you go on to lay CARDS, and peg N in all"
says(f"The CARD wins the game. Your opponent cannot follow it, so {GOING_ON}")(
    lambda t, card, later, n: (
        t.truth.wins(card) and t.truth.laying([card, *later]) >= n >= t.view.needs[0]
    )
)
says(f"Your opponent cannot follow CARD, so {GOING_ON}")(
    lambda t, card, later, n: t.truth.laying([card, *later]) == t.sure(card) == n
)
says("With CARD, you are sure of N")(lambda t, card, n: t.sure(card) == n < t.sure(t.best))
says("The CARD has its risk, though")(lambda t, card: card == t.best)
says("The CARD is as good as the CARD: suits do not count in the play")(
    lambda t, a, b: a.rank == b.rank and a != b
)
says("The CARD pegs (?:more|at once): WHY")(lambda t, card, n: t.sure(card) == n > 0)
says("Your opponent's last card is one of N unseen cards")(
    lambda t, n: len(t.view.laid[1]) == 3 and n == len(t.truth.unseen)
)


@says(
    "Counting their hand, they go out first with N of those cards after CARD, and with N after CARD"
)
def _(t, more, worse, fewer, best):
    losses = map(t.truth.losing_last_cards, (worse, best))
    return tuple(losses) == (more, fewer) and more > fewer


@says("After CARD, any RANKS takes your opponent to N(?:, counting any go)?")
def _(t, card, ranks, target):
    t.danger = card, t.view.needs[1]
    return target == t.view.target and ranks == {reply.rank for reply in t.scoring(*t.danger)}


@says("After CARD, any RANKS pegs (?:up to )?N for your opponent(?:, counting any go)?")
def _(t, card, ranks, pegs):
    t.danger = card, 1
    scoring = t.scoring(*t.danger)
    return ranks == {reply.rank for reply in scoring} and pegs == max(scoring.values())


says("After CARD, no reply pegs more than N")(lambda t, card, n: n == max(t.replies(card).values()))
says("That is N cards? that they could hold, against N after CARD")(
    lambda t, n, fewer, card: (
        len(t.scoring(*t.danger)) == n > fewer == len(t.scoring(card, t.danger[1]))
    )
)


@says(
    "The CARD sets up a score: if your opponent answers with any RANKS, your CARD pegs WHY"
    "(?:, though TEXT)?"
)
def _(t, card, ranks, mine, pegs, warning):
    replies = {reply: n for reply, n in t.replies(card).items() if reply.rank in ranks}
    return (
        mine in t.view.cards
        and (warning == "they may peg first") == any(replies.values())
        and {reply.rank for reply in replies} == ranks
        and all(
            n < t.view.needs[1] and t.truth.answer(card, reply, mine) == pegs
            for reply, n in replies.items()
        )
    )


says("If your opponent cannot follow CARD, you peg WHY")(
    lambda t, card, n: t.truth.laying([card]) == n and t.replies(card)
)
says(f"If your opponent cannot follow CARD, {GOING_ON}")(
    lambda t, card, later, n: t.truth.laying([card, *later]) == n and t.replies(card)
)
says("The CARD makes N, so fewer ranks fit than after CARD")(
    lambda t, card, n, other: (
        n == total([*t.view.pile, card]) and len(t.replies(card)) < len(t.replies(other))
    )
)
says("The game is all but lost, so play for a slim chance")(lambda t: t.choice().win < 0.01)
PLAYED = "Played out against the hands that your opponent may hold, CARD"
says(f"{PLAYED} does at least as well as CARD")(lambda t, a, b: t.choice(a).win >= t.choice(b).win)
says(f"{PLAYED} does N points better than CARD")(
    lambda t, a, n, b: n > 0 and near(n, t.choice(a).points - t.choice(b).points)
)
says(f"{PLAYED} wins CHANCE of games, and CARD CHANCE")(
    lambda t, a, high, b, low: rounds(high, t.choice(a).win) and rounds(low, t.choice(b).win)
)

says("Throw TOSS")(lambda t, toss: toss == t.choice().cards)
says("What you keep averages N points, and your (?:opponent's )?crib N")(
    lambda t, hand, crib: (
        near(hand, mean(t.hand(t.choice().cards))) and near(crib, t.crib(t.choice().cards))
    )
)
says("In the play you can expect to peg about N, and your opponent N")(
    lambda t, mine, theirs: (
        abs(mine - theirs + skilled(t.view).throwing(t.choice().cards).net - t.choice().points)
        < 0.101
    )
)
says("Throwing TOSS averages N points more, but wins less often from this score")(
    lambda t, toss, n: (
        near(n, t.choice(toss).points - t.choice().points) and t.choice(toss).win < t.choice().win
    )
)
says("Your chance of winning is then CHANCE")(lambda t, chance: rounds(chance, t.choice().win))
says("No throw changes that much")(lambda t: t.choice().win - game.analyse(t.view)[-1].win < 0.02)
says("Throwing TOSS cost about N points")(
    lambda t, toss, n: near(n, t.choice().points - t.choice(toss).points)
)
says("Throwing TOSS cut your chance of winning from CHANCE to CHANCE")(
    lambda t, toss, high, low: rounds(high, t.choice().win) and rounds(low, t.choice(toss).win)
)
says("Your opponent counts first, so the play matters")(lambda t: t.view.dealer)
says("Your opponent may peg out before you count")(
    lambda t: not t.view.dealer and t.view.needs[1] <= 10
)
says("You count first, and need N")(lambda t, n: not t.view.dealer and n == t.view.needs[0])
says("Throwing TOSS is about as good")(lambda t, _: t.choice().win - t.choice(t.other).win < 0.005)
says("Throwing TOSS wins more often from this score")(
    lambda t, _: t.choice().win > t.choice(t.other).win
)
says("Your opponent counts first, and needs N")(lambda t, n: t.view.dealer and n == t.view.needs[1])


@says("With TOSS thrown, it is CHANCE")
def _(t, toss, chance):
    t.other = toss
    return rounds(chance, t.choice(toss).win)


def kept(t, toss):
    return cb.parse_cards([card for card in t.view.cards if card not in toss])


@says(
    "(?:Keeping|If you keep) KEEP, (?:you can peg out|they do so) "
    "CHANCE of the time, against CHANCE"
)
def _(t, keep, ours, theirs):
    chances = [dealer_pegs_out(t.view, each) for each in (keep, kept(t, t.other))]
    fits = keep == kept(t, t.choice().cards) and (chances[0] > chances[1]) == t.view.dealer
    return fits and all(map(rounds, (ours, theirs), chances))


@says(
    "Keeping KEEP scores at least N(?:, leaving N to peg,)? with N of the 46 starters. "
    "Keeping KEEP does so with N"
)
def _(t, keep, least, to_peg, ours, other, theirs):
    starters = [sum(n >= least for n in t.hand(toss)) for toss in (t.choice().cards, t.other)]
    assert (keep, other) == (kept(t, t.choice().cards), kept(t, t.other))
    return starters == [ours, theirs] and ours > theirs and least + to_peg == t.view.needs[0]


@says(r"Throwing TOSS (?=keeps|gives|does|pegs|lets)TEXT")
def _(t, toss, words):
    hands, cribs = (
        [f(each) for each in (toss, t.other)] for f in (lambda x: mean(t.hand(x)), t.crib)
    )
    nets = [skilled(t.view).throwing(each).net for each in (toss, t.other)]
    play = t.choice(toss).points - nets[0] - t.choice(t.other).points + nets[1]
    whose = "you" if t.view.dealer else "your opponent"
    for_it, _, against = words.partition(", though it ")
    for clauses, is_a_gain in ((for_it, True), (against, False)):
        for clause in filter(None, re.split(", | and ", clauses)):
            said = list(map(float, re.findall(r"\d+\.\d", clause)))
            if "hand" in clause:
                true, gain, word = (
                    hands,
                    hands[0] > hands[1],
                    "better" if hands[0] > hands[1] else "poorer",
                )
            elif "crib" in clause:
                true, gain = cribs, (cribs[0] > cribs[1]) == t.view.dealer
                word = f"{whose} a {'richer' if cribs[0] > cribs[1] else 'poorer'}"
            elif "peg" in clause:
                whose_pegging = "lets" in clause
                true = [t.choice(each).throw.pegging[whose_pegging] for each in (toss, t.other)]
                gain, word = (
                    (true[0] > true[1]) != whose_pegging,
                    "more" if true[0] > true[1] else "less",
                )
            else:
                true, gain, word = [abs(play)], play > 0, "better" if play > 0 else "worse"
            assert (gain, word in clause, len(said)) == (is_a_gain, True, len(true)), clause
            assert all(map(near, said, true)), clause
    return toss == t.choice().cards


def check(words, table, seen):
    whole = words
    while words:
        pattern = next((pattern for pattern in CHECKS if pattern.match(words)), None)
        assert pattern, f"There is no check for {words!r}"
        (names, holds), found = CHECKS[pattern], pattern.match(words)
        values = [SLOTS[name][1](text) for name, text in zip(names, found.groups("0"), strict=True)]
        assert holds(table, *values), f"{found[0]!r} in {whole!r} is false of {table.view}"
        seen[pattern] += 1
        words = words[found.end() :]


def coach_one_game(seed, start, seen):
    """The learner plays at random against the casual player, and asks for every hint."""
    rng, me = Random(seed), Side(seed % 2)
    players = {me: game.player("random", seed=seed), me.other: game.player("casual")}
    state = GameState(seed, before=start)
    while not ((deal := state.deal) and deal.winner):
        view = state.view(me)
        if not deal:
            thrown = {side: players[side].discard(state.view(side)) for side in Side}
            check(advice.throw_hint(view), Table(view), seen)
            check(advice.review_throw(view, thrown[me]).words, Table(view, None, thrown[me]), seen)
            close = game.analyse(view)[1].cards  # The analyser gives a reason for every throw.
            check(advice.throw_reason(view, close), Table(view, None, close), seen)
            state = state.throw(thrown)
        elif deal.legal:
            card = players[state.side(deal.turn)].lay(state.view(state.side(deal.turn)))
            if view.legal:
                table = Table(view, Playouts(deal, view), [card])
                hint, words = advice.card_hint(view), advice.review_card(view, card).words
                check(f"{hint} {words}".strip(), table, seen)
                enough = min(most(table), view.needs[0])
                assert words or table.sure(card) >= enough or table.choice(card).win == 1
                assert table.sure(table.best) >= enough or "passes up" in hint
                assert f"count of {total(view.pile)}," in words or "count of" not in words
                if others := [other for other in view.legal if other != table.best]:
                    check(advice.card_reason(view, rng.choice(others)), table, seen)
            state = replace(state, deal=deal.lay(card))
        else:
            state = replace(state, deal=deal.take_points()) if deal.phase else state.next_deal(deal)


@pytest.mark.parametrize("games", [20, pytest.param(1000, marks=pytest.mark.exhaustive)])
def test_every_sentence_is_true(games):
    """One game in twenty is whole. The rest start late, where most can go wrong."""
    rng, seen = Random(1), Counter()
    for seed in range(games):
        start = (rng.randint(98, 120), rng.randint(98, 120)) if seed % 20 else (0, 0)
        coach_one_game(seed, start, seen)
    assert len(seen) >= (len(CHECKS) - 4 if games > 100 else 20)
