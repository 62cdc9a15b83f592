"""What each command does. Its docstring is its line in `cribedu --help`."""

import os
import signal
import subprocess
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from cribedu import classroom, course
from cribedu.cards import parse_ranks_or_cards
from cribedu.classroom.gradebook import canvas_file
from cribedu.classroom.worksheets import FILES
from cribedu.cli._output import say, say_json, warn
from cribedu.coach import throwing
from cribedu.display.files import checked_suffix, refuse_existing, write_new
from cribedu.display.words import plural
from cribedu.explanation import explain
from cribedu.game.analysis import analyse, how_exact
from cribedu.game.view import View
from cribedu.kit.typed import Typed, read_play, typed_cards, typed_show
from cribedu.notation import CribbageError
from cribedu.odds import distributions
from cribedu.odds.conditions import read_starter
from cribedu.odds.discarding import discards
from cribedu.odds.distributions import Distribution


def lessons(args: Namespace) -> None:
    """Copy the lessons to a folder, never overwriting a file."""
    copied, existing = course.copy_lessons(args.folder, solutions=not args.no_solutions)
    say(f"Copied {plural(len(copied), 'notebook')} to {args.folder}.")
    if existing:
        say(f"Already there, and left unchanged: {', '.join(path.name for path in existing)}.")


def lab(args: Namespace) -> int:
    """Copy the lessons and open them in JupyterLab. Other flags go to Jupyter."""
    lessons(args)
    command = course.lab_command(args.folder, args.jupyter)
    if os.name == "posix":
        os.execve(command[0], command, course.lab_environment(args.folder))
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for Jupyter to answer.
    return subprocess.call(command, env=course.lab_environment(args.folder))


def site(args: Namespace) -> None:
    """Build the course as a website that needs no installing."""
    from cribedu.site.build import build  # Late: no other command needs its libraries.

    given = {name: getattr(args, name) for name in ("pyodide", "lessons", "editor")}
    build(args.folder, solutions=not args.no_solutions, say=say, warn=_warning, **given)
    folder = f'"{args.folder}"' if " " in str(args.folder) else args.folder
    say(
        f"Built the site in {folder}.\n"
        f"To look at it, run this and open http://localhost:8000/\n"
        f"    python3 -m http.server --bind 127.0.0.1 --directory {folder}\n"
        "To publish it, copy that folder to any web host, such as GitHub Pages or your school's,\n"
        "and give out its address. With https, it also works offline after one visit."
    )


def _warning(words: str) -> None:
    warn(f"Warning: {words}")


def score(args: Namespace) -> int:
    """Count a hand and explain every point, or score a table of hands."""
    if args.file:
        return _score_file(args)
    typed = typed_show(" ".join(args.cards), args.starter)
    count = explain(typed.cards, typed.starter, crib=args.crib)
    _say_what_was_assumed(args, *typed.notes)
    say_json(count.to_dict()) if args.json else say(count)
    return 0


def _score_file(args: Namespace) -> int:
    if args.cards or args.starter or args.crib:
        raise CribbageError("With --file, the cards, starter and mode all come from its columns.")
    scored = classroom.score_file(args.file, encoding=args.encoding)
    say_json([count.to_dict() for count in scored]) if args.json else say(scored)
    return _report_problems(scored.problems, scored.notes)


def distribution(args: Namespace) -> None:
    """Count exactly how many hands make each score."""
    texts = " ".join(args.holding), " ".join(args.excluding)
    named = [read_starter(args.starter), *parse_ranks_or_cards(texts[1])]
    held = typed_cards(texts[0], named)
    gone = typed_cards(texts[1], [*named, *held.cards])
    data = distributions.distribution(
        crib=args.crib,
        holding=held.cards,
        starter=args.starter,
        excluding=gone.cards,
        part=args.part,
    )
    if args.plot:
        _save_plot(data, args.plot)
    _say_what_was_assumed(args, *held.notes, *gone.notes)
    say_json({"crib": args.crib, **_summary(data)}) if args.json else say(data)


def _summary(data: Distribution) -> dict[str, object]:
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
        return say(choices)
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
    say_json(
        {
            "dealer": args.dealer,
            "opponent": args.opponent,
            "players": players,
            "assumptions": choices[0].assumptions,
            "choices": rows,
        }
    )


def _discard_to_win(args: Namespace, typed: Typed) -> None:
    if args.players not in (None, 2) or ("opponent" in args.given and args.opponent == "random"):
        raise CribbageError("--scores is for two players, and takes the opponent as skilled.")
    view = View.dealt(typed.cards, dealer=args.dealer, scores=args.scores)
    choices = analyse(view)
    _say_what_was_assumed(args, *typed.notes)
    if not args.json:
        return say(f"{choices}\n{throwing.hint(view)}\n{how_exact(view)}")
    rows = [
        {
            "keep": [card.code for card in view.cards if card not in choice.cards],
            "toss": [card.code for card in choice.cards],
            "win": choice.win,
            "points": choice.points,
        }
        for choice in choices
    ]
    about = {"dealer": args.dealer, "scores": args.scores, "assumptions": how_exact(view)}
    say_json(about | {"choices": rows})


def peg(args: Namespace) -> None:
    """Score the play card by card: one count, or all of it as players write it."""
    plays, notes, differences = read_play(" ".join(args.cards), last=args.last)
    say_json([play.to_dict() for play in plays]) if args.json else say(plays)
    _say_what_was_assumed(args, *notes, *differences)


def worksheet(args: Namespace) -> None:
    """Write a printable worksheet, its key, and sheets for the answers."""
    options = ("topic", "hands", "seed", "students", "encoding", "name_column", "difficulty")
    classroom.worksheet(args.out, **{name: getattr(args, name) for name in options})
    for name in FILES:
        say(f"Wrote {args.out / name}")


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
    say_json(report.to_dict()) if args.json else say(report)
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
    for note in notes:
        (warn if args.json else say)(note)


def _report_problems(problems: Sequence[object], notes: Sequence[str]) -> int:
    for note in notes:
        warn(f"Note: {note}")
    for problem in problems:
        warn(problem)
    return 1 if problems else 0
