"""The `cribedu` command: arguments in, one library call, text out.

After `main` come the commands, then their flags, and last the printing.
"""

import json
import os
import signal
import subprocess
import sys
import warnings
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from math import inf
from pathlib import Path
from typing import Any, TextIO

from cribedu import classroom
from cribedu.cards import parse_ranks_or_cards
from cribedu.display.files import checked_suffix, refuse_existing, to_path, write_new
from cribedu.display.words import plural
from cribedu.explanation import explain
from cribedu.game.analysis import analyse, how_exact
from cribedu.game.view import View
from cribedu.kit import lab as course
from cribedu.kit.coach import advice
from cribedu.kit.marking.report import WORKSHEET_FILES, canvas_file
from cribedu.kit.numbers import read_whole
from cribedu.kit.questions.mistakes import Difficulty, Topic
from cribedu.kit.typed import Typed, read_play, typed_cards, typed_show
from cribedu.notation import SUIT_SYMBOLS, CribbageError
from cribedu.odds import distributions
from cribedu.odds.conditions import read_starter
from cribedu.odds.discarding import Opponent, discards
from cribedu.odds.distributions import Distribution
from cribedu.scoring import PARTS


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Return 0 for success, 1 if some of a file was unusable, or 2 for bad input."""
    arguments = parse(list(sys.argv[1:] if argv is None else argv))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _warn(f"Note: {message}")
            return int(arguments.run(arguments) or 0)
    except CribbageError as error:
        _warn(f"cribedu: {error}")
        return 2
    except _NoReader:
        if sys.stdout and not sys.stdout.closed:  # Or Python would fail again, flushing it at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        _warn(f"cribedu: {error.strerror or error}{place}.")
        return 2
    except KeyboardInterrupt:
        return 130


# The commands. Each function's name is its command, and its docstring is its line in --help.


def lessons(args: Namespace) -> None:
    """Copy the lessons to a folder, never overwriting a file."""
    copied, existing = course.copy_lessons(args.folder, solutions=not args.no_solutions)
    _say(f"Copied {plural(len(copied), 'notebook')} to {args.folder}.")
    if existing:
        _say(f"Already there, and left unchanged: {', '.join(path.name for path in existing)}.")


def lab(args: Namespace) -> int:
    """Copy the lessons and open them in JupyterLab. Other flags go to Jupyter."""
    lessons(args)
    command = course.lab_command(args.folder, args.jupyter)
    if os.name == "posix":
        os.execve(command[0], command, course.lab_environment())
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for Jupyter to answer.
    return subprocess.call(command, env=course.lab_environment())


def site(args: Namespace) -> None:
    """Build the course as a website that needs no installing."""
    from cribedu.kit.site.build import build  # Late: no other command needs its libraries.

    paths = {name: getattr(args, name) for name in ("pyodide", "lessons", "editor")}
    build(args.folder, solutions=not args.no_solutions, say=_say, warn=_warning, **paths)
    folder = f'"{args.folder}"' if " " in str(args.folder) else args.folder
    if args.folder.suffix.lower() == ".zip":
        return _say(f"Built the site in {folder}. Upload that file to your web host.")
    _say(
        f"Built the site in {folder}.\n"
        f"To look at it, run this and open http://localhost:8000/\n"
        f"    python3 -m http.server --bind 127.0.0.1 --directory {folder}\n"
        "To publish it, copy that folder to any web host, such as GitHub Pages or your school's,\n"
        "and give out its address. With https, it also works offline after one visit."
    )


def _warning(words: str) -> None:
    _warn(f"Warning: {words}")


def score(args: Namespace) -> int:
    """Count a hand and explain every point, or score a table of hands."""
    if args.file:
        return _score_file(args)
    typed = typed_show(" ".join(args.cards), args.starter)
    count = explain(typed.cards, typed.starter, crib=args.crib)
    _say_what_was_assumed(args, *typed.notes)
    if args.json:
        _say_json(count.to_dict())
    else:
        _say(count)
    return 0


def _score_file(args: Namespace) -> int:
    if args.cards or args.starter or args.crib:
        raise CribbageError("With --file, the cards, starter and mode all come from its columns.")
    scored = classroom.score_file(args.file, encoding=args.encoding)
    if args.json:
        _say_json([count.to_dict() for count in scored])
    else:
        _say(scored)
    return _report_problems(scored.problems, scored.notes)


def distribution(args: Namespace) -> None:
    """Count exactly how many hands make each score."""
    holding, excluding = " ".join(args.holding), " ".join(args.excluding)
    named = [read_starter(args.starter), *parse_ranks_or_cards(excluding)]
    held = typed_cards(holding, named)
    excluded = typed_cards(excluding, [*named, *held.cards])
    data = distributions.distribution(
        crib=args.crib,
        holding=held.cards,
        starter=args.starter,
        excluding=excluded.cards,
        part=args.part,
    )
    if args.plot:
        _save_plot(data, args.plot)
    _say_what_was_assumed(args, *held.notes, *excluded.notes)
    if args.json:
        _say_json({"crib": args.crib, **_summary(data)})
    else:
        _say(data)


def _summary(data: Distribution) -> dict[str, object]:
    """Return a distribution as --json prints it, with a count for every score from 0 to 29."""
    counts = {str(points): data[points] for points in range(30)}
    return {"cases": data.cases, "mean": float(data.mean), "counts": counts}


def _save_plot(data: Distribution, path: Path) -> None:
    from matplotlib.figure import Figure

    from cribedu import plots
    from cribedu.plots.style import encoded

    ax = Figure(figsize=(9, 4.8), layout="constrained").subplots()
    write_new({path: encoded(plots.distribution(data, ax), path)})


def discard(args: Namespace) -> None:
    """Rank the ways to throw to the crib: two of six cards, or one of five."""
    typed = typed_cards(" ".join(args.cards))
    if args.scores:
        return _discard_to_win(args, typed)
    players = args.players or (3 if len(typed.cards) == 5 else 2)
    if players == 2 and len(typed.cards) == 5:
        raise CribbageError("A deal for two needs 6 cards. For five, use --players 3 or 4.")
    choices = discards(typed.cards, dealer=args.dealer, opponent=args.opponent, players=players)
    if not args.players and players == 3:
        _say_what_was_assumed(args, "Five cards were given, so this is for three players.")
    _say_what_was_assumed(args, *typed.notes)
    if not args.json:
        return _say(choices)
    rows = [
        {
            "keep": [card.code for card in choice.keep],
            "toss": [card.code for card in choice.toss],
            "hand": _summary(choice.hand),
            "crib": _summary(choice.crib),
            "net": float(choice.net),
        }
        for choice in choices
    ]
    _say_json(
        {
            "dealer": args.dealer,
            "opponent": args.opponent,
            "players": players,
            "assumptions": choices[0].assumptions,
            "choices": rows,
        }
    )


def _discard_to_win(args: Namespace, typed: Typed) -> None:
    asked_for_random = "opponent" in args.flags_seen and args.opponent == "random"
    if args.players not in (None, 2) or asked_for_random:
        raise CribbageError("--scores is for two players, and takes the opponent as skilled.")
    view = View.dealt(typed.cards, dealer=args.dealer, scores=args.scores)
    choices = analyse(view)
    _say_what_was_assumed(args, *typed.notes)
    if not args.json:
        return _say(f"{choices}\n{advice.throw_hint(view)}\n{how_exact(view)}")
    rows = [
        {
            "keep": [card.code for card in view.cards if card not in choice.cards],
            "toss": [card.code for card in choice.cards],
            "win": choice.win,
            "points": choice.points,
        }
        for choice in choices
    ]
    position = {"dealer": args.dealer, "scores": args.scores, "assumptions": how_exact(view)}
    _say_json(position | {"choices": rows})


def peg(args: Namespace) -> None:
    """Score the play card by card: one count, or all of it as players write it."""
    plays, notes, differences = read_play(" ".join(args.cards), last=args.last)
    if args.json:
        _say_json([play.to_dict() for play in plays])
    else:
        _say(plays)
    _say_what_was_assumed(args, *notes, *differences)


def worksheet(args: Namespace) -> None:
    """Write a printable worksheet, its key, and sheets for the answers."""
    options = ("topic", "hands", "seed", "students", "encoding", "name_column", "difficulty")
    classroom.worksheet(args.out, **{name: getattr(args, name) for name in options})
    for name in WORKSHEET_FILES:
        _say(f"Wrote {args.out / name}")


def mark(args: Namespace) -> int:
    """Mark a class's answers, and say what to teach again."""
    if args.canvas and args.canvas == args.out:
        raise CribbageError("--out and --canvas need two different files.")
    options = ("encoding", "key", "name_column", "students")
    report = classroom.mark(args.file, **{name: getattr(args, name) for name in options})
    for_canvas = {args.canvas: _for_canvas(report, args.canvas)} if args.canvas else {}
    if args.out:
        report.save(args.out)
    write_new(for_canvas)
    if args.json:
        _say_json(report.to_dict())
    else:
        _say(report)
    return _report_problems(report.problems, report.notes)


