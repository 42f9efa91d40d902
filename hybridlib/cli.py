"""The `hybridlib` command."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import hybridlib as hl
from hybridlib.course import copy_course
from hybridlib.errors import InputError

OUTPUTS = ("results.csv", "frontier.csv", "frontier.json", "report.html")
READING = {
    "items": "a table of item titles and genres",
    "users": "a table of user attributes",
    "user": "the user column: its name, or its number from 1",
    "item": "the item column",
    "value": "the rating or count column, or 'none' for a log of events",
    "time": "the time column, or 'none' to take the last row as the latest",
    "feedback": "ratings, counts or binary",
    "sep": "the separator",
    "decimal": "the decimal mark",
    "encoding": "the text encoding",
    "header": "the number of the row with the column names, or 'none'",
    "sheet": "the workbook's sheet",
    "items_id": "the id column of the items table",
    "title": "the title column of the items table",
    "genres": "the attribute columns of the items table, joined by commas",
    "users_id": "the id column of the users table",
    "attributes": "the attribute columns of the users table, joined by commas",
}


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if hasattr(sys.stdout, "reconfigure"):  # a redirected Windows console cannot encode ▲
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args.command(args)
    except InputError as error:
        print(f"hybridlib: {_with_flags(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("hybridlib: interrupted.", file=sys.stderr)
        return 130
    return 0


def _with_flags(message: str) -> str:
    """The library names its arguments as `sep=";"`. Here that is spelled `--sep ";"`."""
    return re.sub(
        rf'(?<= )({"|".join(READING)})=("?)',
        lambda found: f"--{found[1].replace('_', '-')}" + (found[2] and ' "'),
        message,
    )


def _run(args: argparse.Namespace) -> None:
    import pandas as pd

    from hybridlib.output import require_writable, to_csv, write_files
    from hybridlib.settings import SearchSettings

    def given(*names: str) -> dict[str, Any]:
        return {name: getattr(args, name) for name in names if getattr(args, name) is not None}

    # Whatever can be refused is refused before the work starts.
    search = given("generations", "population")
    SearchSettings(**search)
    require_writable(args.out)
    earlier = [name for name in OUTPUTS if (args.out / name).exists()]
    if earlier and not args.overwrite:
        raise InputError(
            f"{args.out} already has {earlier[0]}: choose another --out, or add --overwrite."
        )

    data = hl.load(args.source, **given(*READING))
    print(data, flush=True)
    study = hl.Study(data, args.seed, args.preset, **given("probe", "negatives"))
    print(study, flush=True)
    frontier = study.evolve(**search)
    print(frontier, flush=True)
    tables = {
        split: study.compare(frontier.picks(), split=split) for split in ("validation", "test")
    }
    print("", tables["test"].to_string(float_format="{:.4f}".format), sep="\n")

    from hybridlib.storage import frontier_json
    from hybridlib.views.report import report_html

    results = pd.concat(tables, names=["split"]).select_dtypes("number").swaplevel().reset_index()
    report = report_html(frontier, tables["test"])
    texts = (to_csv(results), to_csv(frontier.table), frontier_json(frontier), report)
    write_files({args.out / name: text for name, text in zip(OUTPUTS, texts, strict=True)})
    print(f"\nWrote {', '.join(OUTPUTS)} to {args.out}")


def _course(args: argparse.Namespace) -> None:
    copied, kept = copy_course(args.folder, args.solutions)
    print(f"Copied {len(copied)} files to {args.folder}.")
    if kept:
        print(f"Left {len(kept)} that were already there as they are.")
    print(f'Start with: jupyter lab "{args.folder / "notebooks"}"')


def _parser() -> argparse.ArgumentParser:
    def count_or_all(text: str) -> int | str:
        return text if text == "all" else int(text)

    def folder(text: str) -> Path:
        return Path(text).expanduser()

    parser = argparse.ArgumentParser(prog="hybridlib", description=hl.__doc__)
    commands = parser.add_subparsers(required=True, metavar="{run,course}")

    run = commands.add_parser("run", help="evolve a frontier and write its tables and report")
    run.set_defaults(command=_run)
    run.add_argument(
        "source", nargs="?", help="a named set, a file or a folder (default: the sample)"
    )
    run.add_argument("--out", type=folder, required=True, help="the folder to write to")
    run.add_argument("--overwrite", action="store_true", help="replace earlier results there")
    run.add_argument("--preset", choices=["default", "paper"], default="default")
    run.add_argument("--seed", type=int, default=0)
    run.add_argument("--generations", type=int)
    run.add_argument("--population", type=int)
    run.add_argument("--probe", type=float, help="the share of ratings held out for each split")
    run.add_argument("--negatives", type=count_or_all, help="a number, or 'all' for the catalogue")
    reading = run.add_argument_group("reading your own file (usually not needed)")
    for name, description in READING.items():
        reading.add_argument(f"--{name.replace('_', '-')}", help=description)

    course = commands.add_parser("course", help="copy the notebooks to a folder")
    course.set_defaults(command=_course)
    course.add_argument("folder", type=folder)
    course.add_argument("--solutions", action="store_true", help="include the worked solutions")
    return parser
