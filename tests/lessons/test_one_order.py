"""The course has one order, which every list and every link onward follows."""

import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from cribedu.kit import lessons

ROOT = Path(__file__).parents[2]
ORDER = [
    *("00_start_here", "first_deal", "01_counting_a_hand", "02_flushes_nobs_and_the_crib"),
    *("03_the_perfect_29", "A_one_card", "B_two_cards", "04_the_score_distribution"),
    *("05_expected_points", "06_choosing_a_discard", "07_the_rest_of_the_deal", "09_real_hands"),
    *("10_skill_or_luck", "11_the_chance_of_winning", "08_write_your_own_scorer"),
    *("12_simulate_it", "13_count_every_hand", "14_what_if"),
]
ANY_TIME = ["practice", "play", "tools", "explore", "glossary"]
LINK = r"\]\((?:\.\./)?(?:notebooks/)?(\w+)\.ipynb\)"


def notebook(name):
    return nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)


def prose(name):
    return "\n\n".join(cell.source for cell in notebook(name).cells if cell.cell_type == "markdown")


def section(markdown, heading):
    return markdown.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def test_the_contents_and_the_parts_follow_it():
    assert [lesson.name for lesson in lessons.outline()] == [*ORDER, *ANY_TIME, "for_teachers"]
    assert [name for part in lessons.PARTS.values() for name in part] == ORDER + ANY_TIME


@pytest.mark.parametrize(("name", "following"), list(pairwise(ORDER)))
def test_each_lesson_leads_to_the_next(name, following):
    assert re.search(LINK, prose(name).rpartition("**Next:**")[2])[1] == following


@pytest.mark.parametrize("place", range(len(ORDER)), ids=ORDER)
def test_no_lesson_needs_a_later_one(place):
    needed = re.findall(LINK, notebook(ORDER[place]).cells[0].source)
    assert not set(needed) & set(ORDER[place + 1 :])


def test_the_map_the_readme_and_the_guide_follow_it_with_the_lessons_own_times():
    course_map = section(prose(ORDER[0]), "A map of the course")
    readme = section((ROOT / "README.md").read_text(encoding="utf-8"), "The course")
    guide = section((ROOT / "docs/teaching.md").read_text(encoding="utf-8"), "The course")
    for text in (course_map, readme, guide):
        listed = [name for name in re.findall(LINK, text) if name in ORDER[1:]]
        assert list(dict.fromkeys(listed)) == ORDER[1:]
        assert all(part in text for part in lessons.PARTS)
    for name in ORDER[1:]:
        minutes = re.search(r"Allow about (\d+) minutes", prose(name))[1]
        for text in (course_map, guide):
            assert re.search(rf"{name}\.ipynb\).*\| {minutes} \|", text), name


def test_no_lesson_is_known_by_a_number():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    numbered = re.compile(r'\b[Ll]essons? \[?(?:\d+|[AB])\b|"# (?:\d+|[AB])\. ')
    assert [page.name for page in pages if numbered.search(page.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("name", ORDER + ANY_TIME)
def test_a_cell_that_only_lays_out_is_folded_under_a_comment(name):
    whole = notebook(name)
    code_is_the_point = whole.metadata.get("cribedu", {}).get("needs_python")
    for cell in (cell for cell in whole.cells if cell.cell_type == "code"):
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            assert cell.source.startswith("# ")  # JupyterLab shows only this line.
        elif not code_is_the_point and "show-code" not in cell.metadata.get("tags", ()):
            assert not re.search(r"cb\.(facts|table)\(", cell.source)
