"""A figure for the teacher."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from cribedu.classroom import ClassReport
from cribedu.notation.words import listed, plural
from cribedu.plots._style import BLUE, SKY, axes, expect, finish, styled

_MOST_SHOWN = 8


def mistakes(
    report: ClassReport, ax: Axes | None = None, *, title: str | None = None, **options: Any
) -> Axes:
    """A class's most likely mistakes, from the result of `classroom.mark`."""
    tallies = expect(report, ClassReport, "the result of classroom.mark()").mistakes[:_MOST_SHOWN]
    ax = axes(ax)
    names = [tally.mistake.replace("-", " ") for tally in tallies]
    only = [tally.only for tally in tallies]
    shared = [tally.answers - tally.only for tally in tallies]
    ax.barh(names, only, **styled(Patch, options, color=BLUE, label="No other mistake fits"))
    look = styled(Patch, options, color=SKY, hatch="//", ec="white", lw=0, label="Others fit too")
    ax.barh(names, shared, left=only, **look)
    ax.set_ylim(len(names) + 0.4, -0.6)  # Likeliest at the top, with room below for the legend.
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if tallies:
        ax.legend(frameon=False, fontsize=11, loc="lower right", ncols=2)
    tied = [name for name, t in zip(names, tallies, strict=True) if t[1:3] == tallies[0][1:3]]
    named = tied if len(tied) <= 3 else [*tied[:2], "others that tie with them"]
    finding = f"Teach again: {listed(named)}" if tied else "No known mistake was found"
    wrong = sum(student.answered - student.correct for student in report.students)
    about = f"{plural(wrong, 'wrong answer')} from {plural(len(report.students), 'student')}"
    return finish(
        ax, title, finding, about, "Wrong answers that the mistake would explain", "Mistake"
    )
