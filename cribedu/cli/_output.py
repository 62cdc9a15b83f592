"""Print to consoles and pipes, whatever they can encode."""

import json
import sys
from contextlib import suppress
from typing import TextIO

from cribedu.notation import SUIT_SYMBOLS

_PLAIN = str.maketrans(
    {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()}
    | {"−": "-", "–": "-", "✓": "ok", "≈": "~", "“": '"', "”": '"'}
)


class NoReader(Exception):
    """The output is closed or full, or its reader, such as `head`, has had enough."""


def say(text: object) -> None:
    try:
        _write(str(text), sys.stdout)
    except (OSError, ValueError) as error:
        if not isinstance(error, BrokenPipeError):
            warn(f"cribedu: Cannot print the result: {getattr(error, 'strerror', error)}.")
        raise NoReader from error


def warn(text: object) -> None:
    with suppress(OSError, ValueError):  # There is nowhere left to report that.
        _write(str(text), sys.stderr)


def say_json(data: object) -> None:
    say(json.dumps(data, indent=2))


def _write(text: str, stream: TextIO | None) -> None:
    if stream is None:
        raise ValueError("the output is closed")
    encoding = stream.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(_PLAIN).encode(encoding, "backslashreplace").decode(encoding)
    print(text, file=stream, flush=True)
