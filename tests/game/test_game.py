from dataclasses import fields, replace

import pytest

import cribedu as cb
from cribedu import game
from cribedu.cards import Cards
from cribedu.deal import Deal, replay
from cribedu.game.matches import Match


class Watched:
    """Plays at random, and keeps every view that it was shown."""

    def __init__(self, seed):
        self.views, self._inner = [], game.player("random", seed=seed)

    def discard(self, view):
        self.views.append(view)
        return self._inner.discard(view)

    def lay(self, view):
        self.views.append(view)
        return self._inner.lay(view).code


def cards_in(value):
    if isinstance(value, tuple):
        return {card for item in value for card in cards_in(item)}
    assert value is None or type(value) in (cb.Card, int, bool)  # Nothing else can be reached.
    return {value} if isinstance(value, cb.Card) else set()


@pytest.mark.parametrize("games", [200, pytest.param(2000, marks=pytest.mark.exhaustive)])
def test_seeded_games_agree_with_score_deal_and_show_no_hidden_card(games):
    endings = set()
    for seed in range(games):
        players = Watched(seed), Watched(-seed - 1)
        result, totals = game.play(*players, seed=seed), [0, 0]
        for number, ledger in enumerate(result.ledgers):
            for entry in ledger.entries:
                assert max(totals) < 121
                totals[(number + (entry.player == "pone")) % 2] += entry.points
            if ledger.entries[-1].phase == "crib":
                laid = {
                    w: [e.cards[0] for e in ledger.entries if e.play and e.player == w]
                    for w in ("pone", "dealer")
                }
                again = cb.score_deal(**laid, crib=ledger.entries[-1].cards, starter=ledger.starter)
                assert [(e.player, e.points) for e in again.entries] == [
                    (e.player, e.points) for e in ledger.entries
                ]
        assert tuple(totals) == result.scores
        assert totals[result.winner] >= 121
        endings.add(result.ledgers[-1].entries[-1].phase)
        for seat, watched in enumerate(players):
            check_views(watched.views, result.ledgers, seat)
    assert endings == {"heels", "play", "hand", "crib"}


def check_views(views, ledgers, seat):
    """A view has only my six cards, the starter once it is cut, and what was laid before."""
    number = -1
    for view in views:
        shown = cards_in(tuple(getattr(view, each.name) for each in fields(view)))
        if len(view.cards) == 6:
            number, six = number + 1, set(view.cards)
            assert (shown, view.dealer) == (six, number % 2 == seat)
        else:
            plays = [entry for entry in ledgers[number].entries if entry.play]
            turns = [n for n, e in enumerate(plays) if (e.player == "dealer") == view.dealer]
            before = {entry.cards[0] for entry in plays[: turns[4 - len(view.cards)]]}
            assert shown == six | before | {ledgers[number].starter}


def test_a_seed_fixes_the_deals_whatever_is_chosen():
    def deals(seed, other):
        game.play(watched := Watched(other), game.player("casual"), seed=seed)
        return [view.cards for view in watched.views if len(view.cards) == 6][:6]

    assert deals(1, 1) == deals(1, 2) != deals(2, 1)


def view(cards, pile="", theirs="", scores=(0, 0)):
    held, laid = cb.parse_cards(cards), cb.parse_cards(pile)
    others, count = cb.parse_cards(theirs), sum(card.value for card in laid)
    mine = Cards(card for card in laid if card not in others)
    legal = Cards(card for card in held if count + card.value <= 31)
    return game.View(held, False, scores, Cards(), cb.Card(13, "S"), laid, (mine, others), legal)


@pytest.mark.parametrize("level", ["casual", "expert"])
def test_what_any_player_knows(level):
    player = game.player(level)
    assert player.lay(view("5C 5D 4H KD")).rank != 5
    assert player.lay(view("5C 7D 8H QD", "KD", "KD")).rank == 5
    assert set(player.discard(view("5C 5D 5H JS 2C 9D"))) == set(cb.parse_cards("2C 9D"))


def test_the_expert_plays_to_the_board():
    expert, reply = game.player("expert"), view("9C AD 2H KD", "9D", "9D")
    assert expert.lay(replace(reply, scores=(119, 100))).rank == 9  # The pair goes out.
    assert expert.lay(replace(reply, scores=(60, 115))).rank != 9  # A pair royal would lose.


def test_the_levels_are_in_order_and_the_first_deal_alternates():
    assert (
        game.match(game.player("casual"), game.player("random", seed=1), games=40, seed=1).interval[
            0
        ]
        > 0.7
    )
    dealt_first = []

    class First(Watched):
        def discard(self, view):
            dealt_first.extend([view.dealer] * (view.scores == (0, 0)))
            return super().discard(view)

    assert game.match(First(1), game.player("expert"), games=4, seed=1).wins == 0
    assert dealt_first == [True, False, True, False]


def test_the_interval_is_wilsons():
    assert Match(100, 50).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert Match(10, 0).interval == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize("move", [None, "5C 5C", lambda view: view.cards[:3]])
def test_an_illegal_move_names_the_player_the_move_and_the_legal_ones(move):
    class Mine(Watched):
        def discard(self, view):
            return move(view) if callable(move) else move

    with pytest.raises(
        cb.CribbageError, match=r"second player, Mine, tried to discard .* 2 cards from .*seed=7"
    ):
        game.play(Watched(1), Mine(1), seed=7)


def test_a_students_exception_comes_with_the_seed_that_repeats_it():
    class Brittle(Watched):
        def lay(self, view):
            return view.legal[1 // (view.starter != cb.Card(1, "S")) - 1]

    with pytest.raises(ZeroDivisionError) as error:
        game.match(Brittle(1), game.player("casual"), games=99, seed=1)
    call = error.value.__notes__[0].partition(": ")[2]
    with pytest.raises(ZeroDivisionError):
        eval(call, {"game": game, "a": Brittle(1), "b": game.player("casual")})


def test_a_class_is_not_a_player():
    with pytest.raises(cb.CribbageError, match="with its brackets"):
        game.play(Watched, Watched(1))


def test_a_short_count_loses_points_and_muggins_takes_them_unless_the_game_is_won():
    # Pone's hand scores 9: three fifteens, and the run J-Q-K.
    hands = cb.parse_cards("4C 5D KH QS"), cb.parse_cards("6H 7S 9D 9C")
    deal = Deal(hands, cb.parse_cards("2C 3D 8H KS"), cb.Card(11, "H"))
    show = next(state for state in replay(deal) if state.phase == "hand")
    pone, dealer = show.scores
    assert show.claim(7, muggins=False).scores == (pone + 7, dealer)
    taken = show.claim(7, muggins=True)
    assert (taken.scores, taken.turn, taken.phase) == ((pone + 7, dealer + 2), "dealer", "hand")
    assert replace(show, start=(114 - pone, 120 - dealer)).claim(7, muggins=True).winner == "pone"
    assert replace(show, start=(113 - pone, 120 - dealer)).claim(7, muggins=True).winner == "dealer"
