"""What nbval cannot see: solutions, wrong answers, links, and what is saved in the files."""

import re
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

import cribedu as cb
from cribedu.kit import lessons
from cribedu.kit.questions.exercises import EXERCISES, RETIRED

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
LABS = [path for path in NOTEBOOKS if re.match(r"1[2-4]_", path.name)]
LESSONS = [p for p in NOTEBOOKS if re.match(r"(\d\d|[A-Z])_", p.name) and p not in LABS]
EXERCISE = re.compile(r'answer = (?:\.\.\.|\w+)\ncb\.check\("([\w-]+)", answer\)')


def cells(path):
    return nbformat.read(path, as_version=4).cells


@pytest.mark.parametrize("path", LESSONS + LABS, ids=lambda path: path.stem)
def test_every_solution_is_marked_correct(path, monkeypatch):
    monkeypatch.setattr(plt, "show", plt.close)
    namespace, unsolved, solved = {}, None, 0
    for cell in cells(path):
        if cell.cell_type == "code":
            # nbval has run these checks, and nothing later depends on them.
            exec(re.sub(r"(?m)^cb\.check_scorer\(.*", "", cell.source), namespace)
            if ours := re.search(r"def our_(\w+)", cell.source):  # As if the stub were filled in.
                namespace[ours[1]] = namespace[f"our_{ours[1]}"]
            if exercise := EXERCISE.search(cell.source):
                assert unsolved is None
                unsolved = exercise[1]
        elif "solution" in cell.metadata.get("tags", ()):
            assert cell.source.startswith("<details>")
            exec(re.search("```python\n(.*)```", cell.source, re.DOTALL)[1], namespace)
            feedback = cb.check(unsolved, namespace["answer"])
            assert feedback.correct, f"{unsolved}: {feedback}"
            unsolved, solved = None, solved + 1
    assert unsolved is None
    assert solved >= 8 if path in LABS else 3 <= solved <= 5


def test_every_exercise_is_set_once():
    sources = [cell.source for path in NOTEBOOKS for cell in cells(path)]
    assert sorted(EXERCISE.findall("\n".join(sources))) == sorted(EXERCISES.keys() - RETIRED)


@pytest.mark.parametrize("name", EXERCISES)
def test_a_wrong_answer_gets_words_and_not_an_error(name):
    assert not cb.check(name, ...).tried
    for wrong in (99, "2C 4D 6H 8S | QC", "9D", "5H 9C", None, [1, 2], float("nan"), "1/0"):
        feedback = cb.check(name, wrong)
        assert not feedback.correct
        assert feedback.tried
        assert len(feedback.message) > 20
        assert "Subtotals" not in str(feedback)


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        ("1/46", True),
        (0.0217, True),
        ("2.17%", True),
        ("1 in 46", True),
        ("0,0217", True),
        ("2,17 %", True),
        (0.02174, True),
        (0.0218, False),
        (1 / 47, False),
        (0.02, False),
        (2.17, False),
    ],
)
def test_a_probability_may_be_rounded_to_three_figures(answer, correct):
    assert cb.check("chance-of-the-cut", answer).correct == correct


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("small-deck", "77,520", "Right"),
        ("pairs", "8 points", "Right"),
        ("small-deck", "77 520", "Right"),
        ("small-deck", (77, 520), "no comma, like 77520"),
        ("twelve-or-more", (523, 540 / 12, 994, 800), "with no comma."),
        ("small-deck", 77_500, "Choose the four"),
        ("chance-of-the-cut", (0, 22), "like 0.22"),
        ("pairs-in-six", "1,765", "Right"),
        ("pairs-in-six", 1.7, "3 significant figures, which here is 2 decimal places"),
        ("twelve-or-more", 0.04, "4 decimal places"),
        ("chance-of-the-cut", 2.17, "percentage"),
        ("at-least-one-five", 0.659, "chance of no five"),
        ("false-alarm", 0.6, "Subtract it from 1"),
        ("error-of-a-share", "sqrt(0.8 * 0.2) / 300", "square root of the number of games"),
        ("poll-interval", "0.52 - sqrt(0.52 * 0.48 / 1600)", "two standard errors"),
        ("upset-in-three", 0.352, "Right"),
        ("same-starter", "8/46 * 12/46", "as if there were two starters"),
        ("improve-the-run", "17/48", "two cards that you threw"),
        ("best-with-four-sevens", "8", "two sevens"),
        ("throw-as-pone", "5S 5H", "best gift"),
        ("fifteens", 4, "fifteens, or points"),
        ("throw-as-dealer", "5H 2C", "cards that were dealt"),
        ("throw-as-dealer", "9C QD", "it costs"),
        ("worst-starter", "Q", "shortest bar"),
        ("another-29", "5C 5D 5H JS | 5S", "starter must be"),
        ("mend-the-pairs", lambda hand, starter, crib: 0, "Wrong on"),
        ("mean-of-a-keep", cb.distribution(holding="5H 5S 9C QD"), ".mean"),
        ("flush-and-nobs", "JS", "in your crib already"),
        ("flush-and-nobs", "KH", "Think about its suit"),
    ],
)
def test_slips_of_form(name, answer, words):
    assert words in cb.check(name, answer).message