def _for_canvas(report: classroom.ClassReport, path: Path) -> bytes:
    checked_suffix(path, [".csv"])
    refuse_existing([path])
    if data := canvas_file(report):
        return data
    raise CribbageError(
        "Canvas needs a column 'ID', 'SIS User ID' or 'SIS Login ID', and neither the answers nor "
        "the class list has one. Export Canvas's gradebook, and give that with --students."
    )


def _say_what_was_assumed(args: Namespace, *notes: str) -> None:
    """Print notes on the input. With --json they go to stderr, so that the output stays JSON."""
    for note in notes:
        (_warn if args.json else _say)(note)


def _report_problems(problems: Sequence[object], notes: Sequence[str]) -> int:
    """Print a file's notes and problems to stderr, and give the exit status."""
    for note in notes:
        _warn(f"Note: {note}")
    for problem in problems:
        _warn(problem)
    return 1 if problems else 0


# The flags.

_CARDS = "like 5H 10S JC, or just 5 10 J"
_JUPYTER_SWITCHES = {"--no-browser", "--allow-root", "--debug", "--autoreload", "-y"}


class _Once(Action):
    """Store a flag's value, and say so if it is repeated. argparse would let the last one win."""

    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: Any, flag: Any = None
    ) -> None:
        flags_seen = vars(args).setdefault("flags_seen", set())
        if self.dest in flags_seen:
            if self.dest == "starter":
                parser.error("--starter is given twice, but there is only one starter")
            _warn(f"Note: {flag} is given twice. Using the last, {value}.")
        flags_seen.add(self.dest)
        setattr(args, self.dest, value)


