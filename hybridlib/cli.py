"""The `hybridlib` command."""

import argparse
import inspect
import io
import os
import re
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import pandas as pd

import hybridlib as hl
from hybridlib.course import copy_course, write_slides
from hybridlib.errors import InputError
from hybridlib.output import require_writable, to_csv, write_files
from hybridlib.settings import SearchSettings, Settings

OUTPUTS = ("results.csv", "frontier.csv", "frontier.json", "report.html")
READING = list(inspect.signature(hl.load).parameters)[1:]
SETTINGS = list(inspect.signature(Settings).parameters)
SEARCH = ["generations", "population", "seed"]
HOLDOUT = "random, time, or two dates or two files of pairs, joined by a comma"
HELP = {"holdout": HOLDOUT, "objectives": "two to five, as in accuracy,novelty,min:price"}


def main(argv: Sequence[str] | None = None) -> int:
    with redirect_stdout(_Console(sys.stdout)), redirect_stderr(_Console(sys.stderr)):
        try:
            args = _parser().parse_args(argv)
            args.command(args)
        except InputError as error:
            print(f"hybridlib: {_with_flags(str(error))}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("hybridlib: interrupted.", file=sys.stderr)
            return 130
    return 0


class _Console:
    """A stream that never stops the work, even if it is closed or lacks a character."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream or io.StringIO()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        try:
            print(text, end="", file=self.stream, flush=True)
        except UnicodeEncodeError:
            plain = text.translate(str.maketrans("▲▼−", "+--"))
            self.write(plain.encode(self.encoding, "replace").decode(self.encoding))
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
        return len(text)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _with_flags(message: str) -> str:
    """Advice for Python, such as `sep=";"` or `missing=[-1, 99]`, as it is typed here."""

    def typed(found: re.Match) -> str:
        value = found[2] or ""
        if value.startswith(("[", "(")):
            value = '"' + re.sub(r"[\"']?, [\"']?", ",", value[1:-1]).strip("\"'") + '"'
        if re.search("[$`]", value):  # a shell would expand these between double quotes
            value = f"'{value[1:-1]}'"
        return _flag(found[1]) + ("=" if re.match("[\"']?-", value) else " " * bool(value)) + value

    names = "|".join(READING + SETTINGS + SEARCH)
    message = message.replace('pass ("', 'pass holdout=("').replace("with pd.concat", "as one file")
    bare = rf"^({names})(?= must| needs)|(?<=lower )({names})(?=[ ,.])"
    message = re.sub(bare, r"\g<0>=", message)
    return re.sub(
        rf"""(?<![^ (])({names})=("[^"]*"|'[^']*'|[\[(].*?[\])]|-?\w+)?""", typed, message
    )


def _run(args: argparse.Namespace) -> None:
    from hybridlib.views.report import report_html

    def given(names: Iterable[str]) -> dict[str, Any]:
        return {name: getattr(args, name) for name in names if getattr(args, name) is not None}

    # Whatever can be refused is refused before the work starts.
    settings = {name: _value(name, text) for name, text in given(SETTINGS).items()}
    Settings(**settings), SearchSettings(**given(SEARCH))
    parts = settings["holdout"] if isinstance(settings.get("holdout"), list) else []
    if len(parts) not in (0, 2):
        raise InputError(f"holdout must be {HOLDOUT}.")
    files = [] if all(re.fullmatch(r"\d[-/.\d :T+Z]*", part) for part in parts) else parts
    _check_outputs(args, [*given(["source", "items", "users"]).values(), *files])
    if files:
        layout = given(["user", "item", "sep", "encoding", "header"])
        pairs = [hl.load(f, value="none", time="none", **layout).ratings.astype(str) for f in files]
        settings["holdout"] = [t.set_axis("(" + t["user"] + ", " + t["item"] + ")") for t in pairs]

    print(_with_flags(str(data := hl.load(args.source, **given(READING)))))
    print(study := hl.Study(data, args.seed or 0, args.preset, **settings))
    toolbox = study.toolbox(**given(["generations", "population"]))
    with _stopping_between_generations(toolbox):
        frontier = study.evolve(toolbox=toolbox)
        texts = {"frontier.json": frontier.to_json()}
        try:
            print(frontier)
            splits = {s: study.compare(frontier.picks(), split=s) for s in ("validation", "test")}
            print("", splits["test"].to_string(float_format="{:.4f}".format), sep="\n")
            results = pd.concat(splits, names=["split"]).select_dtypes("number").swaplevel()
            texts["results.csv"] = to_csv(results.reset_index())
            texts["frontier.csv"] = to_csv(frontier.table)
            texts["report.html"] = report_html(frontier, splits["test"])
            write_files({args.out / n: texts[n] for n in OUTPUTS}, overwrite=args.overwrite)
        except Exception:
            for parent in args.out, ".", None:  # None is the system's temporary folder
                with suppress(OSError, InputError):
                    spare = Path(tempfile.mkdtemp(prefix="results-", dir=parent))
                    write_files({spare / name: text for name, text in texts.items()})
                    print(f"hybridlib: kept {', '.join(texts)} in {spare}", file=sys.stderr)
                    break
            raise
        print(f"\nWrote {', '.join(OUTPUTS)} to {args.out}")


def _value(name: str, text: str) -> Any:
    if name in ("holdout", "objectives", "constituents") and text not in ("random", "time", "auto"):
        return [part.strip() for part in text.split(",")]
    for number in int, float:
        with suppress(ValueError):
            return number(text)
    return None if text.lower() == "none" else text


def _check_outputs(args: argparse.Namespace, sources: list[str]) -> None:
    inputs = [path for path in map(_path, sources) if os.path.exists(path)]  # noqa: PTH110
    inputs += [path for folder in inputs for path in folder.glob("*") if path.exists()]
    for path in (outputs := [args.out / name for name in OUTPUTS]):
        require_writable(path)
        if path.exists() and any(map(path.samefile, inputs)):
            raise InputError(f"The results would replace the input {path}: choose another --out.")
    if (earlier := list(filter(Path.exists, outputs))) and not args.overwrite:
        raise InputError(f"{earlier[0]} exists: choose another --out, or add --overwrite.")


@contextmanager
def _stopping_between_generations(toolbox: Any) -> Iterator[None]:
    """Ctrl-C, `kill` or a closed terminal ends the search, then waits for the files."""
    received: list[int] = []

    def select(*args: Any, otherwise: Any = toolbox.select) -> Any:
        if received:
            raise KeyboardInterrupt  # `evolve` then returns the frontier so far
        return otherwise(*args)

    toolbox.register("select", select)
    with ExitStack() as restore:
        for each in signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
            if (earlier := signal.getsignal(each)) != signal.SIG_IGN:  # as under nohup
                restore.callback(signal.signal, each, earlier)
                signal.signal(each, lambda number, _: received.append(number))
        yield
    for number in set(received) - {signal.SIGINT}:
        signal.raise_signal(number)


def _course(args: argparse.Namespace) -> None:
    _say_written(args.folder, *copy_course(args.folder, args.solutions))
    print(f'Start with: jupyter lab "{args.folder / "notebooks"}"')


def _slides(args: argparse.Namespace) -> None:
    _say_written(args.folder, *write_slides(args.folder))
    print("Open them in a browser. They need a network, for reveal.js and MathJax.")


def _say_written(folder: Path, written: list[Path], kept: list[Path]) -> None:
    print(f"Wrote {len(written)} files to {folder}.")
    if kept:
        print(f"Left {len(kept)} that were already there as they are.")


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's fails on "~name")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hybridlib", description=hl.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="evolve a frontier and write its tables and report")
    run.set_defaults(command=_run)
    run.formatter_class = argparse.RawDescriptionHelpFormatter
    run.add_argument("source", nargs="?", help="a named set, file or folder (default: the sample)")
    run.add_argument("--out", type=_path, required=True, help="the folder to write to")
    run.add_argument("--overwrite", action="store_true", help="replace earlier results there")
    run.add_argument("--preset", choices=["default", "paper"], default="default")
    for name in SEARCH + SETTINGS:
        run.add_argument(_flag(name), type=int if name in SEARCH else str, help=HELP.get(name))
    manual = _with_flags(inspect.getdoc(hl.load) or "").partition("\n\n")[2]
    reading = run.add_argument_group("reading your own data", manual.replace("%", "%%"))
    for name in READING:
        reading.add_argument(_flag(name))

    course = commands.add_parser("course", help="copy the notebooks to a folder")
    course.set_defaults(command=_course)
    course.add_argument("folder", type=_path)
    course.add_argument("--solutions", action="store_true", help="include the worked solutions")

    slides = commands.add_parser("slides", help="write each lesson as slides, to a folder")
    slides.set_defaults(command=_slides)
    slides.add_argument("folder", type=_path)
    return parser
