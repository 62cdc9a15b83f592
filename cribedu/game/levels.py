"""How well the computer plays."""

from cribedu.notation.keywords import Keyword


class Level(Keyword):
    """Weakest first."""

    RANDOM = "random"
    CASUAL = "casual"
    EXPERT = "expert"
