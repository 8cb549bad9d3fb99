"""Reads the command line. `kirana-lab ask` calls `ask` in ask.py with its options, and so on."""

import argparse
import sys
from importlib import import_module

from helpers.cli.terminal import tell
from helpers.models import ModelError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="kirana-lab",
        description="With no command, opens your copy of the course. Other flags go to JupyterLab.",
    )
    top.add_argument("--author", action="store_true", help="open a checkout's own notebooks")
    commands = top.add_subparsers(dest="command")
    ask = commands.add_parser("ask", help="ask the kirana assistant")
    ask.add_argument("question", nargs="*", help="leave it out for a chat")
    ask.add_argument("--csv", metavar="FILE", help="your own shop file, with item, price and qty")
    ask.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="price=MRP",
        help="the heading to read for item, price, qty or gst; may be repeated",
    )
    ask.add_argument("--writes", action="store_true", help="add update_stock; needs --csv")
    ask.add_argument("--json", action="store_true", help="print the whole turn as one JSON object")
    model = commands.add_parser("model", help="install the course model")
    choice = model.add_mutually_exclusive_group()
    choice.add_argument("--stop", action="store_true", help="stop it now, to free its memory")
    choice.add_argument("--serve", metavar="HOST:PORT", help="run it for a class, until Ctrl+C")
    serve = commands.add_parser("serve", help="serve the course model to your own programs")
    serve.add_argument("--port", type=int, default=8642, help="default: %(default)s")
    commands.add_parser("doctor", help="check the set-up")
    grade = commands.add_parser("grade", help="for instructors: mark a folder of hand-ins")
    grade.add_argument("folder")
    grade.add_argument("--out", metavar="FILE", help="a new CSV file; default: standard output")
    site = commands.add_parser("site", help="for instructors: build the course as a web site")
    site.add_argument("--out", metavar="FOLDER", help="default: ./site")
    record = commands.add_parser("record", help="for authors: record replies, refresh outputs")
    record.add_argument("notebooks", nargs="*", help="default: all of them")
    record.add_argument("--prune", action="store_true", help="delete recordings that nothing uses")
    return top


def dispatch(arguments: list[str]) -> int:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        return import_module("helpers.cli.launch").launch(arguments)
    options = vars(parser().parse_args(arguments))
    name = options.pop("command")
    del options["author"]  # the parser has it only for --help
    module = import_module(f"helpers.cli.{name}")  # only this one, since some are slow to import
    return getattr(module, name)(**options)


def main() -> int:
    try:
        return dispatch(sys.argv[1:])
    except ModelError as error:
        tell(str(error))
        return 1
    except KeyboardInterrupt:
        tell("\nStopped.")
        return 130


if __name__ == "__main__":
    sys.exit(main())
