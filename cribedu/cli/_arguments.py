"""The commands and their flags."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from cribedu.cli import _commands
from cribedu.cli._output import warn
from cribedu.display.files import to_path
from cribedu.odds.discarding import Opponent
from cribedu.questions.topics import Difficulty, Topic
from cribedu.scoring import PARTS

_CARDS = "like 5H 10S JC, or just 5 10 J"
_JUPYTER_SWITCHES = {"--no-browser", "--allow-root", "--debug", "--autoreload", "-y"}


class _Once(Action):
    """argparse lets the last of a repeated flag win in silence."""

    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: Any, flag: Any = None
    ) -> None:
        given = vars(args).setdefault("given", set())
        if self.dest in given:
            if self.dest == "starter":
                parser.error("--starter is given twice, but there is only one starter")
            warn(f"Note: {flag} is given twice. Using the last, {value}.")
        given.add(self.dest)
        setattr(args, self.dest, value)


def parse(words: list[str]) -> Namespace:
    if words[:1] != ["lab"]:
        return _parser().parse_args(words)
    ours, for_jupyter = _split_lab_flags(words[1:])
    return _parser().parse_args(["lab", *ours], Namespace(jupyter=for_jupyter))


def _split_lab_flags(words: list[str]) -> tuple[list[str], list[str]]:
    """argparse would take the 9000 in `--port 9000` for the folder."""
    ours: list[str] = []
    theirs: list[str] = []
    is_value = False
    for word in words:
        is_flag = word.startswith("-")
        mine = word in ("-h", "--help", "--no-solutions") or not (is_flag or is_value)
        (ours if mine else theirs).append(word)
        is_value = is_flag and not mine and "=" not in word and word not in _JUPYTER_SWITCHES
    return ours, theirs


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cribedu", description="Learn cribbage scoring. Start with: cribedu lab"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Namespace], int | None], *flags: str) -> ArgumentParser:
        sub = commands.add_parser(
            run.__name__, help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        sub.set_defaults(run=run)
        sub.register("action", None, _Once)
        _add_shared(sub, flags)
        return sub

    command(_commands.lab, "--no-solutions").add_argument(
        "folder", nargs="?", default="cribedu-lessons", type=to_path, help="default: %(default)s"
    )
    command(_commands.lessons, "--no-solutions").add_argument("folder", type=to_path)
    _add_site(command(_commands.site, "--no-solutions"))
    _add_score(command(_commands.score, "--crib", "--json", "--encoding"))
    _add_distribution(command(_commands.distribution, "--crib", "--json"))
    _add_discard(command(_commands.discard, "--json"))
    _add_peg(command(_commands.peg, "--json"))
    _add_worksheet(command(_commands.worksheet, "--encoding"))
    _add_mark(command(_commands.mark, "--json", "--encoding"))
    return parser


def _add_shared(sub: ArgumentParser, flags: tuple[str, ...]) -> None:
    switches = {
        "--no-solutions": "leave out the worked solutions",
        "--crib": "count as a crib",
        "--json": "print JSON",
    }
    for flag in flags:
        if flag == "--encoding":
            sub.add_argument(flag, help="of a text file that is not Unicode, like cp1251")
        else:
            sub.add_argument(flag, action="store_true", help=switches[flag])


def _add_site(sub: ArgumentParser) -> None:
    sub.add_argument("folder", type=to_path)
    about = "npm's pyodide package, as a folder or a tarball; by default, npm fetches it"
    sub.add_argument("--pyodide", type=to_path, metavar="PATH", help=about)
    about = "npm's prism-code-editor package, in the same way"
    sub.add_argument("--editor", type=to_path, metavar="PATH", help=about)
    about = "a folder of your own notebooks, which are run, in place of ours"
    sub.add_argument("--lessons", type=to_path, metavar="FOLDER", help=about)


def _add_score(sub: ArgumentParser) -> None:
    sub.add_argument("cards", nargs="*", help=f"{_CARDS}; the last of five is the starter")
    sub.add_argument("--starter", metavar="CARD")
    sub.add_argument("--file", type=to_path, help="score a CSV, TSV or xlsx table of hands")


def _add_distribution(sub: ArgumentParser) -> None:
    for flag, where in (("--holding", "in the hand"), ("--excluding", "elsewhere")):
        sub.add_argument(
            flag,
            nargs="+",
            action="extend",
            default=[],
            metavar="CARD",
            help=f"known to be {where}",
        )
    sub.add_argument("--starter", metavar="CARD", help="a card like 5H, or a rank like 5")
    sub.add_argument("--part", help=f"count only one of: {', '.join(PARTS)}")
    sub.add_argument(
        "--plot", type=to_path, metavar="FILE", help="also draw a new .png, .svg or .pdf"
    )


def _add_discard(sub: ArgumentParser) -> None:
    sub.add_argument("cards", nargs="+", help=f"six cards or five, {_CARDS}")
    sub.add_argument("--opponent", type=str.lower, choices=list(Opponent), default="random")
    sub.add_argument(
        "--scores",
        type=int,
        nargs=2,
        metavar=("MINE", "THEIRS"),
        help="rank by the chance of winning from these",
    )
    sub.add_argument(
        "--players", type=int, choices=(2, 3, 4), help="default: 2, or 3 for five cards"
    )
    seat = sub.add_mutually_exclusive_group(required=True)
    seat.add_argument("--dealer", action="store_true", help="the crib is yours")
    seat.add_argument("--pone", action="store_true", help="the crib is your opponent's")


def _add_peg(sub: ArgumentParser) -> None:
    sub.add_argument("cards", nargs="+", help="in the order laid, like 4 6 5 or '7 8 (15-2) 9'")
    sub.add_argument("--last", action="store_true", help="the final card ended the count")


def _add_worksheet(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--topic", default="mixed", help=f"one or more, with commas: {', '.join(Topic)}"
    )
    sub.add_argument("--hands", type=int, default=8, metavar="N", help="each; default: %(default)s")
    sub.add_argument("--difficulty", type=str.lower, choices=list(Difficulty), default="standard")
    sub.add_argument("--seed", type=int, help="the same seed gives the same files")
    sub.add_argument("--students", type=to_path, metavar="FILE", help="one name a line, or a table")
    sub.add_argument("--name-column", metavar="HEADING", help="of the names in the class list")
    sub.add_argument("--out", type=to_path, required=True, metavar="DIR")


def _add_mark(sub: ArgumentParser) -> None:
    sub.add_argument(
        "file",
        type=to_path,
        help="filled-in answers, a form's export, or a folder or zip of hand-ins",
    )
    sub.add_argument("--key", type=to_path, metavar="FOLDER", help="the worksheet of a gradebook")
    sub.add_argument("--name-column", metavar="HEADING", help="the column that has the names")
    sub.add_argument("--students", type=to_path, metavar="FILE", help="to say who is missing")
    sub.add_argument(
        "--out",
        type=to_path,
        metavar="FILE",
        help="also save a new .csv, .xlsx, .html, .txt or .json",
    )
    about = "also save a new .csv for Canvas's gradebook to import"
    sub.add_argument("--canvas", type=to_path, metavar="FILE", help=about)
