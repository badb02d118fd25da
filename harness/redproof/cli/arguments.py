"""The command line's grammar."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from redproof.model import Shard

DEFAULT_OUT = Path("reports", "redproof")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"redproof {version('redproof')}")
        parser.exit()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    own = list(argv[: argv.index("--")] if "--" in argv else argv)
    parser = _parser()
    options = parser.parse_args(own if own[:1] in (["run"], ["replay"]) else argv)
    options.own_words = own
    options.test_args = tuple(argv[len(own) + 1 :])
    if getattr(options, "update_baseline", False) and not options.baseline:
        parser.error("--update-baseline needs --baseline FILE")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="redproof", description="If this bug came back, would any test go red?"
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, text: str, **more: Any) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=text, description=text, allow_abbrev=False, **more)
        added.set_defaults(module=module)
        return added

    passing_on = "Arguments after -- go to the test runner, which runs in the project's folder."
    run = command("run", "run", "put defects back and report which guards go red", epilog=passing_on)
    _add_project(run)
    _add_choice(run)
    _add_run_options(run)
    run.add_argument("--since", metavar="REF", help="only the mutants that the change since REF can affect")
    run.add_argument("--only", metavar="ID", action="append", default=[], help="only this mutant")
    run.set_defaults(fixes=[])

    listing = command("list", "listing", "list sites and mutants; nothing is run")
    _add_project(listing)
    _add_choice(listing)

    show = command("show", "show", "one mutant: its diff, twin, guards and remedy")
    show.add_argument("id", metavar="ID")
    _add_project(show)
    show.add_argument("--patch", action="store_true", help="print only a patch for git apply")
    show.add_argument("--twin", action="store_true", help="print only the twin's patch")
    show.add_argument("--out", metavar="DIR", type=Path, help="where the run wrote its results")

    explain = command("explain", "explain", "the catalogue of defect classes")
    explain.add_argument("name", metavar="CLASS", nargs="?")
    _add_project(explain, "--project")

    lint = command("lint", "lint", "defects that are in the code now")
    lint.add_argument("paths", metavar="PATH", nargs="*", type=Path)
    lint.add_argument(
        "--class", dest="classes", metavar="NAME", action="append", default=[], help="only this class"
    )
    lint.add_argument("--settings", metavar="FILE", type=Path, help="settings laid over the project's own")

    replay = command("replay", "run", "undo bug fixes and see what goes red", epilog=passing_on)
    replay.add_argument("fixes", metavar="COMMIT", nargs="+", help="a commit, or a patch file")
    _add_project(replay, "--project")
    _add_run_options(replay)
    replay.set_defaults(classes=[], generic=False, since=None, only=[])

    merge = command("merge", "merge", "join the results of shards")
    merge.add_argument("parts", metavar="DIR", nargs="+", type=Path)
    merge.add_argument("--out", metavar="DIR", type=Path, required=True)
    _add_gate_options(merge)

    demo = command("demo", "demo", "audit the sample service with a lenient and a strict suite")
    demo.add_argument("--out", metavar="DIR", type=Path, default=DEFAULT_OUT, help="default: %(default)s")
    demo.add_argument(
        "--lab", metavar="DIR", type=Path, help="also leave an editable copy of the sample, with a lab"
    )
    _add_jobs(demo)
    return parser


def _add_project(parser: argparse.ArgumentParser, name: str = "project") -> None:
    arity: dict[str, Any] = {} if name.startswith("-") else {"nargs": "?"}
    parser.add_argument(
        name, metavar="PROJECT", type=Path, default=Path(), help="default: this folder", **arity
    )
    parser.add_argument("--settings", metavar="FILE", type=Path, help="settings laid over the project's own")


def _add_choice(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--class", dest="classes", metavar="NAME", action="append", default=[], help="only this class, gated")
    add("--generic", action="store_true", help="add mutmut's classic mutants")


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--python", metavar="PATH", help="the project's Python; default: the active environment, or .venv")
    _add_jobs(parser)
    add("--out", metavar="DIR", type=Path, help=f"default: {DEFAULT_OUT} in the project")
    add("--shard", metavar="K/N", type=_shard, help="only the Kth of N equal parts")
    add(
        "--full-matrix",
        action="store_true",
        help="name every red test of a generic mutant, not just the first",
    )
    add("--verify", action="store_true", help="judge everything again the plain way")
    add("--no-cache", action="store_true", help="neither read nor write .redproof/")
    _add_gate_options(parser)


def _add_gate_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--baseline", metavar="FILE", type=Path, help="gaps that are accepted")
    add("--update-baseline", action="store_true", help="accept today's gaps")
    add("--fail-under", metavar="PERCENT", type=_percent, help="fail if fewer mutants than this are caught")
    add(
        "--compare",
        metavar="RESULTS",
        type=Path,
        help="an earlier run; default: the one in the output folder",
    )


def _add_jobs(parser: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    parser.add_argument("--jobs", metavar="N", type=_jobs, default=cores, help="workers; default: one a core")


def _jobs(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 256):
        raise argparse.ArgumentTypeError(f"{text} is not a number from 1 to 256")
    return int(text)


def _shard(text: str) -> Shard:
    parts = re.fullmatch(r"(\d+)/(\d+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise argparse.ArgumentTypeError(f"{text} is not K/N with K from 1 to N, as in 2/4")
    return Shard(int(parts[1]), int(parts[2]))


def _percent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?%?", text) or float(text.rstrip("%")) > 100:
        raise argparse.ArgumentTypeError(f"{text} is not a percentage from 0 to 100")
    return float(text.rstrip("%"))
