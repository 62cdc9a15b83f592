"""Print to consoles and pipes, whatever they can encode."""

import json
import sys
from typing import TextIO

from cribedu.cards import SUIT_SYMBOLS

_PLAIN = str.maketrans({symbol: suit for suit, symbol in SUIT_SYMBOLS.items()} | {"−": "-"})


def say(text: object) -> None:
    _write(str(text), sys.stdout)


def warn(text: object) -> None:
    _write(str(text), sys.stderr)


def say_json(data: object) -> None:
    say(json.dumps(data, indent=2))


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(_PLAIN).encode(encoding, "backslashreplace").decode(encoding)
    print(text, file=stream, flush=True)
