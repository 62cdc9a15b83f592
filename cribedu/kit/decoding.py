"""Turn the bytes of anyone's file into text."""

import re
from typing import NamedTuple

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "mac_roman"]
_NO_LIMIT = 100  # On how odd a text may look. A row of suit symbols looks very odd.


class Decoded(NamedTuple):
    text: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        """The older encodings cannot be told apart for sure, so the user should be told."""
        return self.encoding.startswith("utf")


def decode(data: bytes) -> Decoded:
    """The library's own first choice is the likeliest prose, which makes nonsense of a Russian
    name in an English table. Our files are mostly cards and numbers, so we take the plainest."""
    from charset_normalizer import from_bytes  # Late: few of the site's pages have it.

    found = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=_NO_LIMIT, preemptive_behaviour=False
    )
    return max((Decoded(str(match), match.encoding) for match in found), key=_share_of_ascii)


def _share_of_ascii(decoded: Decoded) -> float:
    return len(re.sub(r"[^\t\r\n -~]+", "", decoded.text)) / (len(decoded.text) or 1)
