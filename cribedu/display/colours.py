"""Every colour that cribedu uses, for HTML, matplotlib and the style sheets alike.

The main hues come from Okabe and Ito's palette, which colour-blind readers can tell apart. A style
sheet names a colour from this table as a variable, so `DEEP_BLUE` is `var(--cb-deep-blue)`.
"""

# These show well on a light page and on a dark page.
BLUE = "#2b8cc9"
SKY = "#56b4e9"
GREEN = "#009e73"
AMBER = "#e69f00"
ORANGE = "#d55e00"
PINK = "#cc79a7"
RED = "#d8283a"
GREY = "#888888"

# These are dark enough to carry white words.
DEEP_BLUE = "#0072b2"
NAVY = "#005a8f"
DEEP_GREEN = "#007a5a"
OCHRE = "#8a6100"
RUST = "#b84a00"
PLUM = "#a2478a"
DEEP_RED = "#c00018"

# These are light enough to carry black words.
PALE_BLUE = "#bfe4fc"
PALE_AMBER = "#f5c451"
PALE_GREY = "#dddddd"
CREAM = "#fdf3d7"

WHITE = "#ffffff"
INK = "#111111"
DARK_GREY = "#555555"

# The card table and the board.
BAIZE = "#1d5c45"
CHALK = "#e8f3ee"
WOOD = "#ecd3a3"
DARK_WOOD = "#4a3417"

# The site's pages, in the light theme and then in the dark theme.
PAPER = "#fffefb"
SHADE = "#f1efe8"
NIGHT_PAPER = "#17181a"
NIGHT_SHADE = "#26282c"
NIGHT_INK = "#e9e7e2"
NIGHT_BLUE = "#7cc4f2"
NIGHT_RED = "#ff8a8a"

SERIES = (BLUE, AMBER, GREEN, PINK, ORANGE, GREY)
"""The colours of up to six series in one chart."""

ORANGE_TO_BLUE = (
    "#8c3b04", "#c2570a", "#ec8a35", "#f8bb7e", "#fde6cc",
    "#dcebf6", "#a6cbe6", "#62a4d3", "#2b7bba", "#0b4f8f",
)  # fmt: skip
"""A colour for each tenth of a chance, from 0 to 1."""


def tint(colour: str, opacity: float) -> str:
    """Make a colour see-through, so that words on it can be read in either theme."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity:.2g})"


def css_variables() -> str:
    """Write this table as a CSS rule, to go before a style sheet.

    Each colour also has a variable that ends in `-rgb`, for use as `rgb(var(--cb-grey-rgb) / 0.1)`.
    """
    declarations = []
    for name, colour in globals().items():
        if name.isupper() and isinstance(colour, str):
            variable = f"--cb-{name.lower().replace('_', '-')}"
            channels = " ".join(map(str, bytes.fromhex(colour.removeprefix("#"))))
            declarations.append(f"{variable}: {colour}; {variable}-rgb: {channels};")
    return f":root {{ {' '.join(declarations)} }}\n"