def parse(words: list[str]) -> Namespace:
    """Read a command line. The result's `run` is the function of its command."""
    if words[:1] != ["lab"]:
        return _parser().parse_args(words)
    ours, for_jupyter = _split_lab_flags(words[1:])
    return _parser().parse_args(["lab", *ours], Namespace(jupyter=for_jupyter))


def _split_lab_flags(words: list[str]) -> tuple[list[str], list[str]]:
    """Part our words from Jupyter's. argparse would take the 9000 in --port 9000 for the folder."""
    ours: list[str] = []
    theirs: list[str] = []
    is_value = False
    for word in words:
        is_flag = word.startswith("-")
        is_ours = word in ("-h", "--help", "--no-solutions") or not (is_flag or is_value)
        (ours if is_ours else theirs).append(word)
        is_value = is_flag and not is_ours and "=" not in word and word not in _JUPYTER_SWITCHES
    return ours, theirs


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="cribedu", description="Learn cribbage scoring. Start with: cribedu lab"
    )
    parser.add_argument("--version", action="version", version=f"cribedu {version('cribedu')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Namespace], int | None], *flags: str) -> ArgumentParser:
        subparser = commands.add_parser(
            run.__name__, help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        subparser.set_defaults(run=run)
        subparser.register("action", None, _Once)
        _add_shared(subparser, flags)
        return subparser

    command(lab, "--no-solutions").add_argument(
        "folder", nargs="?", default="cribedu-lessons", type=to_path, help="default: %(default)s"
    )
    command(lessons, "--no-solutions").add_argument("folder", type=to_path)
    _add_site(command(site, "--no-solutions"))
    _add_score(command(score, "--crib", "--json", "--encoding"))
    _add_distribution(command(distribution, "--crib", "--json"))
    _add_discard(command(discard, "--json"))
    _add_peg(command(peg, "--json"))
    _add_worksheet(command(worksheet, "--encoding"))
    _add_mark(command(mark, "--json", "--encoding"))
    return parser


def _add_shared(parser: ArgumentParser, flags: tuple[str, ...]) -> None:
    switches = {
        "--no-solutions": "leave out the worked solutions",
        "--crib": "count as a crib",
        "--json": "print JSON",
    }
    for flag in flags:
        if flag == "--encoding":
            parser.add_argument(flag, help="of a text file that is not Unicode, like cp1251")
        else:
            parser.add_argument(flag, action="store_true", help=switches[flag])


def _add_site(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=to_path, help="or a file whose name ends in .zip")
    parser.add_argument(
        "--pyodide",
        type=to_path,
        metavar="PATH",
        help="npm's pyodide package, as a folder or a tarball; by default, npm fetches it",
    )
    parser.add_argument(
        "--editor",
        type=to_path,
        metavar="PATH",
        help="npm's prism-code-editor package, in the same way",
    )
    parser.add_argument(
        "--lessons",
        type=to_path,
        metavar="FOLDER",
        help="a folder of your own notebooks, which are run, in place of ours",
    )


def _add_score(parser: ArgumentParser) -> None:
    parser.add_argument("cards", nargs="*", help=f"{_CARDS}; the last of five is the starter")
    parser.add_argument("--starter", metavar="CARD")
    parser.add_argument("--file", type=to_path, help="score a CSV, TSV or xlsx table of hands")


def _add_distribution(parser: ArgumentParser) -> None:
    for flag, where in (("--holding", "in the hand"), ("--excluding", "elsewhere")):
        parser.add_argument(
            flag,
            nargs="+",
            action="extend",
            default=[],
            metavar="CARD",
            help=f"known to be {where}",
        )
    parser.add_argument("--starter", metavar="CARD", help="a card like 5H, or a rank like 5")
    parser.add_argument("--part", help=f"count only one of: {', '.join(PARTS)}")
    parser.add_argument(
        "--plot", type=to_path, metavar="FILE", help="also draw a new .png, .svg or .pdf"
    )


def _whole_argument(typed: str) -> int:
    """Read a flag's number. The library checks its range, and a seed may be negative."""
    try:
        return read_whole(typed, "its value", least=-inf)
    except CribbageError as error:
        raise ArgumentTypeError(str(error)) from None


def _add_discard(parser: ArgumentParser) -> None:
    parser.add_argument("cards", nargs="+", help=f"six cards or five, {_CARDS}")
    parser.add_argument("--opponent", type=str.lower, choices=list(Opponent), default="random")
    parser.add_argument(
        "--scores",
        type=_whole_argument,
        nargs=2,
        metavar=("MINE", "THEIRS"),
        help="rank by the chance of winning from these",
    )
    parser.add_argument(
        "--players", type=_whole_argument, choices=(2, 3, 4), help="default: 2, or 3 for five cards"
    )
    seat = parser.add_mutually_exclusive_group(required=True)
    seat.add_argument("--dealer", action="store_true", help="the crib is yours")
    seat.add_argument("--pone", action="store_true", help="the crib is your opponent's")


def _add_peg(parser: ArgumentParser) -> None:
    parser.add_argument("cards", nargs="+", help="in the order laid, like 4 6 5 or '7 8 (15-2) 9'")
    parser.add_argument("--last", action="store_true", help="the final card ended the count")


def _add_worksheet(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--topic", default="mixed", help=f"one or more, with commas: {', '.join(Topic)}"
    )
    parser.add_argument(
        "--hands", type=_whole_argument, default=8, metavar="N", help="each; default: %(default)s"
    )
    parser.add_argument(
        "--difficulty", type=str.lower, choices=list(Difficulty), default="standard"
    )
    parser.add_argument("--seed", type=_whole_argument, help="the same seed gives the same files")
    parser.add_argument(
        "--students", type=to_path, metavar="FILE", help="one name a line, or a table"
    )
    parser.add_argument("--name-column", metavar="HEADING", help="of the names in the class list")
    parser.add_argument("--out", type=to_path, required=True, metavar="DIR")


def _add_mark(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=to_path,
        help="filled-in answers, a form's export, or a folder or zip of hand-ins",
    )
    parser.add_argument(
        "--key", type=to_path, metavar="FOLDER", help="the worksheet of a gradebook"
    )
    parser.add_argument("--name-column", metavar="HEADING", help="the column that has the names")
    parser.add_argument("--students", type=to_path, metavar="FILE", help="to say who is missing")
    parser.add_argument(
        "--out",
        type=to_path,
        metavar="FILE",
        help="also save a new .csv, .xlsx, .html, .txt or .json",
    )
    parser.add_argument(
        "--canvas",
        type=to_path,
        metavar="FILE",
        help="also save a new .csv for Canvas's gradebook to import",
    )


# Printing to consoles and pipes, whatever they can encode.

_PLAIN = str.maketrans(
    {symbol: suit for suit, symbol in SUIT_SYMBOLS.items()}
    | {"−": "-", "–": "-", "✓": "ok", "≈": "~", "“": '"', "”": '"'}
)


class _NoReader(Exception):
    """The output is closed or full, or its reader, such as `head`, has had enough."""


def _say(text: object) -> None:
    try:
        _write(str(text), sys.stdout)
    except (OSError, ValueError) as error:
        if not isinstance(error, BrokenPipeError):
            _warn(f"cribedu: Cannot print the result: {getattr(error, 'strerror', error)}.")
        raise _NoReader from error


def _warn(text: object) -> None:
    with suppress(OSError, ValueError):  # There is nowhere left to report that.
        _write(str(text), sys.stderr)


def _say_json(data: object) -> None:
    _say(json.dumps(data, indent=2))


def _write(text: str, stream: TextIO | None) -> None:
    """Print a line, with plain letters in place of any symbols that the stream cannot encode."""
    if stream is None:
        raise ValueError("the output is closed")
    encoding = stream.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(_PLAIN).encode(encoding, "backslashreplace").decode(encoding)
    print(text, file=stream, flush=True)
