"""What a distribution is of, for its titles and captions."""

from dataclasses import dataclass

from cribedu.notation.words import plural

_MOST_CASES_SAID = 10**12


@dataclass(frozen=True, slots=True)
class Subject:
    """Anything but a `Conditions`, which can say more about itself."""

    label: str
    exhaustive: bool = False
    """Whether every case was counted, so that a score with none is impossible."""
    weighted: bool = False
    """Whether the counts are only weights, from a model."""
    terms: tuple[str, ...] = ()
    """What was added up, if this is a sum."""

    axis = "Score"
    part = None
    starter = None

    def scoring(self, points: object) -> str:
        return f"a score of {points}"

    def caption(self, cases: int | None = None) -> str:
        if cases is None or self.weighted or cases > _MOST_CASES_SAID:
            return self.label or "scores"
        return f"{self.label} ({plural(cases, 'case')})" if self.label else plural(cases, "score")
