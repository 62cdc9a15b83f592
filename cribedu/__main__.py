"""`python -m cribedu` is the `cribedu` command."""

from cribedu.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
