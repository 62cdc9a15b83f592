"""The `cribedu` command: arguments in, one library call, text out."""

import os
import sys
import warnings
from collections.abc import Sequence

from cribedu.cli._arguments import parse
from cribedu.cli._output import NoReader, warn
from cribedu.notation import CribbageError

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 for success, 1 if some rows of a file were unusable, or 2 for bad input."""
    arguments = parse(list(sys.argv[1:] if argv is None else argv))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(f"Note: {message}")
            return int(arguments.run(arguments) or 0)
    except CribbageError as error:
        warn(f"cribedu: {error}")
        return 2
    except NoReader:
        if sys.stdout and not sys.stdout.closed:  # Or Python would fail again, flushing it at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        warn(f"cribedu: {error.strerror or error}{place}.")
        return 2
    except KeyboardInterrupt:
        return 130
