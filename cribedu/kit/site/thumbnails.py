"""A small picture of each lesson, for the first page."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from random import Random

from markupsafe import Markup

from cribedu.cards import parse_cards
from cribedu.display.colours import BAIZE, CHALK, DARK_GREY, PALE_AMBER, WHITE
from cribedu.display.faces import ink
from cribedu.display.html import tag
from cribedu.game.matches import Match
from cribedu.game.winning import win_chance
from cribedu.notation import RANK_LABELS, SUIT_SYMBOLS
from cribedu.odds.distributions import Distribution, distribution
from cribedu.odds.skilled import kept_hands

_WIDTH, _HEIGHT, _MARGIN = 120, 84, 10


def thumbnail(lesson: str) -> bytes:
    """Draw a lesson's picture as an SVG file. A teacher's new lesson gets a fan of cards."""
    shapes = _PICTURES.get(lesson, lambda: _fan("AC 2D 3H 4S"))()
    table = tag("rect", width=_WIDTH, height=_HEIGHT, rx=8, fill=BAIZE)
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {_WIDTH} {_HEIGHT}"}
    return tag("svg", table, shapes, font_family="sans-serif", **frame).encode()


def _fan(cards: str, raised: int = 0) -> Iterator[Markup]:
    """Draw a fan of cards. The first few may be `raised`, as if to be thrown."""
    held = parse_cards(cards)
    step = min(11, 54 / len(held))  # In degrees. A big fan closes up, to stay in the picture.
    for place, card in enumerate(held):
        angle, y = step * (place - (len(held) - 1) / 2), 9 if place < raised else 18
        paper = tag("rect", x=43, y=y, width=34, height=48, rx=4, fill=WHITE, stroke=DARK_GREY)
        index = (
            tag("text", text, x=51, y=y + down, fill=ink(card), text_anchor="middle")
            for text, down in ((RANK_LABELS[card.rank], 14), (SUIT_SYMBOLS[card.suit], 27))
        )
        turned = f"rotate({angle} 60 115)"
        yield tag("g", paper, index, transform=turned, font_size=13, font_weight="bold")


def _line(points: Iterable[tuple[float, float]], colour: str = CHALK, width: float = 2) -> Markup:
    """Draw a line through points, each given as how far along and how far up, from 0 to 1."""
    wide, tall = _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN
    places = " ".join(f"{_MARGIN + x * wide:.1f},{_MARGIN + (1 - y) * tall:.1f}" for x, y in points)
    return tag("polyline", points=places, fill="none", stroke=colour, stroke_width=width)


def _bars(counts: Distribution, scores: range) -> Iterator[Markup]:
    for place, score in enumerate(scores):
        x, colour = (place + 0.5) / len(scores), PALE_AMBER if score == counts.mode else CHALK
        yield _line([(x, 0), (x, counts[score] / counts[counts.mode])], colour, 78 / len(scores))


def _running_means() -> Iterator[Markup]:
    hands, rng, deals = distribution(), Random(3), 60
    for colour in (CHALK, CHALK, CHALK, PALE_AMBER):
        totals = accumulate(rng.choices(list(hands), list(hands.values()), k=deals))
        means = ((n / deals, min(total / n / 9.5, 1)) for n, total in enumerate(totals, 1))
        yield _line(means, colour, 1.6)


def _intervals() -> Iterator[Markup]:
    yield _line([(0.5, 0), (0.5, 1)], width=1)
    for place, wins in enumerate((9, 12, 8, 4, 11, 13, 10)):
        low, high = Match(20, wins).interval
        y = (place + 0.5) / 7
        yield _line([(low, y), (high, y)], CHALK if low < 0.5 < high else PALE_AMBER, 4)


def _chances_of_winning() -> Iterator[Markup]:
    yield _line([(0, 0.5), (1, 0.5)], width=1)
    yield _line((((n - 70) / 50, win_chance(n, n)) for n in range(70, 121)), PALE_AMBER, 3)


def _venn() -> Iterator[Markup]:
    for x, colour in ((46, CHALK), (74, PALE_AMBER)):
        look = {"fill": colour, "fill_opacity": 0.3, "stroke": colour, "stroke_width": 2}
        yield tag("circle", cx=x, cy=_HEIGHT / 2, r=28, **look)


def _tree() -> Iterator[Markup]:
    for first, second in ((0.2, 0), (0.2, 0.36), (0.8, 0.64), (0.8, 1)):
        yield _line(
            [(0.05, 0.5), (0.5, first), (0.95, second)], PALE_AMBER if second == 1 else CHALK, 3
        )


def _words(text: str, family: str = "sans-serif") -> list[Markup]:
    look = {"font_size": 22, "font_weight": "bold", "font_family": family, "fill": CHALK}
    return [tag("text", text, x=_WIDTH / 2, y=50, text_anchor="middle", **look)]


_PICTURES: dict[str, Callable[[], Iterable[Markup]]] = {
    "00_start_here": lambda: _fan("7H 8C"),
    "first_deal": lambda: _fan("2D KS 6C 8S 9D 10C", raised=2),
    "A_one_card": _venn,
    "B_two_cards": _tree,
    "tools": lambda: _words("15–2"),
    "01_counting_a_hand": lambda: _fan("4C 5D 5H 6S"),
    "02_flushes_nobs_and_the_crib": lambda: _fan("2H 4H 8H JH"),
    "03_the_perfect_29": lambda: _fan("5C 5D 5H JS 5S"),
    "04_the_score_distribution": lambda: _bars(distribution(), range(17)),
    "05_expected_points": _running_means,
    "06_choosing_a_discard": lambda: _fan("2C 3D 7H 8S 8C KD", raised=2),
    "07_the_rest_of_the_deal": lambda: _fan("KC QD 8H 3S"),
    "08_write_your_own_scorer": lambda: _words("score()", "monospace"),
    "09_real_hands": lambda: _bars(kept_hands(dealer=False), range(21)),
    "10_skill_or_luck": _intervals,
    "11_the_chance_of_winning": _chances_of_winning,
    "12_simulate_it": lambda: _bars(Distribution.of(distribution().sample(60, seed=1)), range(17)),
    "13_count_every_hand": lambda: _words("52C5 × 5"),
    "14_what_if": lambda: _words("14 for 2"),
    "play": lambda: _words("121"),
    "practice": lambda: _fan("6D 7S 8H 9C"),
    "explore": lambda: _bars(distribution(holding="5H 5S"), range(2, 22)),
    "glossary": lambda: _words("A to Z"),
}
