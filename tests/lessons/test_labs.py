"""What the labs' checks say of work that is untouched, or wrong in the likeliest ways."""

import random
from collections import Counter
from itertools import combinations
from math import comb, prod
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

import cribedu as cb
from cribedu.kit import lessons

LABS = sorted((Path(__file__).parents[2] / "notebooks").glob("1[2-4]_*.ipynb"))


@pytest.mark.parametrize("path", LABS, ids=lambda path: path.stem)
def test_an_untouched_step_says_that_it_has_not_been_tried(path):
    steps = [cell for cell in nbformat.read(path, 4).cells if lessons.exercise_in(cell)]
    assert {cell.outputs[-1].data["text/plain"] for cell in steps} == {"<Feedback: not tried>"}


def five_cards():
    return random.sample(cb.DECK, 5)


def sorted_deal():
    *hand, starter = sorted(five_cards())
    return hand, starter


def reseeded_deal():
    random.seed(1)
    *hand, starter = five_cards()
    return hand, starter


def noisy_shares(scores):
    print("counting", len(scores))
    return Counter(scores)


def one_deal_for_all(n):
    *hand, starter = five_cards()
    return [cb.score(hand, starter)] * n


def ways_with_the_starter_put_back(pattern, starter):
    return 4 * prod(comb(4, copies) for copies in Counter(pattern).values())


def bars(heights, **labels):
    ax = plt.figure().subplots()
    ax.bar(list(heights), list(heights.values()))
    ax.set(**labels)
    plt.close()
    return ax


EXACT = {score: cases / 12_994_800 for score, cases in cb.distribution().items()}


@pytest.mark.parametrize(
    ("step", "answer", "words"),
    [
        ("deal", five_cards, "a list of four cards and then one more"),
        ("deal", lambda: (random.sample(cb.DECK, 4), random.choice(cb.DECK)), "be different"),
        ("deal", sorted_deal, "do not sort"),
        ("deal", reseeded_deal, "Keep random.seed out"),
        ("simulate", lambda n: [4], "(7) gave a list of 1"),
        ("simulate", one_deal_for_all, "Deal again each time"),
        ("simulate", lambda n: print(n), "lack a return"),
        ("shares", noisy_shares, "the key 7 has 3, but that key should have 0.6"),
        ("shares", noisy_shares, "It printed: counting 5"),
        ("shares", lambda scores: scores[99], "raised IndexError"),
        ("bar-chart", bars(cb.distribution()), "Shares add up to 1"),
        ("bar-chart", bars(EXACT), "name both axes"),
        ("exact-dots", bars(EXACT, xlabel="a", ylabel="b"), "The score 0 needs a dot"),
        ("error", lambda scores: sum(scores) / len(scores) - 60759 / 12740, "never negative"),
        ("error", lambda s: sum(abs(x - 60759 / 12740) for x in s) / len(s), "mean of the scores"),
        ("timing", lambda deck: 1e-13, "which here is 630"),
        ("eight-given-a-five", cb.hands(), "whole sample space"),
        ("simulate", lambda n: cb.score((five_cards()[:4], cb.DECK[0])), "give it apart"),
        ("typical-error", lambda n: 3.13, "should give about 0.6"),
        ("chance-of-none", lambda p, n: 1 - p * n, "(0.1, 2) gave 0.8"),
        ("every-case", lambda deck: [(f[:4], f[4]) for f in combinations(deck, 5)], "gave 1 cases"),
        ("every-case", lambda d: [(h, s) for h in combinations(d, 4) for s in d], "cannot be a"),
        ("timing", lambda deck: 0.5, "divide by the number of cases"),
        ("hand-patterns", lambda ranks: list(combinations(ranks, 4)), "A rank may repeat"),
        (
            "ways",
            ways_with_the_starter_put_back,
            "((2, 6, 9, 13), 9) gave 1024, and should give 768",
        ),
        ("flush-ways", lambda pattern, starter: (12, 4), "should give (12, 0)"),
        ("no-fifteen", lambda h: h.fifteens == 0, "total=0"),
        ("eight-given-a-five", 302772 / 615605, "Swap them"),
        ("groupby", cb.hands().to_pandas().groupby("starter_rank").total.mean(), "not equally"),
        ("lucky-sevens", lambda h: h.total + h.hand_ranks.count(7), "starter_rank=7"),
    ],
)
def test_a_likely_mistake_is_shown_a_case_on_which_it_fails(step, answer, words):
    feedback = cb.check(f"lab-{step}", answer)
    assert (feedback.correct, feedback.tried) == (False, True)
    assert words in feedback.message


def test_a_check_leaves_the_students_shuffle_alone():
    before = random.getstate()
    cb.check("lab-deal", sorted_deal)
    assert random.getstate() == before


def test_the_students_code_reproduces_the_published_table(capsys):
    names = {}
    for cell in nbformat.read(LABS[1], 4).cells:
        if "solution" in cell.metadata.get("tags", ()):
            exec(cell.source.partition("```python")[2].partition("```")[0], names)
        elif cell.cell_type == "code":
            exec(cell.source.replace('cb.check("', '("'), names)
    assert capsys.readouterr().out.count("agree") == 30
