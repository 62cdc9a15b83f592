"""Turn the bytes of anyone's file into text, in whichever encoding chardet finds."""

from typing import NamedTuple

_CERTAIN = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
)
# What Excel's plain "CSV" is on Windows and on a Mac, in western Europe and the Americas.
_GUESSED = ("cp1252", "mac-roman")


class Decoded(NamedTuple):
    text: str
    guess: str | None
    """The encoding, if it is an older one that cannot be known for sure. Tell the user of it."""


def decode(data: bytes) -> Decoded:
    """Read bytes as text. A byte that is not text in the encoding becomes U+FFFD."""
    import chardet  # Late: few of the site's pages have it.

    detected = chardet.detect(
        data,
        include_encodings=_CERTAIN + _GUESSED,
        max_bytes=len(data) + 1,  # The only accent in a file may be in its last row.
        prefer_superset=False,
        compat_names=False,
    )
    encoding = detected["encoding"] or "utf-8"  # None means that it does not look like text.
    return Decoded(data.decode(encoding, "replace"), encoding if encoding in _GUESSED else None)