def test_an_unknown_exercise():
    with pytest.raises(cb.CribbageError, match="no exercise called 'nope'"):
        cb.check("nope", 1)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_saved_file_is_clean_and_its_links_work(path):
    saved = path.read_text(encoding="utf-8")
    assert not re.search(
        r'(?i)nbval|widget-view|"widgets"|"stderr"|"ename"|/(tmp|home|Users)/',
        saved,
    )
    assert all(cell.execution_count for cell in cells(path) if cell.cell_type == "code")
    links = set(re.findall(r"\w+\.ipynb", saved))
    assert links <= {other.name for other in NOTEBOOKS}
    if path == NOTEBOOKS[0]:
        assert len(links) == len(NOTEBOOKS) - 1


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_widget_or_an_exercise_works_when_it_is_run_first(path):
    widget = re.compile(rf"\b({'|'.join(cb.widgets.__all__)})\(")
    namespace = {}
    for cell in cells(path):
        if cell.cell_type == "code" and re.search(f"{widget.pattern}|cb.check\\(", cell.source):
            exec(cell.source, namespace := {})
            exercise = EXERCISE.search(cell.source)
        elif "solution" in cell.metadata.get("tags", ()):
            # A lab's steps, and the last exercise of lesson 8, build on earlier code, and say so.
            if path in LABS or exercise[1] == "your-own-scorer":
                continue
            exec(re.search("```python\n(.*)```", cell.source, re.DOTALL)[1], namespace)
            assert cb.check(exercise[1], namespace["answer"]).correct


def guess_in(cell):
    return cell.metadata.get("cribedu", {}).get("guess")


def test_every_prediction_takes_a_guess_of_its_own_and_has_an_answer():
    names = []
    for cell, following in pairwise(cell for path in NOTEBOOKS for cell in cells(path)):
        assert ("**Predict.**" in cell.source) == bool(guess_in(cell))
        if guess_in(cell):
            assert cell.source.startswith("**Predict.**")
            assert "reveal" in following.metadata.tags
            names.append(guess_in(cell).name)
    assert len(set(names)) == len(names) > 0


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13])  # The last are A, B.
def test_there_is_something_to_do_before_the_exercises(number):
    sources = "\n".join(cell.source for cell in cells(LESSONS[number]))
    widgets = sources.partition("## Exercises")[0].count("from cribedu.widgets import")
    assert widgets >= (2 if number in (3, 4, 5, 11, 12, 13) else 1)


def test_console_output_is_only_where_python_is_the_subject():
    printing = [
        cell.source
        for path in NOTEBOOKS
        if not nbformat.read(path, as_version=4).metadata.get("cribedu", {}).get("needs_python")
        for cell in cells(path)
        for output in cell.get("outputs", ())
        if set(output.get("data", ())) <= {"text/plain"}
        and "show-code" not in cell.metadata.get("tags", ())
    ]
    assert printing == []


def test_a_learners_copy_has_its_red_suits_in_red():
    copy = nbformat.reads(lessons.learners_copy(LESSONS[2], solutions=True).decode(), as_version=4)
    prose = "".join(cell.source for cell in copy.cells if cell.cell_type == "markdown")
    assert (
        len(re.findall("[♥♦]", prose)) == len(re.findall("color:[^>]*>\\w*[♥♦]</span>", prose)) > 9
    )
    assert not re.search("[♣♠]</span>", prose)


def test_a_learners_copy_leaves_code_formulas_and_addresses_alone(tmp_path):
    kept = "`5♥` $P(5♥)$ ![5♥](5♥.png) <i title='5♥'></i>\n\n```\n5♥\n```\n\n"
    cell = nbformat.v4.new_markdown_cell(kept + "The 5♥")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := tmp_path / "a.ipynb")
    (copied,) = nbformat.reads(lessons.learners_copy(path, solutions=True).decode(), 4).cells
    assert copied.source.startswith(kept + "The <span")


def test_the_rule_on_digits_is_always_put_in_the_same_words():
    prose = [cell.source for path in LESSONS for cell in cells(path)]
    rules = re.findall(r"(?i)[^.:\n]*(?:significant|leading zeros)[^.]*", "\n".join(prose))
    assert len(rules) >= 7
    assert len({rule.strip().lower() for rule in rules}) == 1


def test_each_plan_adds_up_to_fifty_minutes_and_has_its_parts():
    guide = (NOTEBOOKS[0].parents[1] / "docs" / "teaching.md").read_text(encoding="utf-8")
    plans = [section for section in guide.split("\n## ") if section.startswith("Plan")]
    assert len(plans) == 3
    for plan in plans:
        parts = re.findall(r"(?m)^\| (\d+) \| (.*?) \|", plan)
        assert sum(int(minutes) for minutes, _ in parts) == 50
        assert {"Opener", "Real cards", "Exit question"} <= {part for _, part in parts}
