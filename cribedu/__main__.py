"""`python -m cribedu` is the `cribedu` command."""

import os
import sys

if __name__ == "__main__":
    # -m puts this folder first, where a learner's own random.py would be taken for Python's.
    if sys.path[0] == os.getcwd():
        sys.path.append(sys.path.pop(0))
    from cribedu.kit.cli import main

    raise SystemExit(main())
