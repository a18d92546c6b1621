#!/usr/bin/env python3
"""Times real applications on OpenCL drivers, and on their own CPU code. Checks every result.

A ratio is another time over the first driver's, so above 1 that driver is the faster. The exit
status is 1 if it fails a workload.
"""

import argparse
import ast
import json
import os
import signal
import sys
from pathlib import Path

from measure import NATIVE, Settings, measure
from report import Report
from worker import Job

HERE = Path(__file__).resolve().parent
ALONE_SECONDS = 5


def driver(text: str) -> tuple[str, Path]:
    name, _, icd = text.partition("=")
    if not name or not icd:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=ICD")
    if not Path(icd).expanduser().exists():
        raise argparse.ArgumentTypeError(f"{icd} does not exist")
    return name, Path(icd).expanduser().absolute()


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("drivers", nargs="*", type=driver, metavar="NAME=ICD", help="an .icd file, or its folder")
    add("--only", metavar="A,B", help="run only these workloads, or those of these applications")
    add("--rounds", type=int, default=3, metavar="N", help="turns for each driver (default 3)")
    add("--timeout", type=float, default=90, metavar="SECONDS", help="for a step (default 90)")
    add("--json", type=Path, metavar="FILE", help="also write every figure here")
    add("--alone", metavar="NAME", help="repeat one workload in this environment, to profile it")
    add("--cases", type=Path, default=HERE / "cases", metavar="FOLDER", help="where workloads are")
    add(
        "--python",
        type=Path,
        default=HERE.parents[1] / "build/deps/apps/bin/python",
        metavar="PATH",
        help="one that has requirements.txt installed (default: what bench/apps/setup makes)",
    )
    return parser


def find_jobs(folder: Path, python: Path) -> list[Job]:
    """Parses the files, since importing them would load every application."""
    return [
        Job(python.absolute(), file, node.name)
        for file in sorted(folder.absolute().glob("*.py"))
        for node in ast.parse(file.read_bytes()).body
        if isinstance(node, ast.FunctionDef)
        and any(ast.unparse(mark).startswith("workload(") for mark in node.decorator_list)
    ]


def choose_jobs(parser: argparse.ArgumentParser, args: argparse.Namespace) -> list[Job]:
    known = find_jobs(args.cases, args.python)
    if not known:
        parser.error(f"{args.cases} has no workloads")
    names = [job.name for job in known]
    words = [args.alone] if args.alone else args.only.split(",") if args.only else names
    for word in words:
        if word not in names and (args.alone or all(word != job.file.stem for job in known)):
            parser.error(f"there is no workload '{word}'; choose from {', '.join(names)}")
    return [job for job in known if job.name in words or job.file.stem in words]


def check_options(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if bool(args.drivers) == bool(args.alone):
        parser.error("give either drivers or --alone")
    if len(dict(args.drivers)) != len(args.drivers) or NATIVE in dict(args.drivers):
        parser.error(f"each driver needs a name of its own, other than '{NATIVE}'")
    if args.rounds < 1 or not 0 < args.timeout < 1e6:
        parser.error("--rounds must be positive, and --timeout between 0 and a million")
    if args.json and (args.json.is_dir() or not args.json.parent.is_dir()):
        parser.error(f"{args.json} cannot be written")
    if not args.python.is_file():
        parser.error(f"{args.python} does not exist; run bench/apps/setup")


def main() -> int:
    parser = make_parser()
    args = parser.parse_intermixed_args()
    check_options(parser, args)
    jobs = choose_jobs(parser, args)
    if args.alone:
        os.execv(args.python, jobs[0].command("alone", ALONE_SECONDS))

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so as to clean up
    settings = Settings(dict(args.drivers), args.rounds, args.timeout)
    machine = {"cpus": len(os.sched_getaffinity(0)), "load_before": os.getloadavg()[0]}
    report = Report(list(settings.drivers))
    report.print_heading()
    for job in jobs:
        report.add(measure(job, settings))
    report.print_summary()
    if args.json:
        args.json.write_text(json.dumps(machine | report.as_json(), indent=1) + "\n")
    return 1 if report.failed() else 0


if __name__ == "__main__":
    sys.exit(main())
